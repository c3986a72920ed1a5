"""Confidence intervals, and the test of whether two runs differ. Both are seeded."""

import random
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from fstgate.evaluation.metrics import Matrix, Metric

SEED = 12345
RESAMPLES = 1000
SHUFFLES = 2000
# The places among the sorted resamples that bound a 95% interval.
_LOW, _HIGH = 25, 974
_ROUNDING = 1e-9

Interval = tuple[float, float]


def resamples(size: int, seed: int = SEED) -> Iterator[NDArray[np.uint32]]:
    """The very draws of `Random(seed).randint(0, size - 1)`, made in bulk.

    mt-eval-harness draws that way, so the two tools give the same intervals.
    """
    source, spare = random.Random(seed), np.empty(0, np.uint32)
    for _ in range(RESAMPLES):
        while len(spare) < size:
            words = np.frombuffer(source.randbytes(4 * max(size, 4096)), "<u4")
            draws = words >> (32 - size.bit_length())
            spare = np.concatenate([spare, draws[draws < size]])
        yield spare[:size]
        spare = spare[size:]


def intervals(metrics: Mapping[str, Metric], seed: int = SEED) -> dict[str, Interval]:
    resampled = _resampled(list(metrics.values()), seed)
    return {name: _bounds(values) for name, values in zip(metrics, resampled, strict=True)}


def difference_interval(first: Metric, second: Metric) -> Interval:
    """Of second less first, with both resampled on the same entries."""
    before, after = _resampled([first, second], SEED)
    return _bounds([b - a for a, b in zip(before, after, strict=True)])


def p_value(first: Metric, second: Metric) -> float:
    """Two-sided: how often swapping the runs' entries at random leaves as wide a gap."""
    change = second.rows - first.rows
    change = change[change.any(axis=1)]
    coins = np.random.default_rng(SEED)
    moved = np.array([coins.integers(2, size=len(change)) @ change for _ in range(SHUFFLES)])
    left, right = first.rows.sum(axis=0), second.rows.sum(axis=0)
    seen = abs(second.formula(right.tolist()) - first.formula(left.tolist()))
    gaps = np.abs(np.subtract(first.of_sums(left + moved), second.of_sums(right - moved)))
    return (int((gaps >= seen - _ROUNDING).sum()) + 1) / (SHUFFLES + 1)


def _resampled(metrics: Sequence[Metric], seed: int) -> list[list[float]]:
    rows = np.hstack([metric.rows for metric in metrics])
    size = len(rows)
    # einsum, as the threads of a matrix product cost more than they save on so thin a matrix.
    sums: Matrix = np.array(
        [
            np.einsum("i,ij->j", np.bincount(draws, minlength=size).astype(np.float64), rows)
            for draws in resamples(size, seed)
        ]
    )
    edges = np.cumsum([metric.rows.shape[1] for metric in metrics])[:-1]
    parts = np.split(sums, edges, axis=1)
    return [metric.of_sums(part) for metric, part in zip(metrics, parts, strict=True)]


def _bounds(values: Sequence[float]) -> Interval:
    ordered = sorted(values)
    return round(ordered[_LOW], 4), round(ordered[_HIGH], 4)
