"""The adapters, alone and under the real harness. Nothing is ever published."""

import asyncio
import json
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from fstgate import SetupError
from fstgate.evaluation.card import write_card
from fstgate.evaluation.run import evaluate
from fstgate.harness.local import LocalMethod
from fstgate.harness.remote import ServerMethod
from tests.command import fstgate
from tests.evaluation.samples import DRAFTS, PAIRS, SCRIPT, answer, corpus, memory
from tests.server.running import serving
from tests.standin import FAULTS, StandIn, always

ENTRIES = [
    {"id": place, "source": source, "reference": reference}
    for place, (source, reference) in enumerate(PAIRS.items())
]
BEST = [DRAFTS[0], "iskwêw nipâw.", *DRAFTS[2:]]

# In its own process, as the harness reads its home folder when it is imported.
EXECUTE_RUN = """
import asyncio, sys
from mt_eval_harness.config import RunConfig
from mt_eval_harness.runner import execute_run
from fstgate.harness.local import LocalMethod

config = RunConfig(
    corpus_path="corpus.json", method_path="plugin/python", output_dir="out", json_mode=True
)
asyncio.run(execute_run(config, method=LocalMethod(config="plugin/python/fstgate.toml")))
"""
MT_EVAL = [str(Path(sys.executable).with_name("mt-eval"))]
RUN = [*MT_EVAL, "run", "--corpus", "corpus.json", "--method", "plugin/python", "-o", "out"]


def translate(method, entries=ENTRIES, **config):
    return asyncio.run(method.translate(entries, SimpleNamespace(**config)))


def report_of(command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stderr.decode()
    (path,) = Path("out").glob("*_report.json")
    return json.loads(path.read_bytes())


def all_but_the_last(item):
    return None if item["source"] == ENTRIES[-1]["source"] else SCRIPT[item["source"]]


@pytest.mark.parametrize("command", [RUN, [sys.executable, "-c", EXECUTE_RUN]], ids=["cli", "api"])
def test_the_harness_gives_the_exported_plugin_our_scores(harness, altlab, command):
    with StandIn(all_but_the_last) as server:
        options = {"model": "m", "base_url": server.url, "memory": memory(), "cache": False}
        card = evaluate(corpus(), **altlab | options).card
        write_card(Path("card.json"), card)
        assert fstgate("export", card="card.json", output="plugin").returncode == 0
        report = report_of(command)
    overall = report["overall"]
    assert [entry["predicted"] for entry in report["entries"]] == [*BEST[:-1], ""]
    assert overall["corpus_chrf"] == card.scores.chrf_plus_plus < 90
    assert overall["exact_match_rate"] == card.scores.exact_match_rate
    assert overall["sacrebleu_signatures"]["chrf"] == card.signatures["chrf_plus_plus"]
    interval = overall["confidence_intervals"]["corpus_chrf"]
    assert (interval["ci_lower"], interval["ci_upper"]) == card.intervals["chrf_plus_plus"]


def test_the_harness_scores_a_running_server_blind(harness, altlab, monkeypatch):
    monkeypatch.setenv("FSTGATE_TOKEN", "a-token-for-this-test")
    with StandIn(answer, delay=0.3) as server:
        options = altlab | {"model": "m", "base_url": server.url, "memory": memory()}
        # So short a deadline that keys have to be asked for again.
        with serving(deadline=0.05, **options) as running:
            url = running.url
            card = evaluate(corpus(), cache=False, **options).card
            write_card(Path("card.json"), card)
            fstgate("export", "--use-server", card="card.json", output="plugin", endpoint=url)
            report = report_of(RUN)
            with pytest.raises(SetupError, match="401"):
                translate(ServerMethod(url, token="another"))
    assert [entry["predicted"] for entry in report["entries"]] == BEST
    assert report["overall"]["corpus_chrf"] == card.scores.chrf_plus_plus
    with pytest.raises(SetupError, match="does not answer"):
        translate(ServerMethod(url))


def test_the_server_adapter_counts_tokens_spent_after_a_deadline(altlab):
    with StandIn(answer, delay=0.3) as model:
        options = altlab | {"model": "m", "base_url": model.url}
        with serving(deadline=0.05, **options) as running:
            served = translate(ServerMethod(running.url))
        with closing(LocalMethod(cache=False, **options)) as method:
            local = translate(method)
    assert served[0]["usage"] == local[0]["usage"] != {"prompt_tokens": 0, "completion_tokens": 0}


def test_a_private_corpus_goes_only_to_a_server_that_keeps_text_here(altlab):
    private = str(corpus(access="private"))
    with StandIn(answer) as model:
        options = altlab | {"model": "m", "base_url": model.url}
        # An online dictionary counts as sending text away, wherever it is.
        with serving(online_dictionary=model.url, **options) as running:
            with pytest.raises(SetupError, match="must stay on this machine"):
                translate(ServerMethod(running.url), corpus_path=private)
            assert running.http.get("/health").json()["model_remote"] is True
            assert "/translate" not in [line.get("path") for line in running.log()]
        with serving(**options) as running:
            results = translate(ServerMethod(running.url), corpus_path=private)
            assert running.listed("sentences", state="all") == []
    assert [one["predicted"] for one in results] == BEST


def test_no_reference_reaches_the_model_and_tokens_are_reported(altlab):
    with (
        StandIn(lambda item: "êha.") as server,
        closing(LocalMethod(model="m", base_url=server.url, **altlab)) as method,
    ):
        results = translate(method)
    sent = json.dumps(server.requests, ensure_ascii=False)
    assert not any(reference in sent for reference in PAIRS.values())
    assert [(one["id"], one["predicted"]) for one in results] == [(n, "êha.") for n in range(6)]
    assert sum(one.get("usage", {}).get("prompt_tokens", 0) for one in results) > 0


def test_held_text_is_scored_but_not_released(altlab):
    with (
        StandIn(answer) as server,
        closing(LocalMethod(model="m", base_url=server.url, **altlab)) as method,
    ):
        scored = translate(method)[2]
        (used,) = translate(method, [{"id": "key", "source": ENTRIES[2]["source"]}])
    assert (scored["predicted"], scored["error"]) == (DRAFTS[2], None)
    assert used["predicted"] == ""
    assert "unconfirmed" in used["error"]


def test_a_stop_aborts_only_a_run_that_has_nothing_to_lose(altlab):
    with (
        StandIn(answer) as server,
        closing(LocalMethod(model="m", base_url=server.url, **altlab)) as begun,
        closing(LocalMethod(model="m", base_url=server.url, **altlab)) as fresh,
    ):
        translate(begun, ENTRIES[:1])
        server.fault = always(FAULTS["no_credit"])
        later = translate(begun, ENTRIES[1:])
        with pytest.raises(SetupError):
            translate(fresh, ENTRIES[1:])
    assert [(one["predicted"], one["error"]) for one in later] == [("", None)] * 5


def test_a_private_corpus_or_another_language_is_refused(monkeypatch):
    monkeypatch.setattr("fstgate.llm.endpoint._is_loopback", lambda host: False)
    private = str(corpus(access="private"))
    with StandIn(answer) as server, closing(LocalMethod(model="m", base_url=server.url)) as local:
        for method in (local, ServerMethod(server.url)):
            with pytest.raises(SetupError, match="must stay on this machine"):
                translate(method, corpus_path=private)
        with pytest.raises(SetupError, match="names isl"):
            translate(local, target_code="isl")
    assert server.paths == []
