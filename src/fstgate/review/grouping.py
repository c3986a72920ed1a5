"""Finds the waiting words that seem to be forms of one stem."""

from collections.abc import Iterator, Sequence

from fstgate.language.morphology import Morphology

_SHARED = 4


def by_stem(morphology: Morphology, keys: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each lemma that two or more of these words are forms of, and those words."""
    if not morphology.known.automata or not _may_be_related(keys):
        return
    guesser, having = morphology.guesser, dict[str, list[str]]()
    for key in keys:
        for lemma in guesser.lemmas(key):
            having.setdefault(lemma, []).append(key)
    left = set(keys)
    for key in sorted(keys, key=len):
        if key in left:
            others = {other for lemma in guesser.lemmas(key) for other in having[lemma]} & left
            words = [key, *sorted(others - {key})]
            for guess in guesser.guesses(words, 1) if len(words) > 1 else ():
                if len(guess.forms) > 1:
                    left.difference_update(guess.forms)
                    yield guess.lemma, list(guess.forms)


def _may_be_related(keys: Sequence[str]) -> bool:
    """A quick look, which spares a short list the wait for the analyzer's lemmas."""
    seen: set[str] = set()
    for key in keys:
        parts = {key[n : n + _SHARED] for n in range(len(key) - _SHARED + 1)}
        if not seen.isdisjoint(parts):
            return True
        seen |= parts
    return False
