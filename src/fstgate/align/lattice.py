"""Every way to cut two lists of sentences into pairs, and how likely each pair is."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Grid: TypeAlias = NDArray[np.float64]
Shape: TypeAlias = tuple[int, int]
"""How many sentences a pair has on each side."""

NEVER = -1e9
_SKIP = (0, 1)


class AlignedSpans(NamedTuple):
    sources: range
    targets: range
    chance: float


class Band:
    """The cells near a path. Cell (i, j) is the place after i sources and j targets."""

    def __init__(self, centres: NDArray[np.int64], targets: int, reach: int) -> None:
        self.width = min(2 * reach + 1, targets + 1)
        self.starts = np.clip(centres - reach, 0, targets + 1 - self.width)
        self.rows = np.arange(len(centres))[:, None]
        self.columns = self.starts[:, None] + np.arange(self.width)

    def shifted(self, values: Grid, shift: int) -> Grid:
        """A row whose cell k has the value of cell k + shift."""
        found = np.full(self.width, NEVER)
        if abs(shift) < self.width:
            found[max(-shift, 0) : self.width - max(shift, 0)] = values[
                max(shift, 0) : self.width + min(shift, 0)
            ]
        return found


def chances(band: Band, scores: Mapping[Shape, Grid]) -> dict[Shape, Grid]:
    """For a pair of each shape that ends in each cell, its share of all the paths."""
    starts, last = band.starts.tolist(), len(band.starts) - 1
    moves = [shape for shape in scores if shape != _SKIP]
    skips = float(scores[_SKIP].max()) * np.arange(band.width)
    before, after = (np.full((last + 1, band.width), NEVER) for _ in range(2))
    arriving = {shape: np.full_like(before, NEVER) for shape in scores}
    before[0, 0] = after[last, -1] = 0
    for i in range(last + 1):
        for a, b in moves:
            if a <= i:
                came = band.shifted(before[i - a], starts[i] - b - starts[i - a])
                arriving[a, b][i] = came + scores[a, b][i]
                before[i] = np.logaddexp(before[i], arriving[a, b][i])
        before[i] = np.logaddexp.accumulate(before[i] - skips) + skips
    arriving[_SKIP][:, 1:] = before[:, :-1] + scores[_SKIP][:, 1:]
    for i in reversed(range(last + 1)):
        for a, b in moves:
            if i + a <= last:
                ahead = after[i + a] + scores[a, b][i + a]
                went = band.shifted(ahead, starts[i] + b - starts[i + a])
                after[i] = np.logaddexp(after[i], went)
        after[i] = np.logaddexp.accumulate((after[i] + skips)[::-1])[::-1] - skips
    total = before[last, -1]
    return {shape: np.exp(np.minimum(own + after - total, 0)) for shape, own in arriving.items()}


def best_path(band: Band, found: Mapping[Shape, Grid]) -> list[AlignedSpans]:
    """Followed back from the end, by the likeliest pair each time."""
    i, j, path = len(band.starts) - 1, int(band.columns[-1, -1]), []
    while i or j:
        k = min(max(j - int(band.starts[i]), 0), band.width - 1)
        possible = [(a, b) for a, b in found if a <= i and b <= j]
        a, b = max(possible, key=lambda shape: found[shape][i, k])
        path.append(AlignedSpans(range(i - a, i), range(j - b, j), float(found[a, b][i, k])))
        i, j = i - a, j - b
    return path[::-1]
