import json
import re
from pathlib import Path

from fstgate import evaluate
from fstgate.cli import main
from fstgate.evaluation.card import read_card
from fstgate.evaluation.comparison import compare
from fstgate.evaluation.report import report_page
from fstgate.evaluation.terminal import summary
from fstgate.files.marks import is_local_only
from tests.command import json_lines
from tests.evaluation.samples import DRAFTS, REFERENCES, corpus, lines, scored, write

CASES = [
    ("The library", "masinahikanikamikoz", "masinahikanikamikoz", ["analyzer gap"]),
    ("The old library", "kêtê masinahikanikamikoz", "kêtê-masinahikanikamikoz", ["analyzer gap"]),
    ("The woman", "iskwêw", "iskwew", ["spelling"]),
    ("The man", "nâpêw", "zzzq", ["unknown word"]),
    ("A beaver", "amisk", "maskwa", ["term"]),
    ("Hello {name}", "tânisi {name}", "tânisi", ["structure"]),
    ("A bear", "maskwa", "", ["no draft"]),
    ("A dog", "atim", "atim", []),
]


def test_results_are_broken_down_by_cause_and_domain(altlab):
    rows = (f"{one[0]}\t{one[1]}\t{'<b>town' if at < 2 else ''}" for at, one in enumerate(CASES))
    card = evaluate(
        lines(["source\treference\tdomain", *rows], "c.tsv"),
        hypotheses=lines([one[2] for one in CASES]),
        glossary=write("g.tsv", "source\ttarget\nbeaver\tamisk\ndog\tatim\n"),
        **altlab,
    ).card
    assert [entry.causes for entry in card.entries] == [one[3] for one in CASES]
    assert (card.by_cause["analyzer gap"].entries, card.by_cause["term"].entries) == (2, 1)
    assert {name: one.entries for name, one in card.by_domain.items()} == {
        "(none)": 6,
        "<b>town": 2,
    }
    assert card.by_domain["<b>town"].scores.equivalent_match_rate == 1
    page = report_page(card).decode()
    assert "&lt;b&gt;town" in page and "dog; animate" in page and "By cause" in page
    assert re.search(r"analyzer gap +2", summary(card))


def test_morphological_accuracy_rests_on_sound_references_alone(altlab):
    pairs = {"I see dogs": "niwâpamâwak atimwak", "I saw him": "nikî wâpamâw", "A man": "nâpêw"}
    card = scored(["kiwâpamâwak atimwak", "nikî-wâpamâw", "iskwêw"], pairs, **altlab)
    assert (card.scores.morphological_accuracy, card.scores.morphological_coverage) == (0.5, 0.5)
    assert "morphological_accuracy" in card.composite.missing
    card = scored(["atimwak nipâw nipâw", "nipâw", "iskwêw"], pairs, **altlab)
    assert (card.scores.morphological_accuracy, card.scores.morphological_coverage) == (None, 0.2)


def test_the_leaderboard_gives_the_gap_to_the_best_and_links_to_reports(capsys):
    for name, texts in (("best", REFERENCES), ("next", DRAFTS)):
        outputs = ["-o", f"runs/{name}.json", "--html", f"pages/a{name} #1.html"]
        main(["eval", str(corpus()), "--hypotheses", str(lines(texts)), *outputs])
    capsys.readouterr()
    main(["leaderboard", "runs", "--json", "--html", "site/board.html"])
    best, other = json_lines(capsys.readouterr().out)
    paired = compare(*(read_card(Path(f"runs/{name}.json")) for name in ("best", "next")))
    gap = paired.metrics["chrf_plus_plus"]
    assert best["behind_best"] is None and gap.difference < 0
    assert other["behind_best"] == {"difference": gap.difference, "interval": list(gap.interval)}
    page = Path("site/board.html").read_text(encoding="utf-8")
    assert re.findall('href="(.*?)"', page) == [
        f"../pages/a{n}%20%231.html" for n in ("best", "next")
    ]
    card = json.loads(Path("runs/next.json").read_text(encoding="utf-8"))
    write("runs/next.json", json.dumps(card | {"report": "javascript:alert(1)"}))
    main(["leaderboard", "runs", "--html", "site/board.html"])
    assert Path("site/board.html").read_text(encoding="utf-8").count("href") == 1


def test_a_card_that_glosses_private_entries_is_marked():
    words = write("d.jsonl", '{"source": "hound", "target": "atim", "access": "private"}')
    given = ["--hypotheses", str(lines(DRAFTS)), "--dictionary", str(words)]
    main(["eval", str(corpus()), *given, "-o", "card.json"])
    assert "hound" in Path("card.json").read_text(encoding="utf-8") and is_local_only("card.json")
