"""What a translation has to keep of its source, and the words by which a source says it."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from fstgate.language.pack_file import _Table


class Meaning(StrEnum):
    """The names by which a source language's file and a pack's `sense.toml` meet."""

    SPEAKER = "speaker"
    SPEAKERS = "speakers"
    HEARER = "hearer"
    NEGATION = "negation"
    COMMAND = "command"
    BY_SPEAKER = "by_speaker"
    """The speaker does something to someone."""
    TO_SPEAKER = "to_speaker"
    OWN = "own"
    """The speaker or the hearer has something."""
    OTHERS = "others"
    """Someone else has something."""


def meanings_in(table: _Table) -> list[Meaning]:
    for name in set(table.names()).difference(Meaning):
        raise table.error(name, f"is none of {', '.join(Meaning)}")
    return list(map(Meaning, table.names()))


class Cue(NamedTuple):
    words: str
    """As the source has them."""
    meanings: frozenset[Meaning]
    """A translation needs one of them: the I of "John and I" may become "we"."""


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """Matches whole words, and prefers the longest pattern."""
    by_letter: dict[str, list[str]] = {}
    for pattern in sorted(patterns, key=len, reverse=True):
        # Far quicker than trying each in turn at the start of every word.
        letter = pattern[0] if re.match(r"\w(?![?*+{])[^|]*$", pattern) else ""
        by_letter.setdefault(letter, []).append(pattern[len(letter) :])
    groups = (f"{letter}(?:{'|'.join(by_letter[letter])})" for letter in sorted(by_letter))
    either = "|".join(groups) or "(?!)"
    return re.compile(rf"(?<![\w'-])(?:{either})(?![\w-])")


@cache
def _compiled(*patterns: str) -> re.Pattern[str]:
    return any_of(patterns)


class Cues:
    """A source language's `[sense]` table. Its methods take text in lower case."""

    def __init__(self, values: Mapping[str, Any], path: Path) -> None:
        table = _Table(values, path, "sense.")
        says, may, commands = table.table("says"), table.table("may"), table.table("commands")
        self._says: dict[str, frozenset[Meaning]] = {}
        for meaning in meanings_in(says):
            for phrase in _phrases(says.text(meaning)):
                self._says[phrase] = self._says.get(phrase, frozenset()) | {meaning}
        self._may = {meaning: _phrases(may.text(meaning)) for meaning in meanings_in(may)}
        owners = table.table("owners")
        self._owners = {one: _phrases(owners.text(one)) for one in meanings_in(owners)}
        doers = table.table("doers")
        self._doers = {one: _phrases(doers.text(one)) for one in meanings_in(doers)}
        self._idioms = _phrases(table.text("idioms"))
        self._pointers = _phrases(table.text("pointers"))
        self._objects = _phrases(table.text("objects"))
        self.negative_prefixes = tuple(table.text("negative_prefixes").split())
        self.not_negative = tuple(table.text("not_negative").split())
        self.verbs, self.after_verbs, self.subjects, self.auxiliaries, self.leads, self.asides = (
            frozenset(commands.text(key).split())
            for key in ("verbs", "after_verbs", "subjects", "auxiliaries", "leads", "asides")
        )
        self.before_verbs = frozenset(commands.text("before_verbs").split())
        self._allowing: dict[Meaning, re.Pattern[str]] = {}
        table.refuse_unread()

    def __bool__(self) -> bool:
        return bool(self._says)

    @cached_property
    def _saying(self) -> re.Pattern[str]:
        return any_of([*self._says, *self._idioms])

    def said(self, text: str) -> list[Cue]:
        """The words of an idiom say nothing for certain."""
        return [
            Cue(found, self._says[found])
            for found in self._saying.findall(text)
            if found in self._says
        ]

    def allows(self, meaning: Meaning, text: str) -> bool:
        """Whether some word could account for it. Always, if the language's file does not say."""
        if meaning not in self._may:
            return True
        if meaning not in self._allowing:
            sure = (phrase for phrase, own in self._says.items() if meaning in own)
            self._allowing[meaning] = any_of([*sure, *self._may[meaning]])
        return bool(self._allowing[meaning].search(text))

    def hints_at(self, meaning: Meaning, text: str) -> int:
        """How many of its words may account for it, and need not."""
        return len(_compiled(*self._may.get(meaning, ())).findall(text))

    def doers(self, meaning: Meaning, text: str) -> int:
        """How many times that person is the subject of a clause."""
        return len(_compiled(*self._doers.get(meaning, ())).findall(text))

    @cached_property
    def _owning(self) -> dict[Meaning, re.Pattern[str]]:
        return {meaning: any_of(phrases) for meaning, phrases in self._owners.items()}

    def owners(self, text: str) -> frozenset[Meaning]:
        return frozenset(one for one, pattern in self._owning.items() if pattern.search(text))

    @cached_property
    def _pointing(self) -> re.Pattern[str]:
        return re.compile(rf"{any_of(self._pointers).pattern}(?: (\w+))?")

    def points(self, text: str) -> bool:
        """Whether it may have a word such as "this"."""
        return not self._pointers or bool(self._pointing.search(text))

    def points_at_nouns(self, text: str) -> int:
        """How many such words stand before their nouns."""
        following = self._pointing.findall(text)
        others = (self.subjects, self.auxiliaries, self.leads, self.after_verbs)
        return sum(bool(word) and not any(word in some for some in others) for word in following)

    @cached_property
    def _object(self) -> re.Pattern[str]:
        return any_of(self._objects)

    def may_hide_an_object(self, text: str) -> bool:
        """Whether a verb's object may be a pronoun, for which a translation has no word."""
        return bool(self._object.search(text))


def _phrases(text: str) -> list[str]:
    return [one.strip() for one in re.split(r",\s|\n", text) if one.strip()]
