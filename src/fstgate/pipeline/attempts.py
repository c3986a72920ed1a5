"""Decides whether a retry is better than what it would replace."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fstgate.gate import Checked, Word
from fstgate.language.orthography import skeleton
from fstgate.messages.problems import Kind, Problem
from fstgate.pipeline.markup import Unspelled
from fstgate.retrieval.glossary import Term

_SHORTEST_MEANINGFUL = 4
_UNSOUND = (Kind.NO_TRANSLATION, Kind.STRUCTURE, Kind.NUMBER)


@dataclass(frozen=True)
class Attempt:
    text: str
    """As the model wrote it, with its placeholders back and its tags spelled out."""
    checked: Checked
    slips: tuple[Problem, ...] = ()
    missing: tuple[Term, ...] = ()
    unspelled: tuple[Unspelled, ...] = ()
    """Markup that gave no form. Its lemma stands in the text: a word, but not the one meant."""
    with_markup: str = ""

    @property
    def sound(self) -> bool:
        """False for a non-answer or broken placeholders: nothing in it is worth defending."""
        return not any(problem.kind in _UNSOUND for problem in self.checked.problems)

    @property
    def faults(self) -> int:
        return len(self.checked.rejected) + len(self.checked.problems)


def objection(best: Attempt, retry: Attempt) -> str | None:
    """Why a retry may not replace the best attempt so far, or None if it wins.

    The analyzer has gaps, so a rejected word is often right. A model that is pressed gets past
    the analyzer by saying something else, and only a retry that mends the faults alone is trusted.
    """
    if not retry.sound:
        return "; ".join(map(str, retry.checked.problems))
    if not best.sound:
        return None
    if retry.faults >= best.faults or len(retry.missing) > len(best.missing):
        return "it mended nothing"
    before, after = _counts(best.checked.words), _counts(retry.checked.words)
    gone, new = before - after, after - before
    lemmas = Counter(skeleton(one.lemma) for one in best.unspelled)
    good = _counts([word for word in best.checked.words if word.status != "rejected"]) - after
    good -= Counter({word: lemmas[skeleton(word)] for word in good})
    # A preverb that was written apart may have been joined to its verb.
    parts = {part for word in new for part in word.split("-")}
    rewritten = [word for word in good.elements() if not parts.issuperset(word.split("-"))]
    # Bringing in a required term has to push out the words that stood in its place.
    brought_in = [term for term in best.missing if term not in retry.missing]
    room = sum(
        max(len(term.source.split()), len(term.targets[0].split())) + 1 for term in brought_in
    )
    if len(rewritten) > room:
        return f"it changed words that were accepted: {', '.join(rewritten)}"
    fewer = new.total() + room < gone.total() and _letters(new) < 0.7 * _letters(gone)
    if fewer or any(_lost_a_part(word, new) for word in gone):
        return "it left part of the meaning out"
    # Junk and untranslated words may give way to anything, but a likely word not to a paraphrase.
    likely = all(word.suggestions for word in best.checked.rejected)
    if likely and new.total() > gone.total() + room and _letters(new) > 1.5 * _letters(gone):
        return "it talked around a word instead of mending it"
    return None


def _lost_a_part(compound: str, new: Counter[str]) -> bool:
    """A red-shirt that became a shirt. A short part is grammar, which a retry may change."""
    *starts, last = map(skeleton, compound.split("-"))
    others = [word for word in map(skeleton, new) if word != last]
    dropped = any(len(part) >= _SHORTEST_MEANINGFUL for part in starts)
    return dropped and bool(new) and not others


def keeps_a_word(best: Attempt, retry: Attempt) -> bool:
    """Whether the model, told of a rejected word, stood by it."""
    asked = {word.form for word in best.checked.rejected}
    return best.sound and retry.sound and any(w.form in asked for w in retry.checked.rejected)


def _counts(words: Sequence[Word]) -> Counter[str]:
    return Counter((word.form or word.text).lower() for word in words)


def _letters(words: Counter[str]) -> int:
    return sum(len(skeleton(word)) for word in words.elements())
