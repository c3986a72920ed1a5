"""Why a translation is held, told apart with the help of its reference."""

from collections.abc import Iterable, Sequence

from fstgate.gate import Checked, Gate, Word
from fstgate.language.orthography import skeleton
from fstgate.messages.problems import Kind

GAP, SPELLING, UNKNOWN, NO_DRAFT = "analyzer gap", "spelling", "unknown word", "no draft"
# A reference may write one word as several. Longer runs are not joined to look for it.
_MOST_PARTS = 6


class Causes:
    """A problem's cause is its kind, so a new check shows here with no change."""

    def __init__(self, gate: Gate, texts: Iterable[Checked]) -> None:
        self._gate, self._key = gate, gate.pack.orthography.key
        self._joiner = gate.pack.orthography.joiner or " "
        rejected = list({word.text for checked in texts for word in checked.rejected})
        mended = gate.check_each(rejected, repair=True, suggest=False)
        self._mendable = {
            text for text, checked in zip(rejected, mended, strict=True) if not checked.rejected
        }

    def of(self, checked: Checked | None, reference: Checked, *, lacks_term: bool) -> list[str]:
        if checked is None:
            return [NO_DRAFT]
        theirs = self._stretches(reference.words) if checked.rejected else set()
        kinds = [problem.kind for problem in checked.problems]
        # Given hypotheses are not held for their terms, so their problems do not say.
        kinds += [Kind.TERM] * (lacks_term and Kind.NO_TRANSLATION not in kinds)
        words = (self._of_word(word, theirs) for word in checked.rejected)
        return list(dict.fromkeys([*words, *(kind.value for kind in kinds)]))

    def _of_word(self, word: Word, theirs: set[str]) -> str:
        form = self._key(word.form or word.text)
        joined = form.replace(" ", self._joiner)
        if joined in theirs and not self._gate.morphology.is_fragment(form):
            return GAP
        near = word.text in self._mendable or skeleton(form) in map(skeleton, theirs)
        return SPELLING if near else UNKNOWN

    def _stretches(self, words: Sequence[Word]) -> set[str]:
        """Its words, and runs of them, since some references have a space for each joiner."""
        keys = [self._key(word.form or word.text) for word in words]
        return {
            self._joiner.join(keys[start : start + size])
            for start in range(len(keys))
            for size in range(1, _MOST_PARTS + 1)
        }
