"""A corpus is screened for lines that need no closer look, and must get the same verdicts."""

import json
import random
from dataclasses import replace

import pytest

from fstgate import Translator
from fstgate.checks import Checker, GivenText, answers, screen
from fstgate.cli.output import json_lines
from fstgate.gate import Gate, Vouched
from fstgate.gate.corpus import NumberedLines
from fstgate.language.morphology import Morphology
from fstgate.language.notes import Note
from fstgate.retrieval.glossary import Glossary
from tests.checks.test_sense import gate_of

CREE = """
    awa ôma ôhi anihi Ôma atim atimwa maskisin maskisina nipiy niwâpahtên niwâpamâw nimîcin cî
    namôya nânitaw kâ kî ê nipâw nipaw nipâw NIPÂW xyzzy tâniwâ ᐊᐘ ᐆᒪ ᐊᑎᒼ ᑮ ᓂᐹᐤ ni&piy
    ni_piy wa atoskêwikamik nipa\u0302w l'atim atim's kî-nipâw
"""
SPANISH = """
    el la los las un una La casa casas perro perros agua archivo cuenta sin embargo a través de
    pesar repente Sr etc xyzzy menudo veces por ejemplo cása franco-alemán y/o d'agua
"""
ODD = [
    *("{n}", "{n}wa", '"{n}".', "{n} y {n}", "%s", "%(name)s", "5", "1,5", "-", "—", "|", "||"),
    *("(", ")", "(&W)", "a.ca", ":name", "`", "⟦", "⟧", "$t(", "ℹ", "_", "<b>", "</b>", "}", "{"),
    *("", "\t", '<a href="x y">', "{{ the name }}", "`a b`", "$t(a b)", "[[a b|c]]", "⟦ 0 ⟧"),
    "{n, plural, one {atim} few {ôma atim}}",
    "(1)[ôma atim];(2-inf)[la perro];",
]
DRESS = ["{}"] * 30 + ["{}.", "{},", "{}-", "-{}", '"{}"', "({})", "{}:", "¿{}?", "{}'", "{}\u00a0"]
RUNS = ["sin embargo", "a través de", "de repente", "a menudo", "xyzzy nipâw", "namôya nânitaw"]


def lines(vocabulary, count):
    chance, words = random.Random(vocabulary), vocabulary.split()
    for _ in range(count):
        size = chance.choice([1, 2, 2, 3, 3, 4, 6, 9])
        pieces = [chance.choice(DRESS).format(word) for word in chance.choices(words, k=size)]
        for extra in (ODD, RUNS):
            if chance.random() < 0.15:
                pieces.insert(chance.randint(0, size), chance.choice(extra))
        if chance.random() < 0.1:
            pieces += pieces[-chance.randint(1, 4) :] * chance.randint(1, 3)
        yield " ".join(pieces)
    yield "niwâpahtên atim " + "cî namôya cî cî namôya " * 9 + "nipiy nipâw"


def with_people(gate):
    vouched = Vouched(gate.pack)
    vouched.add(["xyzzy nipâw", "tâniwâ"], Note.APPROVED)
    vouched.review("maskisin", None, "atim")
    vouched.review("nipiy", None, "")
    return Gate(gate.morphology, gate.source, vouched)


def with_more_letters(gate):
    pack = replace(gate.pack, orthography=replace(gate.pack.orthography, letters=":'."))
    return Gate(Morphology(pack, gate.morphology.analyzer), gate.source, Vouched(pack))


@pytest.mark.parametrize(
    ("make", "vocabulary"),
    [
        (lambda: gate_of("en"), CREE),
        (lambda: with_people(gate_of("en")), CREE),
        (lambda: with_more_letters(gate_of("en")), CREE),
        (lambda: Translator(source_lang="fr").project.gate, CREE),
        (lambda: gate_of("spa"), SPANISH),
    ],
    ids=["Cree", "reviewed", "more letters", "from French", "Spanish"],
)
def test_screening_changes_no_verdict(make, vocabulary):
    gate, texts = make(), list(lines(vocabulary, 2500))
    checker = Checker(gate, Glossary((), gate.source))
    closely = list(checker.check_each(map(GivenText, texts), suggest=False))
    for text, one, (problems, rejected) in zip(texts, closely, checker.faults(texts), strict=True):
        assert (list(problems), rejected) == (list(one.problems), one.rejected), text
    suggested = checker.check_each(map(GivenText, texts))
    lines_of_json = json_lines(checker.check_lines(texts, suggest=True))
    for one, line in zip(suggested, lines_of_json, strict=True):
        assert json.loads(line) == one.to_json()
    assert sum(bool(one.problems) for one in closely) > 30
    assert 0.2 < screen._doubted(NumberedLines(gate, texts)).mean() < 0.8


@pytest.mark.parametrize("text", ["", " ", "- -", "nipiy", "<b>"])
def test_a_corpus_may_have_next_to_nothing_in_it(text):
    gate = gate_of("starter")
    found = Checker(gate, Glossary((), gate.source)).faults([text] * 2000)
    assert [(list(problems), words) for problems, words in found] == [([], [])] * 2000


def test_a_check_with_no_screen_sees_every_line(monkeypatch):
    monkeypatch.delitem(screen._SCREENS, answers.loop)
    assert screen._doubted(NumberedLines(gate_of("starter"), ["nipiy", "", "?"])).all()
