import json
from dataclasses import replace
from pathlib import Path

import pytest

from fstgate import InputError
from fstgate.evaluation.card import ResourceRecord, write_card
from fstgate.harness import licences
from fstgate.harness.plugins import Plugin
from fstgate.settings.config import load_settings
from tests import needs
from tests.command import fstgate
from tests.evaluation.samples import DRAFTS, memory, scored, write

URL = "http://127.0.0.1:3001/translate"


def test_the_manifests_fit_the_harnesss_schema_and_carry_the_cards_scores(harness, altlab):
    words = {"path": memory(), "licence": "CC-BY-NC-SA-4.0", "local_only": True}
    register = 'Say "êha"\\\n\x7f'
    card = scored(DRAFTS, dictionary=words, register=register, allow_remote=True, **altlab)
    write_card(Path("card.json"), card)
    done = fstgate("export", "--recipe", card="card.json", name="Nêhiyaw gate")
    assert json.loads(done.stdout)["pairs"] == {
        "en:crk": {"method": "api", "endpoint": URL, "script": "Latn", "acceptsInstructions": True}
    }
    assert "not of the pipeline" in done.stderr

    schema = Path(harness.__file__).parent / "data/schemas/framework/method.v1.schema.json"
    for kind in ("python", "service"):
        manifest = json.loads(Path("nehiyaw-gate", kind, "method.json").read_bytes())
        needs.module("jsonschema").validate(manifest, json.loads(schema.read_bytes()))
        assert (manifest["kind"], manifest["pairs"]) == (kind, [{"source": "eng", "target": "crk"}])
        assert manifest["evidence"][0]["score"] == card.scores.chrf_plus_plus
    recipe = json.loads(Path("nehiyaw-gate/api/method.json").read_bytes())
    assert (recipe["type"], recipe["endpoint"], recipe["config"]["endpoint"]) == ("api", URL, URL)
    assert recipe["benchmarks"]["crk"]["corpus_chrf"] == card.scores.chrf_plus_plus
    assert recipe["provenance"]["commercialReady"] is False
    assert "nc-resource" in recipe["provenance"]["flags"]

    config = "nehiyaw-gate/python/fstgate.toml"
    settings = load_settings({}, config)
    assert (settings.register, settings.allow_remote) == (register, False)
    assert settings.dictionary[0].local_only
    assert settings.dictionary[0].path.samefile("memory.tsv")
    write(config, "# edited")
    assert fstgate("export", card="card.json", name="Nêhiyaw gate").returncode == 2
    assert Path(config).read_text(encoding="utf-8") == "# edited"


@pytest.mark.parametrize(
    ("licence", "flags", "commercial"),
    [
        ("Apache-2.0", [], True),
        ("CC BY 4.0", [], True),
        ("AGPL-3.0-or-later", ["copyleft-resource"], True),
        ("GPL-2.0 or later", ["copyleft-resource"], True),
        ("CC-BY-NC-SA-4.0", ["nc-resource"], False),
        ("MIT AND CC-BY-NC-4.0", ["nc-resource"], False),
        ("CC-BY-ND-4.0", ["unknown-license"], False),
        ("MIT, for research only", ["unknown-license"], False),
        ("", ["unknown-license"], False),
    ],
)
def test_flags_follow_from_the_licence(licence, flags, commercial):
    found = licences.flags([ResourceRecord("dictionary", "words", "", licence, "", False)])
    assert (found, licences.commercial(found)) == (flags, commercial)


def test_a_program_named_by_a_card_does_not_become_a_setting():
    card = scored(DRAFTS)
    card = replace(card, method=replace(card.method, settings={"fst_analyzer": "lookup -q"}))
    text = Plugin(card, "gate", "1.0.0", URL).files()["python/fstgate.toml"]
    assert "lookup -q" in text
    assert load_settings({}, write("plugin.toml", text)).fst_analyzer is None


def test_what_would_make_a_bad_plugin_is_refused():
    card = scored(DRAFTS)
    good = Plugin(card, "gate", "1.0.0", URL)
    for change in (
        {"card": replace(card, run=replace(card.run, stopped="no credit"))},
        {"version": "1"},
        {"name": "ᐊᑎᒼ"},
        {"endpoint": "localhost:3001"},
        {"endpoint": "http://me:secret@localhost/translate"},
    ):
        with pytest.raises(InputError):
            replace(good, **change)


@pytest.mark.parametrize(("script", "code"), [("macron", "Latn"), ("syllabics", "Cans")])
def test_the_clients_config_names_a_script_and_no_fallback(altlab, script, code):
    card = scored(DRAFTS, script=script, **altlab)
    (pair,) = Plugin(card, "gate", "1.0.0", URL).client_config()["pairs"].values()
    assert pair["script"] == code and "fallback" not in pair
