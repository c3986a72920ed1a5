"""A token of any length is held like any other unknown word, in memory that its length bounds."""

import tracemalloc
import unicodedata

import pytest

from fstgate.language.orthography import LONGEST_WORD, nfc, without_marks
from fstgate.pipeline.tag_speller import TagSpeller

SIZE = 600_000
TOKENS = {
    "letters": "a" * SIZE,
    "capitals": "Ab" * (SIZE // 2),
    "preverbs": "nôhtê-" * (SIZE // 6) + "nipâw",
    "syllabics": "ᐊ" * SIZE,
    "accents": "x" + "\u0331\u0302" * (SIZE // 2),
}


@pytest.mark.parametrize("kind", TOKENS)
def test_an_overlong_token_is_held_and_its_neighbours_are_mended(cree, kind):
    gate, token = cree().project.gate, TOKENS[kind]
    gate.check("tanisi kî Zzz", "Hello", repair=True)
    tracemalloc.start()
    try:
        words = gate.check(f"tanisi kî {token}", "Hello", repair=True).words
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert [word.status for word in words] == ["repaired", "rejected", "rejected"]
    assert len(words[2].text) == len(token)
    assert peak < 50 * SIZE


def test_the_longest_word_is_still_looked_up(cree):
    word = "nôhtê-" * ((LONGEST_WORD - 5) // 6) + "nipâw"
    morphology = cree().project.gate.morphology
    assert morphology.accepted_forms([word, f"nôhtê-{word}"]) == [word, None]


def test_overlong_markup_is_text(cree):
    answer = "a-" * 100_000 + "atim" + "+N+Pl" * 20_000
    assert TagSpeller(cree().project.gate).spell(answer, "Dogs").text == answer


def test_long_texts_are_normalised_like_short_ones():
    text = "ta\u0302nisi, cafe\u0301 \u1112\u1161\u11ab " * 500
    assert nfc(text) == unicodedata.normalize("NFC", text)
    assert without_marks("a" + "\u0301\u0331" * 200_000) == "a"
