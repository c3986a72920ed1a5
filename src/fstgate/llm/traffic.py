"""What the threads that use one model share: how many may send, when, and whether it is up."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fstgate.llm.errors import ModelDown, RunStopped
from fstgate.llm.meter import POLL, Meter

# Long enough for a run to hear of it, short enough for a server to recover by itself.
DOWN_SECONDS = 5.0


class Traffic:
    def __init__(self, concurrency: int) -> None:
        self.answered_at = self.paused_until = self._down_until = 0.0
        self.answers = self.refusals_in_a_row = self._sending = 0
        self.connected = self.closed = False
        self._most = self._allowed = concurrency
        self._down_reason = ""
        self._changed = threading.Condition()

    def wait(
        self, meter: Meter, until: float = 0, ready: Callable[[], bool] = lambda: True
    ) -> None:
        """Every wait is this one, so that a stop or an outage ends them all."""
        with self._changed:
            while True:
                meter.check()
                if self.closed:
                    raise RunStopped("The model was closed.")
                if time.monotonic() < self._down_until:
                    raise ModelDown(self._down_reason)
                left = until - time.monotonic()
                if left <= 0 and ready():
                    return
                self._changed.wait(left if 0 < left < POLL else POLL)

    @contextmanager
    def turn(self, meter: Meter, not_before: float) -> Iterator[None]:
        with self._changed:
            self.wait(meter, not_before, lambda: self._sending < self._allowed)
            self._sending += 1
        try:
            yield
        finally:
            with self._changed:
                self._sending -= 1
                self._changed.notify_all()

    def answered(self) -> None:
        with self._changed:
            self.answers += 1
            self.answered_at, self.refusals_in_a_row = time.monotonic(), 0
            self._allowed = min(self._allowed + 1, self._most)

    def narrow(self) -> None:
        """Send half as many at once. Each answer allows one more again."""
        self._allowed = max(1, min(self._allowed, self._sending) // 2)

    def give_up(self, reason: str) -> ModelDown:
        self._down_reason, self._down_until = reason, time.monotonic() + DOWN_SECONDS
        return ModelDown(reason)
