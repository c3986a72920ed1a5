"""Tells a model that gives one answer to everything from questions that rightly share one."""

import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Generic

from fstgate.asking.questions import Answer, T

_WORD = re.compile(r"(?<!⟦)\b\w+")
_RECENT = 8
# In the points of `_variety`: three sentences or five lone words, and twice that.
_TOO_VARIED, _TOO_VARIED_IN_A_ROW = 5, 10
_IF_NOT_IDENTICAL = 3


class Repeats(Generic[T]):
    """Watches one route for one run. Safe to call from many threads."""

    def __init__(self, gist: Callable[[T], frozenset[str]]) -> None:
        self._gist = gist
        self._lock = threading.Lock()
        self._recent: list[tuple[str, Answer[T]]] = []
        self._waiting: dict[str, list[Answer[T]]] = {}
        self._stock: set[str] = set()

    def spoil(self, reply: Sequence[Answer[T]]) -> bool:
        """Whether most of a reply, or a long stretch of it, is one answer to unlike questions."""
        worded = [(_wording(answer), answer) for answer in reply]
        most = _majority(worded)
        if self._variety(one for wording, one in worded if wording == most) >= _TOO_VARIED:
            return True
        runs = (list(run) for wording, run in groupby(worded, lambda pair: pair[0]) if wording)
        return any(self._variety(one for _, one in run) >= _TOO_VARIED_IN_A_ROW for run in runs)

    def sift(self, reply: Sequence[Answer[T]]) -> list[Answer[T]]:
        """The answers that can be judged now, from this reply and from earlier ones.

        One answer shows nothing by itself, so it waits while most of the latest are like it.
        """
        worded = [(_wording(answer), answer) for answer in reply]
        with self._lock:
            self._recent = (self._recent + worded)[-max(_RECENT, len(worded)) :]
            for wording, answer in worded:
                self._waiting.setdefault(wording, []).append(answer)
            most = _majority(self._recent)
            if most is not None and most not in self._stock:
                alike = [one for wording, one in self._recent if wording == most]
                if self._variety([*alike, *self._waiting.get(most, ())]) >= _TOO_VARIED:
                    self._stock.add(most)
            return self._release(
                [one for one in self._waiting if one != most or one in self._stock]
            )

    def rest(self) -> list[Answer[T]]:
        """The answers that still wait, for when no more are on their way."""
        with self._lock:
            return self._release(list(self._waiting))

    def _release(self, wordings: Sequence[str]) -> list[Answer[T]]:
        return [
            replace(answer, stock=True) if wording in self._stock else answer
            for wording in wordings
            for answer in self._waiting.pop(wording)
        ]

    def _variety(self, answers: Iterable[Answer[T]]) -> int:
        """A point for each different question, and two if it brings several new words."""
        questions = {answer.question: answer.text for answer in answers}
        if 2 * len(questions) < _TOO_VARIED:
            return 0
        points, seen = 0, set[str]()
        for gist in dict.fromkeys(self._gist(question.about) for question in questions):
            points += 1 + (len(gist - seen) > 1)
            seen |= gist
        # Answers that differ in their markers or punctuation show that the questions were read.
        return points - _IF_NOT_IDENTICAL * (len(set(questions.values())) > 1)


def _wording(answer: Answer[T]) -> str:
    """Without what a model can copy from each question: case, punctuation and markers."""
    return " ".join(_WORD.findall(answer.text.lower()))


def _majority(worded: Sequence[tuple[str, Answer[T]]]) -> str | None:
    counts = Counter(wording for wording, _ in worded)
    return next((one for one, count in counts.items() if one and 2 * count > len(worded)), None)
