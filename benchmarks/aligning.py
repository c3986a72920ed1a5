"""How many of the pairs that `align` is sure of are right, and how many it finds.

The aligner's constants were chosen on open-pairs.jsonl and on Django's Finnish, Turkish, Basque and
Korean. None of those is measured here.
"""

import json
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import polib

from benchmarks.timing import module, shared
from fstgate.align.aligner import SURE, Sentence, align

Pairs = Sequence[tuple[str, str]]


def catalogue(code: str) -> Pairs:
    """Django's messages of four words or more, as people translated them."""
    found = {}
    folder = Path(str(module("django").__file__)).parent
    for path in sorted(folder.glob(f"**/locale/{code}/LC_MESSAGES/*.po")):
        for entry in polib.pofile(str(path)).translated_entries():
            if len(entry.msgid.split()) > 3 and entry.msgstr not in ("", entry.msgid):
                found[entry.msgid] = entry.msgstr
    return list(found.items())


def damaged(pairs: Pairs, seed: int, share: float = 0.1) -> tuple[list[str], list[str], Pairs]:
    """Both texts and their true pairs, with a share of the sentences merged, split or missing."""
    chance, rest = random.Random(seed), list(reversed(pairs))
    sides: tuple[list[str], list[str]] = [], []
    truth = []
    while rest:
        pair, side = rest.pop(), chance.randrange(2)
        kind = chance.choice(("merged", "split", "missing")) if chance.random() < share else ""
        own, words = [[pair[0]], [pair[1]]], pair[side].split()
        if kind == "merged" and rest:
            own = [[first, second] for first, second in zip(pair, rest.pop(), strict=True)]
            own[side] = [" ".join(own[side])]
        elif kind == "split" and len(words) > 1:
            own[side] = [" ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])]
        elif kind == "missing":
            own[side] = []
        for text, lines in zip(sides, own, strict=True):
            text += lines
        truth += [(" ".join(own[0]), " ".join(own[1]))] * all(own)
    return *sides, truth


def measured(pairs: Pairs, seeds: range) -> tuple[float, float, float]:
    """Precision, recall, and CPU seconds for one text."""
    right = sure = wanted = 0
    start = time.process_time()
    for seed in seeds:
        sources, targets, truth = damaged(pairs, seed)
        found = [
            (" ".join(sources[i] for i in one.sources), " ".join(targets[j] for j in one.targets))
            for one in align([*map(Sentence, sources)], [*map(Sentence, targets)])
            if one.chance >= SURE and one.sources and one.targets
        ]
        right += sum(pair in truth for pair in found)
        sure, wanted = sure + len(found), wanted + len(truth)
    return right / max(sure, 1), right / wanted, (time.process_time() - start) / len(seeds)


def run() -> Iterator[str]:
    entries = json.loads(shared("data/crk/edtekla-dev-v1.json").read_text("utf-8"))["entries"]
    textbook = [(entry["source"], entry["reference"]) for entry in entries]
    texts = {"Cree textbook": textbook, "Cree textbook, first 60": textbook[:60]}
    texts |= {f"Django, {code}": list(catalogue(code)) for code in ("es", "hu", "ta")}
    for name, pairs in texts.items():
        precision, recall, seconds = measured(pairs, range(10))
        yield (
            f"{name}, {len(pairs)} pairs: {precision:.1%} of the sure pairs are right, "
            f"{recall:.1%} are found, in {seconds:.2f} s"
        )
