"""Runs that translate, against a model on loopback."""

import json
from pathlib import Path

import pytest

from fstgate import InputError, SetupError
from fstgate.evaluation import card as cards
from fstgate.evaluation.run import evaluate
from tests import needs
from tests.command import fstgate
from tests.evaluation.samples import DRAFTS, PAIRS, REFERENCES, answer, corpus, memory, write
from tests.standin import FAULTS, StandIn, always, replay


@pytest.fixture
def run(altlab):
    def run(server, path=None, **options):
        return evaluate(path or corpus(), model="m", base_url=server.url, **altlab | options)

    return run


def test_the_command_prints_the_box_and_writes_a_card_that_fits_the_schema(altlab):
    with StandIn(answer, cost=0.01) as server:
        url = server.url.replace("//", "//me:hunter2-hunter2@")
        done = fstgate("eval", corpus(), output="new/card.json", model="m", base_url=url, **altlab)
    assert done.returncode == 0
    assert "═══" in done.stdout
    assert "helped 1, harmed 0" in done.stdout
    text = Path("new/card.json").read_text(encoding="utf-8")
    assert "hunter2" not in text
    card = json.loads(text)
    shipped = json.loads(Path(cards.__file__).with_name("card.schema.json").read_bytes())
    assert shipped == cards.schema(), "write card.schema() to card.schema.json"
    needs.module("jsonschema").validate(card, shipped)
    assert card["run"]["usage"]["cost_usd"] == pytest.approx(0.01 * len(server.requests))
    assert [entry["draft"] for entry in card["entries"]] == DRAFTS
    held = card["entries"][2]
    assert (held["status"], held["predicted"], held["fst_accepted"]) == ("review", DRAFTS[2], False)
    assert card["entries"][1]["predicted"] == REFERENCES[1]
    assert (card["gate"]["repairs"], card["gate"]["retries"]) == (1, 1)
    assert card["gate"]["first_draft"]["chrf_plus_plus"] < card["scores"]["chrf_plus_plus"]
    assert card["method"]["resources"][0]["licence"] == "AGPL-3.0"
    assert card["method"]["prompt_sha256"].keys() == {"draft", "retry"}


def test_no_entry_is_shown_its_own_reference(run):
    twins = {source.upper().rstrip("."): target for source, target in PAIRS.items()}
    with StandIn(lambda item: "êha.") as server:
        card = run(server, memory=memory(PAIRS | twins)).card
    assert any("examples" in request["messages"][-1]["content"] for request in server.requests)
    for request in server.requests:
        for item in json.loads(request["messages"][-1]["content"])["items"]:
            own = PAIRS[item["source"]].rstrip(".")
            assert own not in json.dumps(request, ensure_ascii=False)
    assert {entry.predicted for entry in card.entries} == {"êha."}


def test_with_no_model_no_reference_comes_back_from_memory(altlab):
    pairs = {"I see a moose.": "niwâpamâw môswa êkwa mîna tâpwê.", "Hello!": "êha."}
    card = evaluate(corpus(pairs), memory=memory(pairs), **altlab).card
    assert card.scores.exact_match_rate == 0


def test_a_glossary_that_gives_references_away_is_named(run):
    with StandIn(answer) as server:
        card = run(server, glossary=memory({"Thank you.": "kinanâskomitin."})).card
    assert any("gives away" in note for note in card.notes)


def test_the_ungated_baseline_is_the_first_draft_and_pays_for_no_retry(run):
    with StandIn(answer) as server:
        card = run(server, baseline="ungated").card
    assert [entry.predicted for entry in card.entries] == DRAFTS
    assert len(server.items) == len(DRAFTS)


def test_the_blind_retry_raises_acceptance_lowers_chrf_and_is_cached(run):
    path = needs.crk("edtekla-dev-v1.json")
    with StandIn(replay(needs.crk("drafts.jsonl"), "blind_retry")) as server:
        card = run(server, path, baseline="blind-retry").card
        sent = len(server.requests)
        again = run(server, path, baseline="blind-retry").card
    assert card.scores.chrf_plus_plus == pytest.approx(54.9, abs=0.1)
    assert card.scores.fst_acceptance_rate > card.gate.first_draft["fst_acceptance_rate"] + 0.03
    assert card.gate.harmed > card.gate.helped
    assert len(server.requests) == sent < 30
    assert again.scores == card.scores


def test_the_nearest_baseline_never_copies_an_entrys_own_source(altlab):
    pairs = {"I see a dog.": "a", "i see a dog?": "b", "I see a dove.": "c", "Zzz": "d"}
    card = evaluate(corpus(pairs), baseline="nearest", **altlab).card
    assert [entry.predicted for entry in card.entries][:2] == ["c", "c"]
    assert card.scores.exact_match_rate == 0


def test_a_change_of_script_is_not_credited_to_the_gate(run):
    with StandIn(lambda item: "atim") as server:
        card = run(server, corpus({"A dog": "ᐊᑎᒼ"}), script="syllabics").card
    assert (card.scores.exact_match_rate, card.gate.helped, card.method.script) == (1, 0, "Cans")


@pytest.mark.parametrize("baseline", [None, "blind-retry"])
def test_a_run_that_reaches_the_cost_limit_keeps_a_card_with_no_tier(run, baseline):
    with StandIn(lambda item: PAIRS[item["source"]], cost=1.0) as server:
        done = run(server, batch_size=1, max_cost=4.5, baseline=baseline)
    card = done.card
    assert "cost limit" in str(done.stop)
    assert (len(card.entries), card.gate.failed, card.run.usage.cost_usd) == (6, 2, 4)
    assert card.scores.exact_match_rate == pytest.approx(4 / 6, abs=1e-4)
    assert card.scores.fst_acceptance_rate < 0.8
    assert card.scores.quality_tier is None


def test_a_stop_among_blind_retries_keeps_the_drafts(run):
    with StandIn(answer, cost=1.0) as server:
        done = run(server, max_cost=1, baseline="blind-retry")
    assert done.stop
    assert [entry.predicted for entry in done.card.entries] == DRAFTS


def test_a_bad_key_still_leaves_a_card(altlab):
    with StandIn(answer, fault=always(FAULTS["bad_key"])) as server:
        done = fstgate("eval", corpus(), model="m", base_url=server.url, **altlab)
    assert done.returncode == 2
    assert "STOPPED EARLY" in done.stdout
    (path,) = Path("runs").glob("corpus-*.json")
    assert cards.read_card(path).gate.failed == 6


@pytest.mark.parametrize(
    "output",
    [{"output": "corpus.json/card.json"}, {"output": "corpus.json"}, {"html": "."}],
    ids=["under a file", "the corpus", "a folder"],
)
def test_an_unusable_output_is_found_before_anything_is_sent(output):
    before = corpus().read_bytes()
    with StandIn(answer) as server:
        done = fstgate("eval", "corpus.json", model="m", base_url=server.url, **output)
    assert (done.returncode, server.requests) == (2, [])
    assert Path("corpus.json").read_bytes() == before


def test_a_private_corpus_reaches_no_remote_model(run, monkeypatch):
    monkeypatch.setattr("fstgate.llm.endpoint._is_loopback", lambda host: False)
    with StandIn(answer) as server:
        with pytest.raises(SetupError, match="tiny must stay on this machine"):
            run(server, corpus(access="private"))
        assert server.requests == []
        assert run(server, corpus(access="private"), allow_remote=True).card.gate.failed == 0


def test_a_corpus_in_another_language_is_refused(run):
    path = write("corpus.json", corpus().read_text(encoding="utf-8").replace("crk", "isl"))
    with StandIn(answer) as server, pytest.raises(InputError, match="--lang"):
        run(server, path)
    assert server.requests == []
