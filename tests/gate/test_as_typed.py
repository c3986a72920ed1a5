"""The ways in which people really type a word are all that word."""

import pytest
from cree_sro_syllabics import sro2syllabics

from fstgate import Translator
from fstgate.gate.convert import convert
from fstgate.review.proposals import Reviewer
from tests import needs

TYPED = {
    "tánisi": "tânisi",
    "Nikí-wápamáw": "Nikî-wâpamâw",
    "ta\u0301nisi": "tânisi",
    "ᓂᑮ ᐚᐸᒫᐤ": "nikî-wâpamâw",
    "ᑮᐚᐸᐦᑕᒼ": "kî-wâpahtam",
    "ᐁ ᑮ ᓂᐹᐟ": "ê-kî-nipât",
    "ᐁᑮ ᓂᐹᐟ": "ê-kî-nipât",
    "ᑳ ᓂᐹᐟ": "kâ-nipât",
    "ᐋ·ᐸᒣᐤ": "wâpamêw",
    "ᐁᑲ·": "êkwa",
    "ᐊᑎᒻ": "atim",
}


@pytest.mark.parametrize("typed", TYPED)
def test_it_passes_and_is_stored_in_the_standard_spelling(cree, scripted, typed):
    translator, meant = cree(), TYPED[typed]
    for fix in (False, True):
        checked = translator.check(f"{typed}, ôta.", fix=fix)
        assert (checked.status, convert(checked, None).text) == ("valid", f"{meant}, ôta.")
    reviewer = Reviewer(translator.queue, "A")
    assert reviewer.sentence("A text.", "", "approve", f"{typed}.", 0)[0].text == f"{meant}."
    # A phone adds a capital. A replacement takes its case from the word that it replaces.
    assert [one.text for one in reviewer.word("zzz", "replace", 0, typed)] == [meant.lower()]
    source = "I saw him here" if meant.lower().startswith("ni") else "Something there"
    result = scripted({source: f"{typed} ôta"})[0].translate(source)
    assert (result.text, result.attempts) == (f"{meant} ôta", 1)


def test_check_changes_no_text_unasked(cree):
    assert cree().check("ᓂᑮ ᐚᐸᒫᐤ tánisi").text == "ᓂᑮ ᐚᐸᒫᐤ tánisi"
    assert cree().check("nikî wâpamâw").status == "review"
    assert len(cree().check("ᐊᑎᒼ ᑮ ᓂᐹᐤ ᐆᑕ").words) == 3


def test_a_preverb_in_syllabics_is_joined_to_a_word_that_the_analyzer_lacks(cree):
    reviewer = Reviewer(cree().queue, "A")
    (decision,) = reviewer.sentence("A text", "", "approve", "ᑮ ᐸᒧᑯᓯᐦᑫᐤ", 0)
    assert decision.text == "kî-pamokosihkêw"


def test_a_name_keeps_its_acute(cree):
    translator = cree()
    assert translator.check("René nipáw", source="René sleeps", fix=True).text == "René nipâw"
    reviewer = Reviewer(translator.queue, "A")
    assert reviewer.sentence("A people", "", "approve", "Métis", 0)[0].text == "Métis"


@pytest.mark.parametrize(
    "typing",
    [
        lambda word: word.translate(str.maketrans("âêîô", "áéíó")),
        lambda word: f"{word[:2]}\u00ad{word[2:]}" if "-" not in word[:3] else word,
        lambda word: sro2syllabics(word, hyphens=" "),
        lambda word: sro2syllabics(word, hyphens="").replace("ᒼ", "ᒻ"),
    ],
    ids=["acute", "soft hyphen", "spaces", "no spaces"],
)
def test_real_words(cree, typing):
    translator = cree()
    words = needs.crk("words.txt").read_text(encoding="utf-8").split("\n")[::50]
    words = [word for word in words if len(word) > 3 and word.islower()]
    good = [c.text for c in translator.check_each(words, suggest=False) if c.status == "valid"]
    typed = translator.check_each(map(typing, good), suggest=False)
    held = [checked.text for checked in typed if checked.status != "valid"]
    assert len(good) > 400
    assert len(held) <= 0.02 * len(good), held


@pytest.mark.parametrize(
    ("term", "draft"),
    [
        ("misi masinahikan", "misi-masinahikan"),
        ("misi- masinahikan", "misi masinahikan"),
        ("ᒥᓯ ᒪᓯᓇᐦᐃᑲᐣ", "misi-masinahikan"),
        ("misi pamokosihkán", "misi-pamokosihkân"),
    ],
)
def test_a_glossary_phrase_with_a_loose_preverb_is_joined(scripted, tmp_path, term, draft):
    (tmp_path / "terms.tsv").write_text(f"source\ttarget\nledger\t{term}\n", encoding="utf-8")
    translator, _ = scripted({"The ledger there": f"{draft} ôta"}, glossary="terms.tsv")
    whole, used = translator.translate(["ledger", "The ledger there"])
    assert (whole.status, whole.text.split()[0][:5]) == ("valid", "misi-")
    assert (used.status, used.text) == ("valid", f"{draft.replace(' ', '-')} ôta")


def test_a_loanword_keeps_its_letters(cree):
    assert cree().project.gate.respelled(["hāngī ōta"], ["hāngī"]) == ["hāngī ôta"]


def test_dots_and_colons_as_letters(tmp_path):
    pack = 'format = 1\ncode = "xx"\nname = "X"\n[orthography]\nletters = ".:"\n'
    (tmp_path / "xx").mkdir()
    (tmp_path / "xx/pack.toml").write_text(pack)
    (tmp_path / "words.txt").write_text("ka:wa\nka:\nna.at\nwa\nshakawa.\n")
    translator = Translator(lang=str(tmp_path / "xx"), analyzer=tmp_path / "words.txt")
    for text, words in {
        "ka:wa na.at.": ["ka:wa", "na.at"],
        "Na.at ka:. Wa ka:wa.": ["Na.at", "ka:", "Wa", "ka:wa"],
        "wa: ka: wa...": ["wa", "ka:", "wa"],
        "shakawa. wa 10: {x}: wa": ["shakawa", "wa", "10", "{x}", "wa"],
    }.items():
        checked = translator.check(text)
        assert (checked.status, checked.text) == ("valid", text)
        assert [word.text for word in checked.words] == words
    assert [word.text for word in translator.check("ka wa.wa.").rejected] == ["ka", "wa.wa"]
