"""Sentences that a reviewer put in their own words, and which of them speak to another."""

import threading
from bisect import insort
from itertools import chain
from typing import NamedTuple

from fstgate.language.source import SourceLanguage
from fstgate.retrieval.content import Content

# How many corrections are weighed for each word, and how many a prompt has room for.
_LATEST_OF_EACH_WORD = 8
_MOST = 6


class Lesson(NamedTuple):
    stamp: int
    """That of its decision."""
    source: str
    text: str
    draft: str
    """What it took the place of. Empty if the reviewer wrote it from nothing."""


class Lessons:
    """Safe to change while other threads read it. The index is built when it is first needed."""

    def __init__(self) -> None:
        self._all: dict[int, Lesson] = {}
        self._bases: dict[int, frozenset[str]] = {}
        self._with: dict[str, list[int]] = {}
        self._content: Content | None = None
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._all)

    def get(self, stamp: int) -> Lesson | None:
        return self._all.get(stamp)

    def add(self, lesson: Lesson) -> None:
        with self._lock:
            self._all[lesson.stamp] = lesson

    def remove(self, stamp: int) -> None:
        with self._lock:
            self._all.pop(stamp, None)
            for base in self._bases.pop(stamp, ()):
                self._with[base].remove(stamp)

    def about(self, source: str, language: SourceLanguage) -> dict[Lesson, frozenset[str]]:
        """The few that share most words with a source, each with the base forms that it shares."""
        if not self._all:
            return {}
        with self._lock:
            own = self._indexed(language).bases(source)
            latest = (self._with.get(base, [])[-_LATEST_OF_EACH_WORD:] for base in own)
            shared = {stamp: own & self._bases[stamp] for stamp in chain(*latest)}
            found: dict[Lesson, frozenset[str]] = {}
            unshown = set(own)
            while shared and len(found) < _MOST:
                best = max(shared, key=lambda at: (len(shared[at] & unshown), len(shared[at]), at))
                unshown -= shared[best]
                found[self._all[best]] = shared.pop(best)
            return found

    def _indexed(self, language: SourceLanguage) -> Content:
        self._content = content = self._content or Content(language)
        if len(self._bases) < len(self._all):
            for stamp in self._all.keys() - self._bases.keys():
                self._bases[stamp] = content.bases(self._all[stamp].source)
                for base in self._bases[stamp]:
                    insort(self._with.setdefault(base, []), stamp)
        return content
