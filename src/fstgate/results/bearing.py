"""Whether what people have taught since a draft was made bears on it."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from fstgate.facts.decisions import Decision
from fstgate.facts.in_force import InForce
from fstgate.gate import Checked
from fstgate.language.orthography import skeleton
from fstgate.language.tokens import is_word
from fstgate.messages.problems import Kind
from fstgate.retrieval.lessons import Lesson
from fstgate.retrieval.memory import source_key

# Where the analyzer has no lemma, words that begin with this many same letters count as one.
_STEM = 6
_REMEMBERED = 50_000


class Bearing:
    """`taught` has the stamps of the terms and corrections that a draft was made with."""

    def __init__(self, in_force: InForce, *, shows_examples: bool) -> None:
        self._in_force, self._shows_examples = in_force, shows_examples
        self._identities = lru_cache(_REMEMBERED)(self._identities_of)
        self._words = lru_cache(_REMEMBERED)(self._words_of)

    def awaits_reviewers(self, source: str, checked: Checked) -> bool:
        """Whether it has a term that is disputed, which no draft can satisfy."""
        held = self._in_force.terms.disputed and checked.problems
        return bool(held) and any(term.disputed for term in self._in_force.glossary.find(source))

    def __call__(self, source: str, checked: Checked, taught: Collection[int]) -> bool:
        in_force = self._in_force
        lacks = {one.place for one in checked.problems if one.kind is Kind.TERM}
        for term in in_force.glossary.find(source) if lacks else ():
            if term.source in lacks and term.stamp and term.stamp not in taught:
                return True
        teachers = filter(None, map(in_force.decisions.stamped, taught))
        if any(self._is_withdrawn(one, checked) for one in teachers):
            return True
        lessons = in_force.memory.lessons.about(source, in_force.gate.source)
        if not (self._shows_examples and lessons):
            return False
        known = frozenset[str]().union(*(lessons[one] for one in lessons if one.stamp in taught))
        return any(
            self._goes_against(checked, lesson, len(shared), is_news=not shared <= known)
            for lesson, shared in lessons.items()
            # The same text in another context is another string.
            if lesson.stamp not in taught and source_key(lesson.source) != source_key(source)
        )

    def _is_withdrawn(self, teacher: Decision, checked: Checked) -> bool:
        """A term that is only changed needs nothing here, as the check of terms speaks for it."""
        in_force = self._in_force
        if teacher.kind == "term":
            now = in_force.terms.latest.get(teacher.topic)
            return now is None or now.action == "reject"
        if in_force.memory.lessons.get(teacher.stamp):
            return False
        successor = in_force.examples.get(teacher.topic)
        gone = self._words(teacher.text) - self._words(successor.text if successor else "")
        return self._count(gone - self._words(teacher.draft), self._words(checked.text)) > 0

    def _goes_against(
        self, checked: Checked, lesson: Lesson, shared: int, *, is_news: bool
    ) -> bool:
        """It has a word that the reviewer took out, or lacks theirs for words of both sources."""
        own, theirs = self._words(checked.text), self._words(lesson.text)
        taken_out = self._words(lesson.draft) - theirs
        kept_otherwise = {word for word in taken_out if self._count([word], theirs)}
        # Where only an ending was mended, other forms of that word are not in question.
        if not own.isdisjoint(kept_otherwise) or self._count(taken_out - kept_otherwise, own):
            return True
        return is_news and self._count(theirs, own) < min(shared, len(theirs))

    def _count(self, words: Iterable[str], among: Iterable[str]) -> int:
        """How many of the words are among the others, in any inflection."""
        present = frozenset[str]().union(*map(self._identities, among))
        return sum(not present.isdisjoint(self._identities(word)) for word in words)

    def _words_of(self, text: str) -> frozenset[str]:
        gate = self._in_force.gate
        return frozenset(map(gate.vouched.key, filter(is_word, gate.tokenizer.tokens(text))))

    def _identities_of(self, word: str) -> frozenset[str]:
        lemmas = self._in_force.gate.morphology.lemmas(word)
        return frozenset([word, *lemmas] if lemmas else [word, skeleton(word)[:_STEM]])
