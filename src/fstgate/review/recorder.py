"""Puts results in the queue, many to a transaction."""

import logging
import threading
import time

from fstgate.gate import Checked
from fstgate.gate.convert import convert
from fstgate.gate.vouched import REPLACED
from fstgate.pipeline.result import Result
from fstgate.review.database import Unwritable
from fstgate.review.rulings import as_drafted
from fstgate.review.store import Draft, Store

log = logging.getLogger("fstgate")

_MOST_WAITING = 5000
_LONGEST_WAIT = 0.5
_PAUSE_AFTER_FAILURE = 30.0


class Recorder:
    """Reviews that cannot be written do not stop a translation."""

    def __init__(self, store: Store, *, converted: bool) -> None:
        """`converted` says that results come in another script than the analyzer's."""
        self._store, self._converted = store, converted
        self._waiting: list[Draft] = []
        self._flushed = self._paused_until = 0.0
        self._lock = threading.RLock()

    def add(self, result: Result, context: str) -> None:
        if result.checked is None or result.origin == "copied":
            return
        checked = convert(result.checked, None) if self._converted else result.checked
        held = checked.status != "valid"
        doubtful = held or any(
            word.note == REPLACED or not (word.analyzed or word.note in ("placeholder", "number"))
            for word in checked.words
        )
        if doubtful:
            checked = Checked(list(map(as_drafted, checked.words)), checked.gaps, checked.problems)
        made = (result.origin, result.model, held, doubtful)
        draft = Draft(
            result.source, context, checked.text, tuple(map(str, checked.problems)), *made
        )
        with self._lock:
            self._waiting.append(draft)
            overdue = time.monotonic() - self._flushed > _LONGEST_WAIT
            if overdue or len(self._waiting) % _MOST_WAITING == 0:
                self.flush()

    def flush(self, *, last: bool = False) -> None:
        """What cannot be written waits for a later try."""
        with self._lock:
            if not self._waiting or (time.monotonic() < self._paused_until and not last):
                return
            try:
                self._store.record(self._waiting)
            except Unwritable as error:
                if not self._paused_until:
                    log.warning("%s Until then, nothing new is queued for review.", error)
                self._paused_until = time.monotonic() + _PAUSE_AFTER_FAILURE
                del self._waiting[:-_MOST_WAITING]
            else:
                self._waiting, self._paused_until = [], 0.0
            self._flushed = time.monotonic()
