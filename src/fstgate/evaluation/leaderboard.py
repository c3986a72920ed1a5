"""Ranks the run cards in a folder by chrF++, one table for each corpus."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from fstgate.errors import InputError
from fstgate.evaluation.card import Card, CorpusRecord, read_card
from fstgate.evaluation.comparison import paired_text
from fstgate.evaluation.metrics import Metric, chrf
from fstgate.evaluation.resampling import Interval, difference_interval
from fstgate.files.marks import SIDECAR_SUFFIX


class Behind(NamedTuple):
    """A run's chrF++ less the best run's, with both resampled on the same entries."""

    difference: float
    interval: Interval


@dataclass(frozen=True)
class Ranked:
    rank: int | None
    """Equal scores share a rank. A run that was stopped has none."""
    file: str
    card: Card
    report: Path | None = None
    behind: Behind | None = None
    """None for the best run, and for one that has no rank or other entries."""


class _Contender(NamedTuple):
    standing: Ranked
    chrf: Metric
    entries: int
    """A hash of their texts."""


@dataclass(frozen=True)
class Board:
    corpus: CorpusRecord
    standings: list[Ranked]

    @property
    def notes(self) -> list[str]:
        analyzers = {one.card.analyzer_hashes for one in self.standings if one.card.analyzer}
        if len(analyzers) > 1:
            return [
                "These runs used different analyzers, so their acceptance rates do not compare."
            ]
        return []


def read_boards(folder: Path) -> tuple[list[Board], list[str]]:
    """The boards, and why each other JSON file was passed over."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the folder that holds the run cards.")
    by_corpus: dict[str, list[_Contender]] = defaultdict(list)
    skipped = []
    for path in sorted(folder.rglob("*.[jJ][sS][oO][nN]")):
        if path.is_file() and not path.name.endswith(SIDECAR_SUFFIX):
            try:
                card = read_card(path)
            except InputError as error:
                skipped.append(str(error))
            else:
                by_corpus[card.corpus.sha256].append(_run(folder, path, card))
    boards = [Board(runs[0].standing.card.corpus, _ranked(runs)) for runs in by_corpus.values()]
    return sorted(boards, key=lambda board: -len(board.standings)), skipped


def path_from(folder: Path, path: Path) -> str | None:
    """None where no relative path leads there, as to another drive."""
    with suppress(ValueError):
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    return None


def _run(folder: Path, path: Path, card: Card) -> _Contender:
    """Without its entries, as hundreds of cards must fit in memory."""
    entries = sorted(card.entries, key=paired_text)
    metric = chrf([one.predicted for one in entries], [one.reference for one in entries])
    pages = [*([path.parent / card.report] if card.report else []), path.with_suffix(".html")]
    report = next(filter(os.path.isfile, pages), None)
    standing = Ranked(None, path.relative_to(folder).as_posix(), replace(card, entries=[]), report)
    return _Contender(standing, metric, hash(tuple(map(paired_text, entries))))


def _ranked(runs: list[_Contender]) -> list[Ranked]:
    runs = sorted(runs, key=lambda run: -run.standing.card.scores.chrf_plus_plus)
    whole = [run for run in runs if not run.standing.card.run.stopped]
    scores = [run.standing.card.scores.chrf_plus_plus for run in whole]
    ranked = [
        replace(run.standing, rank=scores.index(score) + 1, behind=_behind(run, whole[0]))
        for run, score in zip(whole, scores, strict=True)
    ]
    return ranked + [run.standing for run in runs if run.standing.card.run.stopped]


def _behind(run: _Contender, best: _Contender) -> Behind | None:
    if run is best or run.entries != best.entries:
        return None
    gap = round(run.chrf.score - best.chrf.score, best.chrf.digits)
    return Behind(gap, difference_interval(best.chrf, run.chrf))
