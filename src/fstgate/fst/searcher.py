"""Feeds words to the kernels, and gives them the memory that they ask for."""

import sys
import unicodedata
from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate

from fstgate.fst import layout
from fstgate.fst.native import search_function
from fstgate.fst.symbols import tag_matcher
from fstgate.fst.table import Table

_UTF32 = "utf-32-le" if sys.byteorder == "little" else "utf-32-be"
# Room is counted in steps of a path, and must be a power of two. A step takes about 300 bytes.
_ROOM = 1 << 12
_MOST_ROOM, _MOST_ROOM_FOR_NEAREST = 1 << 20, 1 << 18
# Words for each call: few enough to stay in the processor's cache and to let Ctrl-C through.
_BATCH = 1024
_LONG_WORD = 1000


class Scratch:
    """Scratch memory and results, for one call at a time."""

    def __init__(self, room: int, flag_words: int) -> None:
        shapes = {
            layout.SYMBOLS: ("i", room),
            layout.STACK: ("q", room * layout.STACK_CELLS),
            layout.PATH: ("q", room * layout.PATH_CELLS),
            layout.FLAGS: ("q", room * flag_words),
            layout.SEEN: ("q", room * layout.SEEN_CELLS),
            layout.LATTICE: ("q", room * layout.LATTICE_CELLS),
            layout.BEST: ("q", _ROOM),
            layout.COUNTS: ("i", room),
            layout.TEXT: ("i", room * layout.TEXT_CELLS),
            layout.WEIGHTS: ("d", room),
            layout.COSTS: ("q", room),
        }
        self.room = room
        self._parts = {part: array(kind, [0]) * size for part, (kind, size) in shapes.items()}
        self._head = array("q", [0]) * layout.WORKSPACE_SIZE
        self._head[layout.ROOM] = room
        for part, cells in self._parts.items():
            self._head[part] = cells.buffer_info()[0]
        self.address = self._head.buffer_info()[0]

    def counts(self, words: int) -> Sequence[int]:
        """How many of the results belong to each word."""
        return self._parts[layout.COUNTS][:words]

    def texts(self) -> list[str]:
        written = self._parts[layout.TEXT][: self._head[layout.WRITTEN]]
        return str(written, _UTF32, "surrogatepass").split("\0")[:-1]

    def weights(self) -> Sequence[float]:
        return self._parts[layout.WEIGHTS][: self._head[layout.FOUND]]

    def costs(self) -> Sequence[int]:
        return self._parts[layout.COSTS][: self._head[layout.FOUND]]


class Searcher:
    """Searches one table. Each call has a workspace to itself, so threads may share a searcher."""

    def __init__(self, table: Table, error_tags: Sequence[str]) -> None:
        self.table = table
        self.encode_costs = lru_cache(maxsize=64)(table.encode_costs)
        self._matcher = tag_matcher(error_tags, table.outputs)
        self._search = search_function()
        self._normalise = partial(unicodedata.normalize, table.form)
        self._characters = frozenset(unicodedata.normalize("NFD", "".join(table.inputs)))
        self._idle: list[Scratch] = []

    def run(
        self, task: int, words: Sequence[str], costs: bytes = b""
    ) -> Iterator[tuple[int, Scratch | None]]:
        """Yields a number of words and the workspace with their results, until all are done.

        A word that needs more memory than a search may have comes alone, with None.
        """
        try:
            usual = self._idle.pop()
        except IndexError:
            usual = Scratch(_ROOM, self.table.flag_words)
        for start in range(0, len(words), _BATCH):
            text, bounds = self._encode(task, words[start : start + _BATCH])
            work, done, count = usual, 0, len(bounds) // 8 - 1
            while done < count:
                cells, matcher = self.table.cells, self._matcher
                reached = self._search(
                    task, cells, matcher, costs, work.address, text, bounds, done, count
                )
                if reached > done:
                    yield reached - done, work
                    done = reached
                elif work.room < (_MOST_ROOM_FOR_NEAREST if task == layout.NEAREST else _MOST_ROOM):
                    work = Scratch(4 * work.room, self.table.flag_words)
                else:
                    yield 1, None
                    work, done = usual, done + 1
        self._idle.append(usual)

    def _encode(self, task: int, words: Sequence[str]) -> tuple[bytes, bytes]:
        if max(map(len, words)) > _LONG_WORD:
            words = [word if self._may_match(word) else "\0" for word in words]
        words = list(map(self._normalise, words))
        joined = "".join(words)
        text = joined.encode(_UTF32, "surrogatepass")
        if task == layout.NEAREST:
            text += array("i", map(unicodedata.combining, joined)).tobytes()
        return text, array("q", [0, *accumulate(map(len, words))]).tobytes()

    def _may_match(self, word: str) -> bool:
        """Normalising a long run of marks takes quadratic time, so foreign ones are ruled out."""
        return len(word) <= _LONG_WORD or all(
            self._characters.issuperset(unicodedata.normalize("NFD", character))
            for character in set(word)
        )
