"""What a source says of who and whether, and what else a translation of it may fairly say."""

import re
from functools import cached_property
from itertools import pairwise

from fstgate.checks.readings import BREAK
from fstgate.language.meanings import Cue, Meaning
from fstgate.language.orthography import nfc
from fstgate.language.source import SourceLanguage
from fstgate.messages.syntax import PROTECTED

_COMMANDED = (Meaning.HEARER, Meaning.COMMAND)
_ANYTHING = "\ufffc"
_MAY_BE_PROTECTED = re.compile(r"[^\w\s,.!?'’-]|\.\w|_")
_TAG_OR_MARKER = re.compile(r"</?[A-Za-z][^<>]*>|[*_]+")
_MARKER = re.compile(r"⟦\s*\d+\s*⟧")
_APOSTROPHE = re.compile(r" ?’(?=(?:t|s|m|d|ll|ve|re)\b)|’")
_WORD = re.compile(rf"\w+(?:-\w+)*|'\w+|{_ANYTHING}")
_SHORTEST_NEGATED, _OPENING = 4, 16


class SourceSense:
    def __init__(self, source: str, language: SourceLanguage) -> None:
        self._language, self._cues, self._source = language, language.cues, source
        text = nfc(source)
        if _MAY_BE_PROTECTED.search(text):
            text = _MARKER.sub(_ANYTHING, PROTECTED.sub(_stand_in, text))
            text = _TAG_OR_MARKER.sub("", text)
        self.text = (_APOSTROPHE.sub("'", text) if "’" in text else text).lower()
        self.cues = self._cues.said(self.text)
        if self.cues and "," in text and self.answers_no():
            # An answer is put in many ways, and what it answers is not at hand.
            self.cues = self._cues.said(BREAK.split(self.text, 1)[1])

    def as_written(self, cue: Cue) -> str:
        words = re.escape(cue.words).replace("'", " ?['’]")
        found = re.search(rf"\b{words}\b", self._source, re.IGNORECASE)
        return found[0] if found else cue.words

    def allows(self, meaning: Meaning) -> bool:
        if self._cues.allows(meaning, self.text):
            return True
        if meaning in _COMMANDED and self.text.partition(" ")[0] in self._cues.commands.verbs:
            return True
        if meaning is Meaning.NEGATION:
            return any(map(self._is_negative, _WORD.findall(self.text)))
        if meaning is Meaning.HEARER:
            return any(map(self._may_command, self._clauses))
        if meaning is Meaning.COMMAND:
            leads = any(clause[0] in self._cues.commands.leads for clause in self._clauses)
            return leads or self.allows(Meaning.HEARER)
        return False

    @cached_property
    def owners(self) -> frozenset[Meaning]:
        """Languages show an owner in too many ways for the loss of one to count alone."""
        return self._cues.owners(self.text)

    def hints_at(self, meaning: Meaning) -> int:
        return self._cues.hints_at(meaning, self.text)

    def doers(self, meaning: Meaning) -> int:
        return self._cues.doers(meaning, self.text)

    def owns(self, cue: Cue) -> bool:
        return bool(self._cues.owners(cue.words))

    def answers_no(self) -> bool:
        """Whether it opens with a "no" that is a clause by itself."""
        first = BREAK.split(self.text, 1)[0].strip()
        return " " not in first and self._cues.allows(Meaning.NEGATION, first)

    def command(self) -> Cue | None:
        """The verb that opens it, if that is plainly a command."""
        commands = self._cues.commands
        if commands.verbs.isdisjoint(_WORD.findall(self.text, 0, _OPENING)):  # quick to tell
            return None
        for verb, *rest in self._clauses[:1]:
            if verb in commands.verbs and (not rest or rest[0] in commands.after_verbs):
                return Cue(verb, frozenset([Meaning.COMMAND]))
        return None

    @cached_property
    def _clauses(self) -> list[list[str]]:
        asides = self._cues.commands.asides
        clauses = (
            [word for word in _WORD.findall(clause) if word not in asides]
            for clause in BREAK.split(self.text)
        )
        return list(filter(None, clauses))

    def _may_command(self, clause: list[str]) -> bool:
        """Word lists do not tell verbs from nouns, so it may unless it plainly has a subject."""
        commands, language, first = self._cues.commands, self._language, clause[0]
        if first in commands.verbs or first == _ANYTHING:
            return True
        if first in commands.leads:
            # In "if it rains go home", nothing shows where the command starts.
            others = (commands.subjects, commands.auxiliaries, commands.before_verbs)
            return len(self._clauses) == 1 and any(
                word in commands.verbs and not any(before in some for some in others)
                for before, word in pairwise(clause)
            )
        if first in commands.subjects or first in commands.auxiliaries:
            return False
        if not commands.auxiliaries.isdisjoint(clause[1:2]):
            return False
        return language.lemma(first) == first and not language.always_capitalised(first)

    def _is_negative(self, word: str) -> bool:
        """Such as "unable", which another language may put as "not able"."""
        cues = self._cues
        if not word.startswith(cues.negative_prefixes) or word.startswith(cues.not_negative):
            return False
        rests = {word.removeprefix(prefix).lstrip("-") for prefix in cues.negative_prefixes}
        rests.discard(word)
        return any(len(rest) >= _SHORTEST_NEGATED and self._language.lists(rest) for rest in rests)


def _stand_in(protected: re.Match[str]) -> str:
    return "" if protected[0].startswith("<") else _ANYTHING
