"""Repair and suggestions on real typos and on right words, and the start-up of the command."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial

from benchmarks.timing import Result, best_times, shared
from fstgate import Translator
from tests import gaps


def run() -> Iterator[Result | str]:
    analyzer = shared("data/crk/crk-strict-analyzer.hfstol")
    translator = Translator(
        analyzer=analyzer, generator=shared("data/crk/crk-normative-generator.hfstol")
    )
    lines = shared("data/crk/typos.tsv").read_text(encoding="utf-8").splitlines()
    typos, meant = zip(*(line.split("\t") for line in lines), strict=True)

    fixed = [checked.text for checked in translator.check_each(typos, fix=True, suggest=False)]
    repairs = [
        new == right for old, new, right in zip(typos, fixed, meant, strict=True) if new != old
    ]
    yield f"typos repaired: {len(repairs) / len(typos):.1%}, wrongly: {repairs.count(False)}"
    lemmas = gaps.newer_lemmas(analyzer, shared("data/crk/crk-2026-analyzer.foma"))
    unseen = gaps.held_out(lemmas)
    for half, words in {"tuning": sorted(set(lemmas) - set(unseen)), "held-out": unseen}.items():
        after = translator.check_each(words, fix=True, suggest=False)
        changed = sum(checked.text != word for checked, word in zip(after, words, strict=True))
        yield f"right words changed, {half} half: {changed} of {len(words):,}"
    offered = [checked.words[0].suggestions for checked in translator.check_each(typos)]
    hits = sum(right in near for right, near in zip(meant, offered, strict=True))
    yield f"right word among five suggestions: {hits / len(typos):.2%}"
    (seconds,) = best_times(lambda: list(translator.check_each(typos)))
    yield Result("check typos, with suggestions", seconds, count=len(typos), unit="word")

    for task, arguments in {
        "--help": ["--help"],
        "check one misspelt word": ["check", "--analyzer", str(analyzer), "pekiwew"],
    }.items():
        command = [sys.executable, "-m", "fstgate", *arguments]
        job = partial(subprocess.run, command, capture_output=True, check=False)
        (seconds,) = best_times(job, clock=time.perf_counter)
        yield Result(f"{task}, whole process", seconds)
