"""Turns what a reviewer asks for into decisions that are safe to keep, or says why not."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from fstgate.checks import Author, Checker, Text
from fstgate.errors import InputError
from fstgate.facts.decisions import Action, Conflict, Decision, Topic
from fstgate.gate import Checked
from fstgate.gate.convert import convert
from fstgate.gate.listed import inflecting
from fstgate.gate.vouched import APPROVED, GAP, REFUSED, REPLACED
from fstgate.language.orthography import nfc
from fstgate.language.tokens import is_word
from fstgate.pipeline.result import Source
from fstgate.results.people import as_approved
from fstgate.retrieval.glossary import Glossary
from fstgate.review.queue import Queue
from fstgate.review.stem_decisions import Lemma, replacing
from fstgate.review.stems import settled

WordAction = Literal["approve", "name", "replace", "reject"]
SentenceAction = Literal["approve", "reject"]
TermAction = Literal["approve", "name", "reject"]

_LONGEST_TERM = 12


class Unconfirmed(InputError):
    """A replacement that the analyzer does not know, and that nobody has approved."""


@dataclass(frozen=True)
class Reviewer:
    """One person, proposing decisions. `seen` is always `Decisions.seen` as of when they looked."""

    queue: Queue
    name: str

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise InputError("Every decision is kept with who made it, so give your name.")

    def word(
        self,
        word: str,
        action: WordAction,
        seen: int,
        replacement: str = "",
        *,
        note: str = "",
        vouch: bool = False,
        approving: Collection[str] = (),
        like: str = "",
    ) -> list[Decision]:
        """`vouch` approves the replacement too. `approving` has keys that are approved with it.

        With `like`, a lemma that the word inflects as, the decision covers all of its forms.
        """
        word = self._words(word, most=1)[0]
        key = self.queue.gate.vouched.key(word)
        self._expect(topic := Topic("word", key), seen)
        if like:
            return self._stem(word, action, self._words(like, most=1)[0], replacement, note, vouch)
        if action != "replace":
            if action == "approve":
                self._refuse_fragment(word)
            return [self._propose(topic, action, text=word, note=note)]
        parts = self._words(replacement)
        approvals = [
            approval
            for part in dict.fromkeys(parts)
            for approval in self._vouching(key, part, vouch, approving)
        ]
        text = " ".join(parts)
        return [*approvals, self._propose(topic, action, text=text, note=note)]

    def sentence(
        self,
        source: str,
        context: str,
        action: SentenceAction,
        text: str,
        seen: int,
        note: str = "",
    ) -> list[Decision]:
        topic, text = Topic.of_string(source, context), nfc(text).strip()
        self._expect(topic, seen)
        if not topic.subject or (action == "approve" and not text):
            raise InputError("An empty text cannot be approved.")
        checked = as_written(self.queue, topic.subject, text)
        if action == "approve" and checked.problems:
            broken = "; ".join(map(str, checked.problems))
            raise InputError(f"This cannot be approved yet: {broken}.")
        text = convert(checked, None).text
        wording = self._wording(topic, text) if action == "approve" else {}
        return [self._propose(topic, action, text=text, note=note, **wording)]

    def term(
        self,
        source: str,
        action: TermAction,
        seen: int,
        targets: Sequence[str] = (),
        *,
        note: str = "",
        like: str = "",
    ) -> list[Decision]:
        """The first target is preferred, and inflects as `like` does.

        To reject a term leaves it to each sentence.
        """
        source, language = " ".join(nfc(source).split()), self.queue.gate.source
        words = language.tokenizer.tokens(source)
        edges = words and source.startswith(words[0]) and source.endswith(words[-1])
        if not (edges and len(words) <= _LONGEST_TERM and language.words(source)):
            raise InputError(
                f"“{source}” is not a term: one to {_LONGEST_TERM} words, with no punctuation "
                "around them."
            )
        if action == "approve" and [" ".join(nfc(one).split()) for one in targets] == [source]:
            action = "name"
        topic = self.queue.standing.terms.topic(source, name=action == "name")
        self._expect(topic, seen)
        if action != "approve":
            return [self._propose(topic, action, text=source * (action == "name"), note=note)]
        if not targets:
            raise InputError(f"Give a translation of “{source}”, or keep it as a name.")
        first, *others = dict.fromkeys(self._target(one, words) for one in targets)
        said = inflecting(self.queue.gate, source, first, like, APPROVED) if like else None
        details = {"others": tuple(others), "like": said.like if said else ""}
        return [self._propose(topic, action, text=first, note=note, **details)]

    def undo(self, number: int) -> list[Decision]:
        decisions = self.queue.decisions
        old = decisions.log[number - 1] if 0 < number <= len(decisions.log) else None
        if old is None or old not in (standing := decisions.standing(old.topic)):
            raise InputError(f"There is no decision {number} to undo. It may be undone already.")
        if old != standing[-1]:
            raise Conflict(standing[-1:])
        return [self._propose(old.topic, "undo", undoes=old.stamp, local_only=old.local_only)]

    def _wording(self, topic: Topic, text: str) -> dict[str, Any]:
        """Whether the reviewer has put it in their own words, and in the place of what."""
        queue, source = self.queue, Source(topic.subject, topic.context)
        with queue.facts.lock:
            shown, ruling = queue.result(source), queue.facts.ruling(source, whole=True)

        def words(text: str) -> list[str]:
            return [queue.gate.vouched.key(one) for one in queue.gate.tokenizer.tokens(text)]

        if words(shown.text) != words(text):
            return {"own": True, "draft": shown.text}
        earlier = ruling and ruling.approved
        return {"own": earlier.own, "draft": earlier.draft} if earlier else {}

    def _target(self, text: str, source_words: Collection[str]) -> str:
        """A term's translation in the standard spelling. What it copies from its source stays."""
        gate, written = self.queue.gate, re.findall(r"[\S\u202f]+", nfc(text))
        if not 0 < len(written) <= _LONGEST_TERM:
            raise InputError(f"“{text.strip()}” is not one to {_LONGEST_TERM} words.")
        words = [one if one in source_words else self._words(one, most=1)[0] for one in written]
        for word in gate.check(" ".join(words), suggest=False).words:
            if word.note in (REPLACED, REFUSED):
                decision = self.queue.standing.words.get(gate.vouched.key(word.text))
                raise InputError(f"“{word.text}” cannot be used: {decision}.")
            if word.status == "rejected" and gate.morphology.is_fragment(word.text):
                raise InputError(f"“{word.text}” is only a part of a word. Join it to its word.")
        return " ".join(words)

    def _stem(
        self, word: str, action: WordAction, like: str, replacement: str, note: str, vouch: bool
    ) -> list[Decision]:
        """It is the lemma that is decided on, whichever form the reviewer was shown."""
        gate = self.queue.gate
        if action == "name":
            raise InputError("A name stays as it is written, so it inflects like no other word.")
        self._refuse_fragment(word)
        old, saved = Lemma(*settled(gate, word, like)), list[Decision]()
        text = word.lower() if gate.vouched.key(word) == old.text else old.text
        if action == "replace":
            given = " ".join(self._words(replacement))
            new = replacing(gate, old, word, given)
            if self._vouching(old.text, new.text, vouch, ()) or new.like:
                if not vouch:
                    raise Unconfirmed(f"The analyzer does not know how “{given}” inflects.")
                saved += self._on_lemma(given, new, "approve", new.text, "")
            text = new.text
        saved += self._on_lemma(word, old, action, text, note)
        if (key := gate.vouched.key(word)) != old.text and key in self.queue.standing.words:
            # An earlier decision on this very form would overrule the new one.
            earlier = self.queue.decisions.standing(topic := Topic("word", key))
            saved += [
                self._propose(topic, "undo", undoes=one.stamp, local_only=one.local_only)
                for one in earlier
            ]
        return saved

    def _on_lemma(
        self, shown: str, lemma: Lemma, action: Action, text: str, note: str
    ) -> list[Decision]:
        """The reviewer has not seen what stands on a lemma that they were not shown."""
        earlier = self.queue.standing.words.get(lemma.text)
        if earlier and self.queue.gate.vouched.key(shown) != lemma.text:
            widened = not earlier.like and earlier.action == action
            if not widened or (action == "replace" and earlier.text != text):
                raise Conflict([earlier])
        topic = Topic("word", lemma.text)
        return [self._propose(topic, action, text=text, note=note, like=lemma.like)]

    def _vouching(
        self, key: str, part: str, vouch: bool, approving: Collection[str]
    ) -> list[Decision]:
        """What it takes for one word of a replacement to pass."""
        gate = self.queue.gate
        own = gate.vouched.key(part)
        if own == key:
            raise InputError(f"“{part}” is the same word. To keep it, approve it.")
        (verdict,) = gate.check(part, suggest=False).words
        if verdict.note in (REPLACED, REFUSED) and own not in approving:
            raise InputError(f"“{part}” cannot be used: {self.queue.standing.words.get(own)}.")
        if verdict.status != "rejected" or own in approving:
            return []
        self._refuse_fragment(part)
        if not vouch:
            raise Unconfirmed(f"The analyzer does not know “{part}” either.")
        return [self._propose(Topic("word", own), "approve", text=part)]

    def _words(self, text: str, most: int = 6) -> list[str]:
        gate, typed = self.queue.gate, " ".join(re.findall(r"[\S\u202f]+", nfc(text)))
        words = gate.respelled([typed], [None])[0].split(" ") if typed else []
        whole = all(is_word(word) and gate.tokenizer.tokens(word) == [word] for word in words)
        if not whole or not 0 < len(words) <= most:
            wanted = "one word" if most == 1 else f"one to {most} words"
            raise InputError(f"“{text.strip()}” is not {wanted}. Leave out any punctuation.")
        return words

    def _refuse_fragment(self, word: str) -> None:
        gate = self.queue.gate
        if gate.morphology.is_fragment(word) and gate.vouched.origin(word) != GAP:
            raise InputError(
                f"“{word}” is only a part of a word, so it cannot be approved alone. "
                "Correct the sentences that have it."
            )

    def _expect(self, topic: Topic, seen: int) -> None:
        """The log checks again as it saves. This makes a conflict the first thing said."""
        if (history := self.queue.decisions.history(topic)) and self.queue.decisions.seen(
            topic
        ) != seen:
            raise Conflict(history[-1:])

    def _propose(self, topic: Topic, action: Action, **details: Any) -> Decision:
        follows = max((one.stamp for one in self.queue.decisions.history(topic)), default=0)
        return Decision(
            topic.kind,
            topic.subject,
            action,
            context=topic.context,
            reviewer=self.name.strip(),
            follows=follows,
            **details,
        )


def as_written(queue: Queue, source: str, text: str) -> Checked:
    """A text as it would stand once approved. Its problems are those that no person may approve."""
    checker = Checker(queue.gate, Glossary((), queue.gate.source))
    checked = checker.check(Text(text, source or None, Author.REVIEWER), suggest=False)
    return as_approved(queue.facts, source, checked)
