"""Who is looking at which question, so that two speakers are not led to the same one."""

import threading
import time
from collections.abc import Callable

HELD_FOR_SECONDS = 90.0
"""A browser may wake a hidden tab only once a minute."""


class Presence:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._at: dict[str, tuple[str, float]] = {}

    def note(self, visitor: str, key: str) -> None:
        """An empty key is no question."""
        with self._lock:
            now = self._clock()
            self._at = {who: one for who, one in self._at.items() if one[1] > now}
            self._at[visitor] = key, now + HELD_FOR_SECONDS

    def taken(self, visitor: str) -> set[str]:
        """The questions that others have before them."""
        with self._lock:
            now = self._clock()
            others = (one for who, one in self._at.items() if who != visitor)
            return {key for key, end in others if key and end > now}
