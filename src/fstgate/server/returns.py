"""Makes champollion's client come back for keys that are pending.

It takes a 207 as final. It asks again after a 429, when `Retry-After` says, but only three times,
and it drops the whole batch if the last answer is a 429 too.
"""

import math
import time

from fstgate.server.schemas import TranslateRequest

_WAITS = (0.2, 1.0, 6.0)
"""In deadlines. The first is short, for work that is nearly done."""
_LATE_SECONDS = 10.0


class Returns:
    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self._expected: dict[int, tuple[int, float]] = {}
        """By request: how often it has been sent back, and when it is no longer expected."""

    def wait_for(self, request: TranslateRequest) -> int | None:
        """The seconds to send it away for, should it not be ready. None on its last try."""
        now = time.monotonic()
        self._expected = {key: one for key, one in self._expected.items() if one[1] > now}
        tries, _ = self._expected.pop(_identity(request), (0, 0.0))
        if tries == len(_WAITS):
            return None
        wait = math.ceil(_WAITS[tries] * self._deadline)
        # Counted on arrival, as a client that times out has used a try too.
        self._expected[_identity(request)] = tries + 1, now + self._deadline + wait + _LATE_SECONDS
        return wait

    def answered(self, request: TranslateRequest) -> None:
        self._expected.pop(_identity(request), None)


def _identity(request: TranslateRequest) -> int:
    return hash(repr(request))
