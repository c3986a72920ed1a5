"""What each way of gating does to a frontier model's recorded drafts and retries."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

from sacrebleu import CHRF

from benchmarks.timing import shared
from fstgate import Translator
from tests.standin import StandIn, replay

_METHODS = {
    "ungated": ["--baseline", "ungated"],
    "blind retry": ["--baseline", "blind-retry"],
    "fstgate": [],
    "fstgate with the gap list off": ["--no-gaps"],
}


def run() -> Iterator[str]:
    yield from _textbook()
    yield from _open_texts()


def _open_texts() -> Iterator[str]:
    path = shared("data/crk/open-pairs.jsonl")
    rows = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    score = partial(CHRF(word_order=2).corpus_score, references=[[r["reference"] for r in rows]])
    yield f"open texts, first draft: chrF++ {score([row['draft'] for row in rows]).score:.2f}"
    yield f"open texts, every retry: chrF++ {score([row['retry'] for row in rows]).score:.2f}"
    for gaps in (True, False):
        with (
            tempfile.TemporaryDirectory() as folder,
            chdir(folder),
            StandIn(replay(path, "retry")) as server,
            Translator(
                analyzer=shared("data/crk/crk-strict-analyzer.hfstol"),
                generator=shared("data/crk/crk-normative-generator.hfstol"),
                model="m",
                base_url=server.url,
                cache=False,
                gaps=gaps,
            ) as translator,
        ):
            texts = [result.text for result in translator.translate(r["source"] for r in rows)]
        name = "fstgate" if gaps else "fstgate with the gap list off"
        yield f"open texts, {name}: chrF++ {score(texts).score:.2f}"


def _textbook() -> Iterator[str]:
    answers = replay(shared("data/crk/drafts.jsonl"), "blind_retry")
    command = [sys.executable, "-m", "fstgate", "eval", str(shared("data/crk/edtekla-dev-v1.json"))]
    command += [f"--analyzer={shared('data/crk/crk-strict-analyzer.hfstol')}"]
    command += [f"--generator={shared('data/crk/crk-normative-generator.hfstol')}"]
    with tempfile.TemporaryDirectory() as folder, StandIn(answers) as server:
        for number, (name, options) in enumerate(_METHODS.items()):
            card = Path(folder, f"{number}.json")
            model = ["--model", "m", "--base-url", server.url, "--no-cache", "-o", str(card)]
            subprocess.run([*command, *model, *options], capture_output=True, check=True)
            found = json.loads(card.read_bytes())
            scores, gate = found["scores"], found["gate"]
            yield (
                f"{name}: chrF++ {scores['chrf_plus_plus']}, {scores['fst_acceptance_rate']:.1%} "
                f"of words accepted, {gate['helped']} entries helped and {gate['harmed']} harmed"
            )
