"""Entries of several words, such as `sin embargo`, whose parts do not all pass alone."""

from collections.abc import Collection, Iterator, Sequence
from itertools import compress, count

from fstgate.gate.judge import Judge, merge
from fstgate.gate.verdict import Word
from fstgate.gate.vouched import Vouched
from fstgate.language.morphology import Morphology
from fstgate.language.orthography import nfc

LONGEST_PHRASE = 6

Line = tuple[list[str], list[Word], list[str]]
"""Tokens as written, their verdicts, and the spacing around them."""
Run = tuple[int, int, int, str]
"""The number of a line, where some of its tokens start and end, and their text."""


class Phrases:
    """Lives as long as its judge. Runs of words grow together, so that lookups come in batches."""

    def __init__(self, morphology: Morphology, vouched: Vouched, judge: Judge) -> None:
        self._morphology, self._vouched, self._judge = morphology, vouched, judge
        self.openers: set[str] = set()
        self.listed: set[str] = set()
        """The openers of people's own entries."""
        self._begins: dict[str, bool] = {}

    def learn(self, tokens: Collection[str]) -> None:
        """Notes which of some newly judged tokens may be the first word of an entry."""
        if not (self._vouched.phrase_starts or self._morphology.analyzer.multiword):
            return
        forms = {
            token: form for token in sorted(tokens) if (form := self._judge.verdicts[token].form)
        }
        if starts := self._vouched.phrase_starts:
            key = self._morphology.pack.orthography.key
            self.listed |= {token for token, form in forms.items() if key(form) in starts}
        opens = self._morphology.begins_phrase([f"{form} " for form in forms.values()])
        self.openers.update(compress(forms, opens), self.listed)

    def merge(self, lines: Sequence[Line]) -> None:
        """Makes one word of each entry that holds a rejected one: the leftmost, and the longest."""
        rejected = self._judge.rejected
        runs = [
            (number, start, end, text)
            for number, start, end, text in self._runs(lines)
            if not rejected.isdisjoint(lines[number][0][start:end])
        ]
        self._judge.learn(run[3] for run in runs)
        kept, reached = [], (0, 0)
        for number, start, end, text in sorted(runs, key=lambda run: (*run[:2], -run[2])):
            if (number, start) >= reached and text not in rejected:
                kept.append((number, start, end, text))
                reached = number, end
        for number, start, end, text in reversed(kept):
            _, words, spacing = lines[number]
            merge(words, spacing, start, end, self._judge(text))

    def begin_entries(self, texts: Sequence[str]) -> list[bool]:
        standard = self._morphology.pack.standard
        return self._morphology.begins_phrase([standard(nfc(text)) for text in texts])

    def _runs(self, lines: Sequence[Line]) -> Iterator[Run]:
        """Those near a rejected word that are an entry, or the beginning of one."""
        runs = [
            (number, start, start + 1, tokens[start])
            for number, (tokens, _, spacing) in enumerate(lines)
            if not self.openers.isdisjoint(tokens)
            for start in self._starts(tokens, spacing)
        ]
        begins, listed = self._begins, self.listed
        for _ in range(LONGEST_PHRASE - 1):
            runs = [
                (number, start, end + 1, f"{text} {tokens[end]}")
                for number, start, end, text in runs
                if end < len(tokens := lines[number][0]) and lines[number][2][end] == " "
            ]
            if not runs:
                return
            new = list({run[3] for run in runs}.difference(begins))
            begins.update(zip(new, self.begin_entries(new), strict=True))
            runs = [run for run in runs if begins[run[3]] or lines[run[0]][0][run[1]] in listed]
            yield from runs

    def _starts(self, tokens: list[str], spacing: list[str]) -> Iterator[int]:
        done, openers = -1, self.openers
        for place in compress(count(), map(self._judge.rejected.__contains__, tokens)):
            for start in range(place, max(place - LONGEST_PHRASE, done), -1):
                if tokens[start] in openers:
                    yield start
                if spacing[start] != " ":
                    break
            done = place
