"""Names of several words, and texts that are their own translation."""

from pathlib import Path

import pytest

from fstgate import Translator
from tests.command import flags, fstgate

COMMUNITIES = [
    "Samson Cree Nation",
    "Little Pine First Nation",
    "One Arrow First Nation",
    "Muskeg Lake Cree Nation",
    "Lac La Ronge Indian Band",
    "Beardy's and Okemasis' Cree Nation",
    "O-Pipon-Na-Piwin Cree Nation",
    "St. Theresa Point First Nation",
    "Louis Bull Tribe",
    "Buffalo Lake Métis Settlement",
    "Cree Nation of Chisasibi",
    "Chippewas of the Thames First Nation",
]


def test_a_community_is_one_name(cree):
    translator = cree()
    for name in COMMUNITIES:
        for source, text in (
            (f"I come from {name}.", f"{name} ohci niya."),
            (f"{name} is big.", f"{name} misâw."),
            (name, name),
        ):
            checked = translator.check(text, source)
            assert (checked.reasons, checked.words[0].text) == ([], name)


@pytest.mark.parametrize(
    ("source", "text", "held"),
    [
        ("It is a First Nation.", "First Nation anima.", "First"),
        ("Each First Nation is big.", "Each First Nation misâw.", "Each"),
        ("The First Nation is big.", "The First Nation misâw.", "The"),
        ("Visit Samson Cree Nation.", "Visit Samson Cree Nation.", "Visit"),
        ("Little Pine First Nation is big.", "Little Pine misâw.", "Little"),
    ],
)
def test_ordinary_words_beside_one_are_not(cree, source, text, held):
    assert held in [word.text for word in cree().check(text, source).rejected]


@pytest.mark.parametrize("typed", [["Wandering Spirit School"], ["Wandering", "Spirit", "School"]])
def test_a_reviewer_names_several_words(scripted, cree, altlab, typed):
    source, text = "Wandering Spirit School is big.", "Wandering Spirit School misâw."
    _, server = scripted({source: text})
    options = flags(**altlab, model="m", base_url=server.url)
    Path("en.txt").write_text(source)
    fstgate("localize", "en.txt", "crk.txt", *options)
    assert cree().check(text, source).rejected
    run = fstgate("review", "name", *typed, *flags(**altlab))
    assert "Strings released: 1." in run.stderr
    assert cree().check(text, source).reasons == []
    assert cree().check("Spirit misâw.").rejected
    assert fstgate("review", "undo", "1", *flags(**altlab)).returncode == 0
    assert cree().check(text, source).rejected


def test_a_text_may_be_its_own_translation():
    Path("words.txt").write_text("error\nno\n")
    with Translator(lang="spa", analyzer="words.txt") as translator:
        for text in ("Error", "No", "PNG", "Error 404", "Error: {name}", "iPhone"):
            assert translator.check(text, text).reasons == [], text
        for text in ("Save", "SAVE", "No files", "Unstage"):
            assert "the answer repeats the source" in translator.check(text, text).reasons, text
