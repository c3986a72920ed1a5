"""What the log of decisions comes to. The gate, terms and examples are kept in step with it."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from fstgate.facts.changes import ANY_APPROVAL, Changes
from fstgate.facts.choices import Choices
from fstgate.facts.decisions import Decision, Decisions, Topic
from fstgate.facts.folder import Folder
from fstgate.facts.stems import said_by
from fstgate.facts.terms import DecidedTerms
from fstgate.gate import Gate, inflected
from fstgate.language.notes import Note
from fstgate.language.orthography import skeleton
from fstgate.language.tokens import is_word
from fstgate.retrieval.entries import Entry
from fstgate.retrieval.glossary import Glossary
from fstgate.retrieval.lessons import Lesson
from fstgate.retrieval.memory import Memory, source_key

_IN_A_SENTENCE = Note.MEMORY
_ORIGINS = {"approve": Note.APPROVED, "name": Note.NAME}
_WORDS_REMEMBERED = 200_000


class DecidedString(NamedTuple):
    """What stands decided for one source in one context."""

    last: Decision
    approved: Decision | None
    rejected: tuple[Decision, ...]
    rivals: tuple[Decision, ...]
    """Decisions that a merge has brought together, and that someone must choose between."""


class InForce:
    def __init__(
        self,
        folder: Folder | None,
        gate: Gate,
        memory: Memory,
        glossary: Glossary,
        changes: Changes,
    ) -> None:
        self.gate, self.memory, self.glossary, self._changes = gate, memory, glossary, changes
        self.decisions = Decisions(folder, gate.vouched.key, self._apply)
        self.terms = DecidedTerms(self.decisions, gate, glossary)
        self.choices = Choices(folder)
        self.words: dict[str, Decision] = {}
        """By key, the decision that stands on each word."""
        self.disputed_words: set[str] = set()
        self._strings: dict[str, dict[Topic, DecidedString]] = {}
        """By `source_key`. A source stays here after its decisions are undone."""
        self._local: set[Topic] = set()
        self._in_sentences: Counter[str] = Counter()
        self.examples: dict[Topic, Decision] = {}
        """The approvals that the memory shows."""
        self._approved_with: dict[str, set[Topic]] = {}
        """By a word's key, the sentences that have been approved with it."""
        key = gate.pack.orthography.key
        self._bare_word = lru_cache(_WORDS_REMEMBERED)(lambda word: skeleton(key(word)))

    @property
    def local_only(self) -> bool:
        """Whether a decision stands that must stay on this machine."""
        return bool(self._local)

    def on_source(self, source: str) -> Collection[DecidedString]:
        """Those on a source in any context, and on sources that differ only in case or the like."""
        return self._strings.get(source_key(source), {}).values() if self._strings else ()

    def was_decided(self, source: str) -> bool:
        return bool(self._strings) and source_key(source) in self._strings

    def approvals(self) -> list[Decision]:
        decided_strings = (one for each in self._strings.values() for one in each.values())
        return sorted(
            (one.approved for one in decided_strings if one.approved), key=lambda one: one.stamp
        )

    def rules_out(self, word: str, *, since: int = 0) -> bool:
        """Whether a word has been rejected or replaced, later than the stamp `since`."""
        key = self.gate.vouched.key(word)
        if key in self.gate.vouched.replacements:
            return self.words[key].stamp > since
        decision = None if key in self.words else self.on_stem_of(key)
        return decision is not None and decision.stamp > since

    def on_stem_of(self, word: str) -> Decision | None:
        """The decision that rejects or replaces a word's stem."""
        found = inflected.ruling(self.gate.morphology, word)
        return self.words[found[0].lemma] if found else None

    def bare(self, text: str) -> str:
        """Without case, accents, hyphens or spaces."""
        return "".join(map(self._bare_word, text.split()))

    def letters(self, text: str) -> str:
        """Equal for two texts that differ only in script, spelling marks and punctuation."""
        words = filter(is_word, self.gate.tokenizer.tokens(text))
        return self.bare(" ".join(map(self.gate.pack.standard, words)))

    def _apply(self, topics: set[Topic]) -> None:
        words = {topic.subject for topic in topics if topic.kind == "word"}
        sentences = {topic for topic in topics if topic.kind == "sentence"}
        sentences.update(*(self._approved_with.get(key, ()) for key in words))
        for topic in sorted(topics, key=self.decisions.seen):
            in_force = self.decisions.in_force(topic)
            is_local = any(one.local_only for one in in_force)
            (self._local.add if is_local else self._local.discard)(topic)
            if topic.kind == "sentence":
                words |= self._apply_sentence(topic, in_force)
            elif topic.kind == "term":
                words |= self.terms.apply(topic)
                self._changes.terms.add(topic.subject)
                self._changes.sources |= {topic.subject, ANY_APPROVAL}
                # A stem's forms may stand in any string.
                self._changes.everything |= any(one.like for one in self.decisions.history(topic))
        ruled_out = self.gate.morphology.stems.ruled_out
        for key in words:
            self._apply_word(key)
        if self.gate.morphology.stems.ruled_out != ruled_out:
            sentences.update(*self._approved_with.values())
        # In order, as the memory shows the latest of a source's approvals.
        for topic in sorted(sentences, key=self.decisions.seen):
            self._apply_example(topic)
        self._changes.words |= words

    def _apply_word(self, key: str) -> None:
        topic = Topic("word", key)
        origin = self.terms.origin(key) or (_IN_A_SENTENCE if self._in_sentences[key] else None)
        replacement = None
        self.words.pop(key, None)
        self.disputed_words.discard(key)
        for decision in self.decisions.in_force(topic)[-1:]:
            self.words[key], origin = decision, _ORIGINS.get(decision.action)
            replacement = {"replace": decision.text, "reject": ""}.get(decision.action)
            if self.decisions.rivals(topic):
                self.disputed_words.add(key)
                origin, replacement = None, ""
        self.gate.vouched.review(key, origin, replacement)
        said = None if key in self.disputed_words else said_by(self.words.get(key))
        if self.gate.morphology.stems.review(key, said, ruled_out=replacement is not None):
            self._changes.everything = True  # its forms need not have the letters of its lemma

    def _apply_sentence(self, topic: Topic, in_force: list[Decision]) -> set[str]:
        """Gives the words that it now vouches for, or no longer does."""
        decided_strings = self._strings.setdefault(source_key(topic.subject), {})
        gone = _entries(decided_strings.pop(topic, None))
        if in_force:
            decided_strings[topic] = _decided(in_force, self.decisions.rivals(topic))
        come = _entries(decided_strings.get(topic))
        before, after = self._own_words(gone), self._own_words(come)
        self._in_sentences.subtract(before)
        self._in_sentences.update(after)
        for key in after:
            self._approved_with.setdefault(key, set()).add(topic)
        self._changes.sources |= {topic.subject, ANY_APPROVAL}
        return before ^ after

    def _apply_example(self, topic: Topic) -> None:
        """An approved text is an example, unless a later decision on one of its words holds it."""
        decided = self._strings.get(source_key(topic.subject), {}).get(topic)
        new, old = decided and decided.approved, self.examples.get(topic)
        if new and self.gate.rules_out_any:
            stamp, keys = new.stamp, self._own_words([_entry(new)])
            new = None if any(self.rules_out(key, since=stamp) for key in keys) else new
        if new == old:
            return
        if old:
            self.memory.remove(_entry(self.examples.pop(topic)))
            self.memory.lessons.remove(old.stamp)
        if new:
            self.examples[topic] = new
            self.memory.add([_entry(new)])
            if new.own:
                self.memory.lessons.add(Lesson(new.stamp, new.subject, new.text, new.draft))
        self._changes.sources.add(ANY_APPROVAL)

    def _own_words(self, entries: Iterable[Entry]) -> set[str]:
        """A word copied from the source is no evidence of a word in the target language."""
        tokens, keys = self.gate.tokenizer.tokens, set[str]()
        for entry in entries:
            own = set(tokens(entry.target.lower())).difference(tokens(entry.source.lower()))
            keys.update(map(self.gate.vouched.key, filter(is_word, own)))
        return keys


def _decided(in_force: list[Decision], rivals: list[Decision]) -> DecidedString:
    approved: Decision | None = None
    rejected: list[Decision] = []
    for decision in in_force:
        if decision.action == "approve":
            approved = decision
        else:
            approved = None if approved and approved.text == decision.text else approved
            rejected.append(decision)
    rejected = [one for one in rejected if not approved or one.text != approved.text]
    return DecidedString(in_force[-1], None if rivals else approved, tuple(rejected), tuple(rivals))


def _entries(decided: DecidedString | None) -> list[Entry]:
    return [_entry(decided.approved)] if decided and decided.approved else []


def _entry(approval: Decision) -> Entry:
    return Entry(approval.subject, approval.text, place=f"review {approval.stamp}")
