"""A running lookup program: words go in a line each, and each answer ends in an empty line."""

import contextlib
import math
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from queue import Empty, SimpleQueue

from fstgate.fst import Reading
from fstgate.language.orthography import nfc

_UNKNOWN, _CYCLIC = "+?", "[...cyclic...]"
_CHUNK = 1 << 16
_LONGEST_LINE = 1 << 20


class ProgramFault(Exception):
    """What the program did wrong, worded to follow its name."""


class SplitsPhrases(ProgramFault):
    """It answered for the first word of a line alone."""


class Process:
    def __init__(self, command: Sequence[str]) -> None:
        """Raises OSError if the program cannot be started."""
        ours, theirs = _channel()
        try:
            self._child = child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=theirs,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError:
            os.close(ours)
            raise
        finally:
            os.close(theirs)
        self.stop = weakref.finalize(self, _stop, child)
        self.answered, self._deadline = False, 0.0
        self.closed_at: float | None = None
        """When its input was closed, to make it answer."""
        self._asked: SimpleQueue[bytes] = SimpleQueue()
        self._output: SimpleQueue[bytes] = SimpleQueue()
        self._complaint, self._rest = bytearray(), b""
        weakref.finalize(self, self._asked.put, b"")
        # Each stream has a thread, so that a full pipe can block neither side.
        _in_thread(_write, child, self._asked)
        _in_thread(_read, ours, self._output)
        self._listener = _in_thread(_keep_end, child, self._complaint)

    @property
    def usable(self) -> bool:
        return self.closed_at is None and self._child.poll() is None

    def answers(
        self, words: Sequence[str], timeout: float, patience: float
    ) -> Iterator[list[Reading]]:
        """The readings of each of some distinct words, each due within `timeout` seconds.

        A program that has not answered in its first `patience` seconds may be waiting for the end
        of its input, which is then closed.
        """
        self._asked.put("".join(f"{word}\n" for word in words).encode())
        self._deadline = time.monotonic() + timeout
        place, begun = 0, False
        found: list[Reading] = []
        for line in self._lines(timeout, patience):
            echo, tab, rest = line.partition("\t")
            is_own = bool(tab) and _same(echo, words[place])
            if begun and not is_own and (tab or not line):
                self.answered, self._deadline = True, time.monotonic() + timeout
                yield found
                place, found, begun = place + 1, [], False
                if place == len(words):
                    return
                is_own = bool(tab) and _same(echo, words[place])
            if is_own:
                begun = True
                found += _reading(rest)
            elif tab:
                kind = SplitsPhrases if words[place].startswith(f"{echo} ") else ProgramFault
                raise kind(f"answered {line[:60]!r} when asked about {words[place]!r}")
        self._require_success(words[place], begun and place + 1 == len(words))
        yield found

    def _lines(self, timeout: float, patience: float) -> Iterator[str]:
        while True:
            left = self._deadline - time.monotonic()
            may_close = not self.answered and self.closed_at is None
            if left <= 0:
                raise ProgramFault(f"did not answer within {timeout:g} seconds")
            try:
                chunk = self._output.get(timeout=min(left, patience) if may_close else left)
            except Empty:
                if may_close:
                    self.closed_at = time.monotonic()
                    self._asked.put(b"")
                continue
            if not chunk:
                return
            whole, end, self._rest = (self._rest + chunk).rpartition(b"\n")
            if len(self._rest) > _LONGEST_LINE:
                raise ProgramFault("wrote a line without end")
            if end:
                yield from map(str.strip, whole.decode(errors="replace").split("\n"))

    def _require_success(self, word: str, finished: bool) -> None:
        """The last answer needs no empty line after it, if the program then ends well."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        if self._child.returncode != 0 or not finished:
            self._listener.join(1)
            said = " ".join(self._complaint.decode(errors="replace").split())
            raise ProgramFault(
                f"stopped with status {self._child.returncode} before it answered for {word!r}"
                + (f", saying {said!r}" if said else "")
            )


def _same(echo: str, word: str) -> bool:
    return echo == word or nfc(echo.lstrip("> ")) == nfc(word)


def _reading(columns: str) -> list[Reading]:
    """None for any of the ways to fail: `word+? inf`, `word +?` and `+?`."""
    text, _, last = columns.partition("\t")
    if text.endswith(_UNKNOWN) or last == _UNKNOWN or text == _CYCLIC:
        return []
    try:
        weight = float(last.replace(",", ".") or 0)
    except ValueError:
        weight = 0.0
    return [Reading(text, weight)] if weight < math.inf else []


def _channel() -> tuple[int, int]:
    """Ends to read and write. Most programs hold back output to a pipe, but not to a terminal."""
    if sys.platform != "win32":
        import tty

        with contextlib.suppress(OSError):
            ours, theirs = os.openpty()
            tty.setraw(theirs)
            return ours, theirs
    return os.pipe()


def _in_thread(function: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def _write(child: subprocess.Popen[bytes], asked: SimpleQueue[bytes]) -> None:
    assert child.stdin
    with contextlib.suppress(OSError), child.stdin as stream:
        while data := asked.get():
            stream.write(data)
            stream.flush()


def _read(source: int, output: SimpleQueue[bytes]) -> None:
    # A terminal reports its end as an error.
    with contextlib.suppress(OSError):
        while chunk := os.read(source, _CHUNK):
            output.put(chunk)
    os.close(source)
    output.put(b"")


def _keep_end(child: subprocess.Popen[bytes], kept: bytearray) -> None:
    assert child.stderr
    with child.stderr as stream:
        while chunk := os.read(stream.fileno(), _CHUNK):
            kept[:] = (kept + chunk)[-300:]


def _stop(child: subprocess.Popen[bytes]) -> None:
    """With its group, since the program is often a script around the real one."""
    if sys.platform != "win32" and child.returncode is None:
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.wait()
