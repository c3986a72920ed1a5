"""A speaker who answers from people's translations."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from fstgate.errors import InputError
from fstgate.language.orthography import skeleton
from fstgate.language.tokens import is_word
from fstgate.retrieval.entry import Entry
from fstgate.retrieval.glossary import Glossary
from fstgate.review.next import next_steps
from fstgate.review.proposals import Reviewer
from fstgate.review.queue import HeldWord, Item, Queue

_STEM = 5
_LEAST_DICE = 0.6


class Speaker:
    """An answer that fstgate refuses, or that says nothing, is spent like any other."""

    def __init__(self, queue: Queue, references: Mapping[str, str]) -> None:
        self._queue, self._references = queue, references
        self._reviewer = Reviewer(queue, "Simulated speaker")
        self.sentences: list[str] = []
        self.terms: dict[str, str] = {}

    def answer_in_order(self, count: int) -> None:
        for source in list(self._references)[:count]:
            self._sentence(source)

    def answer_as_asked(self, count: int) -> None:
        """Before any draft no word waits, so these are terms and sentences."""
        for _ in range(count):
            steps = (step.about for step in next_steps(self._queue, count))
            asked = (one for one in steps if not isinstance(one, HeldWord))
            about = next(
                one
                for one in asked
                if not isinstance(one, Item) or one.source.text not in self.sentences
            )
            if isinstance(about, Item):
                self._sentence(about.source.text)
            else:
                self._term(about.source)

    def _sentence(self, source: str) -> None:
        self.sentences.append(source)
        with suppress(InputError):
            text = self._references[source]
            self._queue.commit(self._reviewer.sentence(source, "", "approve", text, 0))

    def _term(self, source: str) -> None:
        self.terms[source] = target = self._translation(source)
        try:
            self._queue.commit(self._reviewer.term(source, "approve", 0, [target]))
        except InputError:
            self.terms[source] = ""
            self._queue.commit(self._reviewer.term(source, "reject", 0))

    def _translation(self, source: str) -> str:
        """The run of words that goes best with a term across the references, by Dice's measure.

        Words are compared by their first five letters. The answer is the run's shortest spelling,
        or its lemma if it is one word. It is empty if no run goes well with the term.
        """
        gate, size = self._queue.gate, len(source.split())
        term = Glossary([Entry(source, "")], gate.source)
        runs = {text: self._runs(target, size + 1) for text, target in self._references.items()}
        own = [found for text, found in runs.items() if term.find(text)]
        anywhere = Counter(run for found in runs.values() for run in found)
        beside = Counter(run for found in own for run in found)
        dice = {run: 2 * n / (len(own) + anywhere[run]) for run, n in beside.items() if n > 1}
        best = max(dice, key=lambda run: (dice[run], -abs(len(run) - size), run), default=())
        if dice.get(best, 0) < _LEAST_DICE:
            return ""
        written = min((found[best] for found in own if best in found), key=lambda x: (len(x), x))
        if written == source:
            return source
        lemmas = gate.morphology.lemmas(written.lower()) if len(best) == 1 else set()
        return lemmas.pop() if len(lemmas) == 1 else written.lower()

    def _runs(self, text: str, longest: int) -> dict[tuple[str, ...], str]:
        words = list(filter(is_word, self._queue.gate.tokenizer.tokens(text)))
        stems = [skeleton(word.lower())[:_STEM] for word in words]
        return {
            tuple(stems[at : at + size]): " ".join(words[at : at + size])
            for size in range(1, longest + 1)
            for at in range(len(words) - size + 1)
        }
