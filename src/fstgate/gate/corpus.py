"""Many lines as arrays of numbers, and which of them the gate must read in context.

A piece is what stands between two spaces. Each distinct piece is cut and judged once.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, repeat

import numpy as np
from numpy.typing import NDArray

from fstgate.gate.gate import Gate, Pass
from fstgate.gate.phrases import LONGEST_PHRASE, Phrases

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def numbered(values: Iterable[str]) -> tuple[Numbers, list[str]]:
    """A number for each value, and the value of each number."""
    known: defaultdict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(known.__getitem__, values), np.int64), list(known)


def flags(values: Iterable[object]) -> Flags:
    return np.fromiter(map(bool, values), np.bool_)


class NumberedLines:
    """`pieces`, `tokens` and `words` go by a piece's number; `ids`, `lines` and `runs` by place."""

    def __init__(self, gate: Gate, texts: Sequence[str]) -> None:
        self.gate = gate
        ids, self.pieces = numbered(chain.from_iterable(map(str.split, texts, repeat(" "))))
        sizes = np.fromiter(map(str.count, texts, repeat(" ")), np.int64) + 1
        lines = np.repeat(np.arange(len(texts)), sizes)
        parts = gate.tokenizer.split_pieces(self.pieces)
        self.tokens = [own[1] if len(own) > 1 else "" for own in parts]
        checker = Pass(gate, repair=False)
        self.words = checker.alone(self.tokens)

        touched = checker.may_revise(self.tokens, parts) | gate.tokenizer.may_span(self.pieces)
        touched.update(number for number, own in enumerate(parts) if len(own) > 3)
        self.needs_context: Flags = np.zeros(len(texts), np.bool_)
        """For each line, False only if its words are the `words` of its pieces."""
        self.needs_context[lines[self._among(touched)[ids]]] = True

        opens = flags(own[0] or len(own) == 1 for own in parts)[ids]
        opens[1:] |= flags(own[-1] for own in parts)[ids[:-1]]
        kept = flags(self.tokens)[ids] & ~self.needs_context[lines]
        self.ids: Numbers = ids[kept]
        self.lines: Numbers = lines[kept]
        self.runs: Numbers = (np.cumsum(opens) + lines)[kept]
        """Equal for words of one line that have only single spaces between them."""
        self.rejected: Flags = flags(word.status == "rejected" for word in self.words)[self.ids]
        for places in self._in_phrases(checker.phrases):
            self.needs_context[self.lines[places]] = True

    def pairs(self, left: Numbers, right: Numbers) -> tuple[Numbers, list[tuple[int, int]]]:
        """As `numbered`, for pairs whose second is the number of a piece."""
        size = len(self.pieces)
        distinct, numbers = np.unique(left * size + right, return_inverse=True)
        return numbers, [divmod(pair, size) for pair in distinct.tolist()]

    def reaching(self, places: Numbers, step: int, within: Numbers) -> Flags:
        """For each place, whether the word `step` further on is in the same line or run."""
        others = places + step
        same: Flags = within[others.clip(0, len(within) - 1)] == within[places]
        return same & (others >= 0) & (others < len(within))

    def _among(self, numbers: Iterable[int]) -> Flags:
        found = np.zeros(len(self.pieces), np.bool_)
        found[list(numbers)] = True
        return found

    def _in_phrases(self, phrases: Phrases) -> Iterator[Numbers]:
        """The starts of those runs with a rejected word that may be an entry."""
        starts = np.flatnonzero(flags(map(phrases.openers.__contains__, self.tokens))[self.ids])
        before = np.concatenate(([0], np.cumsum(self.rejected)))
        starts = starts[before[(starts + LONGEST_PHRASE).clip(max=len(self.ids))] > before[starts]]
        yield starts[flags(map(phrases.listed.__contains__, self.tokens))[self.ids[starts]]]
        numbers, texts = self.ids[starts], self.tokens
        for step in range(1, LONGEST_PHRASE):
            goes_on = self.reaching(starts, step, self.runs)
            starts = starts[goes_on]
            numbers, pairs = self.pairs(numbers[goes_on], self.ids[starts + step])
            texts = [f"{texts[text]} {self.tokens[token]}" for text, token in pairs]
            begins = flags(phrases.begin_entries(texts))[numbers]
            starts, numbers = starts[begins], numbers[begins]
            yield starts[before[starts + step + 1] > before[starts]]
