"""Comparing, ranking and showing cards."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from fstgate import InputError
from fstgate.evaluation.card import card_json, read_card, write_card
from fstgate.evaluation.comparison import compare
from fstgate.evaluation.leaderboard import read_boards
from fstgate.evaluation.report import leaderboard_page, report_page
from fstgate.evaluation.run import evaluate
from fstgate.evaluation.wording import cost
from tests.command import fstgate, json_lines
from tests.evaluation.samples import DRAFTS, PAIRS, REFERENCES, answer, corpus, scored, write
from tests.server.chromium import chromium
from tests.standin import StandIn


def test_a_card_reads_back_as_it_was_written(altlab):
    card = scored(DRAFTS, **altlab)
    write_card(Path("card.json"), card)
    assert read_card(Path("card.json")) == card


def test_a_run_from_the_cache_is_not_shown_as_free(altlab):
    with StandIn(answer, cost=0.01) as server:
        cards = [evaluate(corpus(), model="m", base_url=server.url, **altlab).card for _ in "ab"]
    assert list(map(cost, cards)) == [f"${0.01 * len(server.requests):.4f}", "unknown"]


def test_compare_tells_a_real_difference_from_none(altlab):
    good, bad = scored(REFERENCES, **altlab), scored(["êha"] * 6, **altlab)
    same = compare(good, replace(good, entries=good.entries[::-1])).metrics["chrf_plus_plus"]
    assert (same.difference, same.interval, same.p_value) == (0, (0, 0), 1)
    write_card(Path("a.json"), bad)
    write_card(Path("b.json"), good)
    assert "B is significantly better" in fstgate("compare", "a.json", "b.json").stdout
    with pytest.raises(InputError, match="different entries"):
        compare(good, scored(["atim"], {"dog": "atim"}, **altlab))


def test_the_leaderboard_ranks_by_chrf_for_each_corpus_and_passes_over_other_files(altlab):
    good = scored(REFERENCES, **altlab)
    near = scored([f"{text[:-1]}z." for text in REFERENCES], **altlab)
    valid = scored([*REFERENCES[:2], *["êha"] * 4], name="a\x1b[2Jb", **altlab)
    assert valid.scores.composite_score > near.scores.composite_score
    stopped = replace(good, run=replace(good.run, stopped="no credit"))
    other = scored(["atim"], {"dog": "atim"}, **altlab)
    named = {"a": valid, "b": stopped, "sub/c": near, "d": good, "e": good, "f": other}
    for name, card in named.items():
        write_card(Path(f"runs/{name}.json"), card)
    document = card_json(good)
    foreign = {
        "cut": '{"kind": "fst',
        "list": "[1]",
        "deep": "[" * 10_000,
        "foreign": '{"scores": {"chrf_plus_plus": 99}}',
        "newer": json.dumps(document | {"format": 2}),
        "nan": json.dumps(document | {"intervals": {"chrf_plus_plus": [float("nan"), 1]}}),
        "text": json.dumps(document | {"scores": document["scores"] | {"chrf_plus_plus": "9"}}),
    }
    for name, text in foreign.items():
        write(f"runs/{name}.json", text)
    Path("runs/binary.json").write_bytes(bytes(range(256)))
    Path("runs/folder.json").mkdir()

    done = fstgate("leaderboard", "runs", "--json")
    assert [(run["rank"], run["file"]) for run in json_lines(done.stdout)] == [
        (1, "d.json"),
        (1, "e.json"),
        (3, "sub/c.json"),
        (4, "a.json"),
        (None, "b.json"),
        (1, "f.json"),
    ]
    assert (done.returncode, done.stderr.count("skipped:")) == (0, len(foreign) + 1)
    assert "Upgrade fstgate" in done.stderr
    assert "\x1b" not in fstgate("leaderboard", "runs").stdout
    assert fstgate("leaderboard", "runs/folder.json").returncode == 2


def test_the_pages_work_in_a_browser_and_keep_text_as_text(altlab):
    markup = "\"'></title><img src=x> &amp; <h6>"
    card = scored([*DRAFTS, markup], PAIRS | {markup: f"atim {markup}"}, name=markup, **altlab)
    write_card(Path("runs/card.json"), card)
    Path("board.html").write_bytes(leaderboard_page(read_boards(Path("runs"))[0]))
    Path("report.html").write_bytes(report_page(card))
    with chromium() as browser:
        page, fetched = browser.new_page(), []
        page.on("request", lambda request: fetched.append(request.url))
        for name in ("board.html", "report.html"):
            page.goto(Path(name).absolute().as_uri())
            assert markup in page.inner_text("main")
            assert page.locator("img, h6, script").count() == 0
            assert page.locator(".band").first.bounding_box()["width"] > 5
        assert len(fetched) == 2
        scores = [float(text) for text in page.locator("article .big").all_text_contents()]
        assert scores == sorted(scores)
        assert len(scores) == 7
        junk = page.locator("article", has_text="He comes home.")
        assert junk.locator("ins").all_text_contents() == ["zzz"]
        assert junk.locator(".rejected").all_text_contents() == ["pê-kîwêwzzz"]
        assert "atim+N+A+Sg" in page.locator("article", has_text="I see a dog.").text_content()
        page.click("label[for=show-held]")
        assert page.locator("article:visible").count() == card.gate.held < 7
        browser.close()
