"""How long it takes to find the terms of a large file, and to say what to answer first."""

import json
import random
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.speaker import django
from benchmarks.timing import Result, best_times, shared

_STRINGS = 10_000


def run() -> Iterator[Result]:
    sources, chance = list(django("es", "conf", "contrib/admin", "contrib/auth")), random.Random(1)
    strings = {
        f"k{number}": " ".join(
            [*chance.choice(sources).split()[:8], *chance.choice(sources).split()[-4:], str(number)]
        )
        for number in range(_STRINGS)
    }
    Path("en.json").write_text(json.dumps(strings), encoding="utf-8")
    analyzer = f"--analyzer={shared('data/crk/crk-strict-analyzer.hfstol')}"
    for command in (["terms"], ["review", "next"]):
        whole = [sys.executable, "-m", "fstgate", *command, "en.json", analyzer]
        (seconds,) = best_times(
            partial(subprocess.run, whole, capture_output=True, check=True), rounds=2
        )
        yield Result(f"`{' '.join(command)}` on {_STRINGS:,} strings", seconds)
