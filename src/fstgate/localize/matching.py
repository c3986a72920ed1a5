"""Which lines of a translated document belong to which block of its source.

A document has no keys. Its record lists the blocks in order, each with the hashes of its lines in
the target. One diff finds what people did to the target, and another what changed in the source.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fstgate.formats.prose import Block, lines
from fstgate.formats.registry import read_prose
from fstgate.localize.diff import differences
from fstgate.localize.record import (
    CHECKED,
    DERIVED,
    HELD,
    NOTHING,
    OURS,
    OUTDATED,
    PERSON,
    Row,
    digest,
)


class Line(NamedTuple):
    place: int
    text: str
    gap: str
    """The line end and blank lines after it."""


@dataclass(slots=True)
class Part:
    """What the target has for one block."""

    owner: str
    source: str
    """The block's hash, or NOTHING for lines that a person added."""
    lines: list[Line] = field(default_factory=list)

    @property
    def text(self) -> str:
        if not self.lines:
            return ""
        return "".join(line.text + line.gap for line in self.lines[:-1]) + self.lines[-1].text

    @property
    def is_ours(self) -> bool:
        return self.owner in DERIVED


Pair = tuple[int | None, Part | None]
"""A block's place in the source and its part in the target, of which one may be missing."""


class Matcher:
    def __init__(self, blocks: Sequence[Block], hashes: list[str], path: Path, target: str) -> None:
        self._blocks, self._hashes, self._path, self._target = blocks, hashes, path, target
        self.lines = filled_lines(target)

    def pairs(self, rows: Sequence[Row] | None) -> list[Pair] | None:
        """In the new order. None for a target that has neither a record nor the source's shape."""
        parts = [] if not self.lines else self._adopted() if rows is None else self._parts(rows)
        return None if parts is None else list(self._ordered(parts, self._places(parts)))

    def _parts(self, rows: Sequence[Row]) -> list[Part]:
        """The target's lines, shared out among the blocks of the record."""
        parts = [Part(row.owner, row.source) for row in rows]
        known = [
            (at, own)
            for at, row in enumerate(rows)
            if row.text != NOTHING
            for own in row.text.split(",")
        ]
        added: dict[int, list[Line]] = defaultdict(list)
        edited: set[int] = set()
        for same, old, new in differences([own for _, own in known], line_hashes(self.lines)):
            owners, found = [known[at][0] for at in old], self.lines[new.start : new.stop]
            before = known[old.start - 1][0] if old.start else -1
            if not old and (old.start == len(known) or known[old.start][0] != before):
                added[before] += found
                continue
            owners = owners or [before]
            edited.update(() if same else owners)
            for at, share in _shares(owners, found):
                parts[at].lines += share
        for at in edited:
            # Once a person has been told of a change, their next edit answers it.
            parts[at].owner = CHECKED if parts[at].owner in (OUTDATED, CHECKED) else PERSON
        stale = set(self._stale(parts, edited))
        merged = []
        for at in range(-1, len(parts)):
            if at >= 0 and at not in stale:
                merged.append(parts[at])
            if at in added:
                merged.append(Part(PERSON, NOTHING, added[at]))
        return merged

    def _stale(self, parts: Sequence[Part], edited: set[int]) -> Iterator[int]:
        """After a merge a block may have two rows, and the one that fits the target is right."""
        surplus = Counter(part.source for part in parts) - Counter(self._hashes)
        present = {part.source for part in parts if part.lines}
        for at in sorted(edited):
            source = parts[at].source
            if not parts[at].lines and source in present and surplus[source]:
                surplus[source] -= 1
                yield at

    def _adopted(self) -> list[Part] | None:
        """A target with no record is a person's, but for what is still the source's own text."""
        shape = [len(block.passages) for block, _, _ in self._target_blocks]
        if shape != [len(block.passages) for block in self._blocks]:
            return None
        parts = []
        for (block, text, own), source in zip(self._target_blocks, self._hashes, strict=True):
            owner = PERSON if digest(text) != source else HELD if block.passages else OURS
            parts.append(Part(owner, source, own))
        return parts

    def _places(self, parts: Sequence[Part]) -> dict[int, int]:
        """For each block that has one, the index of its part."""
        tracked = [at for at, part in enumerate(parts) if part.source != NOTHING]
        found: dict[int, int] = {}
        changed = []
        spare: dict[str, list[int]] = defaultdict(list)
        for same, old, new in differences([parts[at].source for at in tracked], self._hashes):
            own = tracked[old.start : old.stop]
            if same:
                found.update(zip(new, own, strict=True))
                continue
            changed.append((own, new))
            for at in own:
                spare[parts[at].source].append(at)
        for place, source in enumerate(self._hashes):  # Blocks that have moved.
            if place not in found and spare.get(source):
                found[place] = spare[source].pop(0)
        used = set(found.values())
        for own, new in changed:
            free = [place for place in new if place not in found]
            found.update(self._changed(free, {at: parts[at] for at in own if at not in used}))
        return found

    def _changed(self, places: list[int], parts: dict[int, Part]) -> Iterator[tuple[int, int]]:
        """Which new block takes the place of which old one. Prose never stands in for code."""
        for prose in (True, False) if places else ():
            new = [place for place in places if bool(self._blocks[place].passages) == prose]
            old = [at for at, part in parts.items() if self._is_prose(part) == prose]
            # If paragraphs came or went too, a person's text may belong to any of them.
            sure = len(new) == len(old) or not prose
            pairs = zip(new, old, strict=False)
            yield from ((place, at) for place, at in pairs if sure or parts[at].is_ours)

    def _ordered(self, parts: Sequence[Part], found: dict[int, int]) -> Iterator[Pair]:
        """A part that has no block stays behind the part that it followed."""
        used, anchor = set(found.values()), -1
        loose: dict[int, list[Part]] = defaultdict(list)
        for at, part in enumerate(parts):
            if at in used:
                anchor = at
            else:
                loose[anchor].append(part)
        yield from ((None, part) for part in loose[-1])
        for place in range(len(self._blocks)):
            if place in found:
                yield place, parts[found[place]]
                yield from ((None, part) for part in loose.get(found[place], ()))
            else:
                yield place, None

    def _is_prose(self, part: Part) -> bool:
        if part.is_ours:
            return part.owner == HELD or digest(part.text) != part.source
        return not part.lines or any(line.place in self._prose_lines for line in part.lines)

    @cached_property
    def _target_blocks(self) -> list[tuple[Block, str, list[Line]]]:
        """The blocks of the target itself, each with its text and lines."""
        found, rest = [], iter(self.lines)
        for block in read_prose(self._path, self._target).blocks():
            text = self._target[block.start : block.end]
            found.append((block, text, list(islice(rest, len(filled_lines(text))))))
        return found

    @cached_property
    def _prose_lines(self) -> set[int]:
        blocks = self._target_blocks
        return {line.place for block, _, own in blocks if block.passages for line in own}


def filled_lines(text: str) -> list[Line]:
    found = [(start, line) for start, line in lines(text) if line.strip()]
    ends = [*(start for start, _ in found[1:]), len(text)]
    return [
        Line(place, line, text[start + len(line) : end])
        for place, ((start, line), end) in enumerate(zip(found, ends, strict=False))
    ]


def line_hashes(found: Sequence[Line]) -> list[str]:
    return [digest(line.text.strip()) for line in found]


def _shares(owners: Sequence[int], found: Sequence[Line]) -> Iterator[tuple[int, list[Line]]]:
    """Lines for the blocks that had these places: one for one, or else a paragraph for each."""
    groups = [[line] for line in found]
    if len(owners) != len(found):
        owners = list(dict.fromkeys(owners))
        paragraphs: list[list[Line]] = [[]]
        for line in found:
            paragraphs[-1].append(line)
            if line.gap.count("\n") > 1:
                paragraphs.append([])
        paragraphs = [paragraph for paragraph in paragraphs if paragraph]
        groups = paragraphs if len(paragraphs) >= len(owners) else groups
    for place, group in enumerate(groups):
        yield owners[min(place, len(owners) - 1)], group
