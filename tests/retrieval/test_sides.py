"""A file is read the right way round, and vouches for no word of the source language."""

from pathlib import Path

import pytest

from fstgate import Translator
from fstgate.errors import InputError

ROLES = ["glossary", "dictionary", "memory"]
TMX = '<tmx><tu><tuv lang="en"><seg>{}</seg></tuv><tuv lang="crk"><seg>{}</seg></tuv></tu></tmx>'


def load(make, text, role="glossary", name="a.csv", **options):
    Path(name).write_text(text, encoding="utf-8")
    return make(**{role: [name]}, **options)


def pairs(translator, role="glossary"):
    return [(one.source, one.target) for one in getattr(translator.project.lexicon, role).entries]


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Word,Definition\natim,dog\n"),
        ("a.csv", "word;meaning\ndog;atim\n"),
        ("a.csv", "Cree word,English meaning\natim,dog\n"),
        ("a.csv", "My words\n\nID,Word,Type,Definition,Notes\n1,atim,noun,dog,a pet\n"),
        ("a.csv", "Word,Speaker,Definition\natim,Mary,dog\n"),
        ("a.csv", "Gloss,Cree\ndog,atim\n"),
        ("a.csv", "Word,Translation\natim,dog\n"),
        ("a.csv", "Term,Translation\natim,dog\n"),
        ("a.csv", "Spoken,Explained\natim,dog\n"),
        ("a.csv", "source,target\natim,dog\n"),
        ("a.csv", "atim,dog\n"),
        ("a.tsv", "atim\tdog\t+N+A\n"),
        ("a.tsv", "dog\tatim\tnoun\n"),
        ("a.json", '{"atim": "dog"}'),
        ("a.po", 'msgid "atim"\nmsgstr "dog"\n'),
        ("a.tmx", TMX.format("atim", "dog")),
    ],
)
def test_either_order_gives_the_same_entry(cree, role, name, text):
    translator = load(cree, text, role, name)
    assert pairs(translator, role) == [("dog", "atim")]
    assert translator.check("dog").status == "review"


@pytest.mark.parametrize("analyzer", ["starter", "none"])
@pytest.mark.parametrize("word", ["mahti-blarêw", "ᐊᑎᒼ"])
def test_the_word_list_tells_where_the_analyzer_cannot(analyzer, word):
    with load(Translator, f"Word,Definition\n{word},dog\n", analyzer=analyzer) as translator:
        assert [source for source, _ in pairs(translator)] == ["dog"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dog,atim\nminôs,cat\n", "run both ways"),
        ("blarg,zorpêw\n", "do not show their language"),
        ("1,atim,dog\n", "column 1 holds no words"),
        ("atim,noun,dog\n", "two columns could hold"),
        ("Word,Gloss,Definition\natim,dog,a pet\n", "headings are Word, Gloss, Definition"),
    ],
)
def test_a_table_in_doubt_is_refused(cree, text, cause):
    with pytest.raises(InputError, match=f"a.csv: .*{cause}.* Head one column `English`"):
        load(cree, text)


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize(
    "target",
    [
        "atim (animate noun)",
        "atim [Animate]",
        "atim(animate)",
        "atim - animate",
        "atim; dog",
        "atim (dog)",
        "atim (VAI)",
        "atim or animate-noun",
        "Animate",
    ],
)
def test_a_note_vouches_for_nothing(cree, role, target):
    translator = load(cree, f"source,target\ndog,{target}\ncat,zorpêw\n", role)
    words = ["animate", "noun", "dog", "VAI", "animate-noun"]
    assert {translator.check(word).status for word in words} == {"review"}
    assert translator.check("zorpêw").words[0].status == "vouched"


def test_a_term_is_its_target_without_the_note(cree):
    rows = "dog,atim (animate noun)\nbear (animal),maskwa (animal)\nDogs (two),atimwak (nîso)\n"
    translator = load(cree, f"{rows}Hi %(name)s,tânisi %(name)s\n")
    targets = [target for _, target in pairs(translator)]
    assert targets == ["atim", "maskwa", "atimwak (nîso)", "tânisi %(name)s"]


def test_a_source_word_passes_only_where_a_row_means_it_to(cree, caplog):
    translator = load(cree, "email,email\nApple store,Apple atâwêwikamik\ndog,atim\ncat,kitten\n")
    assert translator.check("email Apple").status == "valid"
    assert translator.check("kitten").status == "review"
    assert "a.csv, line 4: kitten is English" in caplog.text


def test_a_language_with_no_word_list_is_known_by_the_file_s_own_sources(cree):
    translator = load(cree, "qimmiq,atim\npuusi,minôs qimmiq\n", source_lang="iu")
    assert translator.check("qimmiq").status == "review"
