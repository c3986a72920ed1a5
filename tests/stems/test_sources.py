"""Stems from glossaries and terms, several analyzers, other languages, and the gap report."""

import csv
import json
import subprocess
from pathlib import Path

import pytest

from fstgate import Translator
from fstgate.errors import SetupError
from fstgate.facts.decisions import Topic
from fstgate.review import gaps
from fstgate.review.stems import likely_models
from tests import needs
from tests.command import fstgate, json_lines
from tests.packs.parts import apertium
from tests.review.conftest import Speaker


def rejected(translator, text, source=None):
    return [word.text for word in translator.check(text, source=source).rejected]


@pytest.mark.parametrize("header", ["source\ttarget\tlike", "English word\tCree word\tLike"])
def test_a_glossary_word_inflects_only_where_its_row_says_how(cree, caplog, header):
    rows = ["service\tpamihtâwin\tpimâtisiwin", "help\twîcihiwêwin\t", "song\tnikamôhkêwin\tnipâw"]
    Path("g.tsv").write_text("\n".join([header, *rows]), encoding="utf-8")
    translator = cree(glossary="g.tsv", gaps=False)
    text = "pamihtâwina wîcihiwêwin wîcihiwêwina nikamôhkêwin nikamôhkêwinisa"
    assert rejected(translator, text) == ["wîcihiwêwina", "nikamôhkêwinisa"]
    assert "line 4: “nikamôhkêwin” does not end" in caplog.text
    assert translator.check("Pamihtâwinihk.", source="At the service.").status == "valid"
    Speaker(translator).word("pamihtâwin", "reject")
    assert rejected(translator, "pamihtâwina") == ["pamihtâwina"]


def test_a_term_inflects_until_it_is_undone(cree):
    translator = cree(gaps=False)
    speaker = Speaker(translator)
    term = speaker.reviewer.term(
        "service", "approve", 0, ["mihcêt pamihtâwina"], like="pimâtisiwin"
    )
    speaker.queue.commit(term)
    assert speaker.decisions.in_force(Topic("term", "service"))[0].like == "pimâtisiwin"
    assert rejected(cree(gaps=False), "pamihtâwinihk pamihtâwinaa") == ["pamihtâwinaa"]
    speaker.undo()
    assert rejected(translator, "pamihtâwinihk") == ["pamihtâwinihk"]


def test_a_word_passes_if_either_analyzer_has_it(cree, altlab):
    newer = needs.crk("crk-2026-analyzer.foma")
    assert rejected(cree(gaps=False), "namôya sâkinêw") == ["sâkinêw"]
    for order in ([altlab["analyzer"], newer], [newer, altlab["analyzer"]]):
        both = cree(analyzer=order, gaps=False)
        assert all(word.analyzed for word in both.check("namôya sâkinêw").words)
        assert both.project.gate.morphology.generate("sâkinêw+V+TA+Ind+1Sg+3SgO") == ["nisâkinâw"]
    with pytest.raises(SetupError, match="must stand alone"):
        cree(analyzer=[newer, "none"])


def test_a_card_names_every_analyzer():
    Path("a.txt").write_text("atim\nminôs\n", encoding="utf-8")
    Path("b.txt").write_text("maskwa\namisk\n", encoding="utf-8")
    Path("test.tsv").write_text("source\ttarget\nA dog and a bear.\tatim maskwa.\n")
    both = ("--analyzer", "a.txt", "--analyzer", "b.txt")
    assert fstgate("check", *both, "atim maskwa").returncode == 0
    assert fstgate("check", *both[:2], "atim maskwa").returncode == 1
    fstgate("eval", "test.tsv", *both, "-o", "card.json")
    resources = json.loads(Path("card.json").read_text("utf-8"))["method"]["resources"]
    assert [one["name"] for one in resources if one["role"] == "analyzer"] == ["a.txt", "b.txt"]


def test_a_language_needs_no_rules_and_no_generator():
    translator = Translator(
        lang="spa", analyzer=apertium("apertium-eng-spa", "spa-eng.automorf.bin")
    )
    first = likely_models(translator.project.gate, ["tuiteamos", "tuitearon"])[0]
    assert first.lemma == "tuitear"
    assert all(one.form.startswith("tuite") for one in first.examples) and first.examples
    Speaker(translator).word(first.lemma, like=first.like)
    assert rejected(translator, "tuitearía Tuiteando tuiteiste") == ["tuiteiste"]


def test_the_command_proposes_approves_and_writes_the_gaps():
    options = {"analyzer": "starter", "reviewer": "Ann"}
    first = json_lines(fstgate("review", "like", "cîpayikan", "--json", **options).stdout)[0]
    done = fstgate("review", "approve", first["lemma"], like=first["like"], **options)
    assert "cîpayikana (plural)" in done.stderr
    assert fstgate("check", "cîpayikanihk", analyzer="starter").returncode == 0
    assert fstgate("review", "approve", "1", like="atim", **options).returncode == 2
    assert "1 words" in fstgate("review", "gaps", "gaps.lexc", **options).stderr


@pytest.fixture
def taught(cree):
    speaker = Speaker(cree(gaps=False))
    speaker.word("pamihtâwin", like="pimâtisiwin")
    speaker.word("k'tâ")
    speaker.sentence("Zorb has services and help.", "Zorb pamihtâwina êkwa wîcihiwêwina.")
    speaker.sentence("At the help desk.", "Wîcihiwêwinihk desk zorblat.")
    speaker.word("zorblat", "reject")
    return speaker.queue


def test_gaps_come_from_sentences_too_and_are_grouped(taught):
    data = gaps.report(taught).data(Path("gaps.csv")).decode("utf-8-sig")
    columns = ("word", "other forms", "inflects like", "likely lemma")
    assert [tuple(map(row.get, columns)) for row in csv.DictReader(data.splitlines())] == [
        ("k'tâ", "", "", ""),
        ("pamihtâwin", "pamihtâwina", "pimâtisiwin", ""),
        ("wîcihiwêwina", "wîcihiwêwinihk", "", "wîcihiwêwin"),
    ]


@pytest.mark.parametrize("tool", ["hfst-lexc", "foma"])
def test_the_lexc_compiles_to_an_analyzer_of_the_gaps(taught, cree, tool):
    Path("gaps.lexc").write_bytes(gaps.lexc(taught, "Do not pass this on; it is private.")[0])
    commands = {
        "hfst-lexc": [
            ["hfst-lexc", "gaps.lexc", "-o", "lexicon"],
            ["hfst-invert", "lexicon", "-o", "inverted"],
            ["hfst-fst2fst", "-O", "inverted", "-o", "gaps"],
        ],
        "foma": [["foma", "-e", "read lexc gaps.lexc", "-e", "save stack gaps", "-s"]],
    }
    for name, *arguments in commands[tool]:
        subprocess.run([needs.tool(name), *arguments], check=True, capture_output=True)
    compiled = Translator(analyzer="gaps", reviews="none-yet", gaps=False)
    assert rejected(compiled, "k'tâ nipamihtâwina wîcihiwêwinihk wîcihiwêwin") == ["wîcihiwêwin"]
    assert compiled.project.gate.morphology.analyses("pamihtâwina") == ["pamihtâwin+N+I+Pl"]
