"""Text that its holders marked reaches no model elsewhere, by whichever door it comes in."""

import asyncio
import json
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from fstgate import Translator
from fstgate.errors import SetupError
from fstgate.evaluation.run import evaluate
from fstgate.files.marks import mark_local_only
from fstgate.harness.local import LocalMethod
from fstgate.harness.remote import ServerMethod
from tests.retrieval.test_readers import LIFT, PO, ROW, TMX, read
from tests.standin import StandIn

LOCAL = {"transmission": "local-only"}
PROP = '<prop type="x-local-only">true</prop>'
TABLE = "source\treference\ndog\tatim\n"
CORPORA = [
    {"a.json": {"dataset": LOCAL, "entries": [ROW]}},
    {"a.json": {"dataset": {"segment": "held_out"}, "entries": [ROW]}},
    {"a.json": [ROW | {"segment": "gold_standard"}]},
    {"a.jsonl": ROW | {"segment": "Held_Out"}},
    {"a.tsv": "source\treference\tsegment\ndog\tatim\theld_out\n"},
    {"a.tsv": TABLE, "a.tsv.champollion.json": LOCAL},
    {"a.jsonl": ROW, "a.jsonl.champollion.json": {"segment": "held_out"}},
]
OTHERS = [
    {"a.po": PO, "a.po.champollion.json": LOCAL},
    {"a.lift": LIFT, "a.lift.champollion.json": LOCAL},
    {"a.json": {"dataset": LOCAL, "dictionary": {"dog": "atim"}}},
    {"a.tmx": TMX.replace("<tu>", f"<tu>{PROP}", 1)},
    {"a.tmx": TMX.replace('srclang="en"/>', f'srclang="en">{PROP}</header>')},
]


@pytest.fixture
def remote(monkeypatch):
    """A stand-in on loopback that the product takes for another machine."""
    monkeypatch.setattr("fstgate.llm.endpoint._is_loopback", lambda host: False)
    with StandIn(lambda item: "atim") as server:
        yield server


def written(files):
    for name, content in files.items():
        text = content if isinstance(content, str) else json.dumps(content)
        Path(name).write_text(text, encoding="utf-8")
    return next(iter(files))


@pytest.mark.parametrize("role", ["glossary", "dictionary", "memory"])
@pytest.mark.parametrize("files", CORPORA + OTHERS)
def test_a_marked_resource_is_not_sent(remote, role, files):
    options = {"model": "m", "base_url": remote.url, role: [written(files)]}
    with pytest.raises(SetupError, match="must stay"), Translator(**options) as translator:
        translator.translate("I see a dog.")
    assert remote.paths == []


@pytest.mark.parametrize("files", CORPORA)
def test_a_marked_corpus_is_not_sent(remote, files):
    with pytest.raises(SetupError, match="must stay"):
        evaluate(written(files), model="m", base_url=remote.url)
    assert remote.paths == []


def test_a_corpus_is_sent_until_its_references_are_marked(remote):
    written({"a.en": "dog\n", "a.crk": "atim\n"})
    evaluate("a.en", references="a.crk", model="m", base_url=remote.url)
    assert remote.paths
    mark_local_only("a.crk")
    with pytest.raises(SetupError, match="must stay"):
        evaluate("a.en", references="a.crk", model="m", base_url=remote.url)


@pytest.mark.parametrize(
    ("entry", "config"),
    [
        (ROW, {"corpus_path": "a.json"}),
        (ROW, {"corpus_path": "a.tsv"}),
        (ROW, {"source_file": "a.en", "reference_file": "a.tsv"}),
        (ROW | {"segment": "held_out"}, {}),
        (ROW, {"transmission_policy": {"mode": "sealed"}}),
    ],
)
def test_neither_adapter_sends_a_marked_corpus(remote, entry, config):
    written(CORPORA[0] | CORPORA[5])
    with closing(LocalMethod(model="m", base_url=remote.url)) as local:
        for method in (local, ServerMethod(remote.url)):
            with pytest.raises(SetupError, match="must stay"):
                asyncio.run(method.translate([entry], SimpleNamespace(**config)))
    assert remote.paths == []


def test_a_mark_on_one_tmx_unit_is_that_unit_s_alone():
    unit = '<tu>{}<tuv lang="en"><seg>dog</seg></tuv><tuv lang="crk"><seg>atim</seg></tuv></tu>'
    units = "".join(map(unit.format, ["", PROP, PROP.replace("true", "false")]))
    entries = read("a.tmx", f"<tmx><header/><body>{units}</body></tmx>")
    assert [one.private for one in entries] == [False, True, False]
