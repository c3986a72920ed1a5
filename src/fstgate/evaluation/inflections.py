"""Morphological accuracy: where a translation has the reference's lemma, has it the same form?"""

from collections.abc import Sequence
from functools import cache

from fstgate.gate import Checked, Word
from fstgate.language.morphology import Morphology

# A rate that rests on a smaller share of the words is not reported.
LEAST_COVERAGE = 0.25


def morphological_accuracy(
    texts: Sequence[Sequence[Word]], references: Sequence[Checked], morphology: Morphology
) -> tuple[float | None, float | None]:
    """The accuracy, and the share of the translations' words that it rests on.

    A reference with a rejected word is passed over. It may be a word cut in two, whose other
    half has readings that its writer never meant.
    """
    key = morphology.pack.orthography.key

    @cache
    def readings(form: str) -> dict[str, str]:
        return {one: key(morphology.lemma(one)) for one in morphology.analyses(form)}

    right = covered = total = 0
    for words, reference in zip(texts, references, strict=True):
        total += sum(word.status != "exempt" for word in words)
        if reference.rejected:
            continue
        theirs = {
            a: lemma for w in reference.words if w.analyzed for a, lemma in readings(w.form).items()
        }
        for own in (readings(word.form) for word in words if word.analyzed):
            if not set(own.values()).isdisjoint(theirs.values()):
                covered += 1
                right += not own.keys().isdisjoint(theirs)
    if not total:
        return None, None
    enough = covered / total >= LEAST_COVERAGE
    return round(right / covered, 4) if enough else None, round(covered / total, 4)
