"""Right words that ALTLab's pinned analyzer lacks: the lemmas that only its 2026 lexicon has."""

import gzip
import zlib
from collections import defaultdict
from pathlib import Path

from fstgate import Translator

_LONGEST = 60


def newer_lemmas(pinned: Path, newer: Path) -> list[str]:
    old, new = Translator(analyzer=pinned, gaps=False), Translator(analyzer=newer, gaps=False)
    with old, new:
        lemmas = sorted(one for one in _lemmas(newer) if one.replace("-", "").isalpha())
        verdicts = (one.project.gate.morphology.accepted_forms(lemmas) for one in (old, new))
        found = [word for word, was, now in zip(lemmas, *verdicts, strict=True) if now and not was]
    return sorted({word.replace("ý", "y") for word in found})


def held_out(lemmas: list[str]) -> list[str]:
    """The half that no rule was tuned on."""
    return [word for word in lemmas if zlib.crc32(word.encode()) % 2]


def _lemmas(path: Path) -> set[str]:
    """What the readings of a foma file have before their first tag."""
    text = gzip.decompress(path.read_bytes()).decode()
    sigma, _, states = text.partition("##sigma##\n")[2].partition("##states##\n")
    symbols = {int(n): name for n, _, name in (line.partition(" ") for line in sigma.splitlines())}
    arcs, state = defaultdict(list), 0
    for line in states.partition("-1 -1 -1 -1 -1")[0].splitlines():
        # A line of four or five numbers begins a state, and ends with whether that is final.
        numbers = list(map(int, line.split()))
        if len(numbers) > 3:
            state, *numbers, _ = numbers
        if numbers[-1] >= 0:
            symbol = symbols[numbers[0]]
            arcs[state].append(("" if symbol.startswith("@") else symbol, numbers[-1]))
    found, seen, stack = set(), set(), [(0, "")]
    while stack:
        state, start = stack.pop()
        for symbol, target in arcs[state]:
            if symbol.startswith("+"):
                found.add(start)
            elif len(symbol) < 2 and (step := (target, start + symbol)) not in seen:
                seen.add(step)
                stack += [step] * (len(start) < _LONGEST)
    return found
