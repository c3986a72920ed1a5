"""Checks a reviewer's answer for a whole stem, and says what must be saved for it."""

from typing import NamedTuple

from fstgate.errors import InputError
from fstgate.gate import Gate
from fstgate.review.stems import settled


class Lemma(NamedTuple):
    text: str
    like: str
    """Empty where the word inflects already."""


def replacing(gate: Gate, old: Lemma, word: str, new: str) -> Lemma:
    """The lemma of a replacement, which must be able to take the inflections of the old word."""
    morphology, key = gate.morphology, gate.vouched.key(new)
    if len(new.split()) != 1:
        raise InputError("Only one word can replace every form of another. Replace each form.")
    if not (readings := list(map(morphology.known.split, morphology.analyses(key)))):
        return Lemma(*settled(gate, new, old.like))
    stem = morphology.stems.stem(old.text, old.like)
    given = {morphology.known.split(one)[2] for one in stem.readings(gate.vouched.key(word))}
    cited = morphology.known.word_class(old.like)
    for wanted in (given, cited):
        lemmas = {gate.vouched.key(lemma) for _, lemma, tags in readings if tags in wanted}
        if len(lemmas := lemmas & {key} or lemmas) == 1:
            if old.text in lemmas:
                raise InputError(f"“{new}” is a form of the same word. To keep it, approve it.")
            return Lemma(lemmas.pop(), "")
    raise InputError(
        f"“{new}” does not inflect as “{word}” does, so it cannot replace every form. "
        "Replace each form, or correct the sentences."
    )
