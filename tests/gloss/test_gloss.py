import pytest

from fstgate import SetupError, Translator
from fstgate.cli import main
from fstgate.gloss import read_tags
from tests import needs
from tests.command import flags

WORDS = "source\ttarget\tclass\nsee\twâpamêw\t+V+TA\nday\tkîsikâw\t+N+I\nbe day\tkîsikâw\t+V+II\n"
SPANISH = "/usr/share/apertium/apertium-eng-spa/spa-eng.automorf.bin"


def written(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


def said(translator, text):
    return list(map(str, translator.gloss(text)))


@pytest.fixture
def listed(cree, tmp_path):
    terms = "source\ttarget\nmy name\tniwîhowin\nsled dog\totâpahâkan atim\ngood\tmiyo-\n"
    return cree(
        dictionary=written(tmp_path, "d.tsv", WORDS), glossary=written(tmp_path, "g.tsv", terms)
    )


@pytest.mark.parametrize(
    "word", ["nikî-wâpamâwak", "Nikī-wāpamāwak", "ᓂᑮ ᐚᐸᒫᐘᐠ".replace(" ", "\u202f")]
)
def test_a_word_has_its_meaning_and_grammar_in_any_script(listed, word):
    (gloss,) = listed.gloss(word)
    assert (str(gloss), gloss.lemma, gloss.word) == ("see; I … them; past", "wâpamêw", word)
    assert gloss.analyses == ("PV/ki+wâpamêw+V+TA+Ind+1Sg+3PlO",)


def test_no_meaning_is_guessed(listed):
    assert said(listed, "kiwîhowin xyzzy 12 {name}") == [
        "wîhowin (no meaning on file); your; inanimate",
        "(not known to the analyzer; no meaning on file)",
        "(number)",
        "(placeholder)",
    ]
    assert said(listed, "niwîhowin")[0].startswith("my name | ")


def test_each_reading_has_the_meaning_of_its_own_class(listed):
    assert said(listed, "kîsikâw") == ["day; inanimate | be day; it …"]


def test_fragments_are_no_readings_and_equal_ones_show_once(listed):
    assert said(listed, "ôhi") == ["these; inanimate"]
    assert len(listed.gloss("wâpamik")[0].readings) == 3


def test_a_preverb_is_a_part_and_a_listed_reading_comes_first(listed):
    assert said(listed, "miyo-kîsikâw")[0].startswith("good + be day; it … | ")


def test_a_term_of_several_words_shows_on_each_in_any_inflection(listed):
    assert all("part of “sled dog”" in one for one in said(listed, "otâpahâkan atimwak"))
    assert "sled dog" not in said(listed, "atimwak otâpahâkan")[0]


def test_every_tag_of_real_words_is_explained(cree):
    words = needs.crk("words.txt").read_text(encoding="utf-8").split()[::12]
    glosses = cree().gloss(" ".join(words))
    assert sum(bool(one.readings) for one in glosses) > 1500
    assert [str(one) for one in glosses if "tags:" in str(one)] == []


def test_spanish_compounds_and_phrases(tmp_path):
    words = "source\ttarget\ngive\tdar\nmiss\techar de menos\npractical\tpráctico\n"
    options = {"analyzer": needs.file(SPANISH), "dictionary": written(tmp_path, "d.tsv", words)}
    with Translator(lang="spa", **options) as spanish:
        assert said(spanish, "dámelo")[0].startswith("give; you …; command + I, me + it")
        assert "+ practical; adjective" in said(spanish, "teórico-práctico")[0]
        assert said(spanish, "mis") == ["my; plural"]


def test_the_starter_brings_its_meanings():
    with Translator() as starter:
        assert said(starter, "nikî-wâpamâwak") == ["see; I … them; past"]


def test_a_pack_without_plain_words_shows_the_tags(tmp_path, altlab):
    written(tmp_path, "pack.toml", 'format = 1\ncode = "xyz"\nname = "X"\n')
    with Translator(lang=str(tmp_path), analyzer=altlab["analyzer"]) as bare:
        assert said(bare, "atimwa") == ["atim (no meaning on file); tags: N A Obv"]


@pytest.mark.parametrize(
    ("text", "key"),
    [("tag = 1", "tag"), ("tags = 1", "tags"), ("affix = '('", "affix"), ("format = 2", "format")],
)
def test_a_fault_in_the_file_is_named(tmp_path, text, key):
    written(tmp_path, "gloss.toml", text)
    with pytest.raises(SetupError, match=f"gloss.toml: `{key}`"):
        read_tags(tmp_path)


def test_a_decided_term_gives_its_meaning_until_it_is_undone(cree):
    translator = cree()
    before = said(translator, "atimwak")
    assert main(["review", "term", "hound", "atim"]) == 0
    assert said(translator, "atimwak") == ["hound; plural; animate"] != before
    assert main(["review", "undo", "1"]) == 0
    assert said(translator, "atimwak") == before


def test_a_coinage_shows_its_parts_and_an_approved_stem_its_grammar(cree, tmp_path, altlab):
    words = written(tmp_path, "d.tsv", "source\ttarget\ndance\tnîmihitow\nzebra\tsîpratim\n")
    translator = cree(dictionary=words)
    assert said(translator, "kinîmihitowikamikos")[0].startswith("dance + a place for it; a new")
    assert main(["review", "approve", "sîpratim", "--like", "atim", *flags(**altlab)]) == 0
    assert said(translator, "sîpratimwak") == ["zebra; plural; animate"]
