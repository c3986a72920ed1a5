import json
from pathlib import Path

import pytest

from fstgate import InputError, Translator
from fstgate.cli.training import export_examples
from fstgate.files.marks import is_local_only
from fstgate.files.tables import read_table
from tests.command import fstgate, json_lines
from tests.evaluation.samples import write
from tests.review.conftest import Speaker
from tests.standin import StandIn

APPROVED = {
    "{a} sees {b}.": "{b} wâpamik {a}.",
    "Hello, %s! It is snowing.": "tānisi, %s! mispon.",
    "{n, plural, one {# dog} other {# dogs}}": "{n, plural, one {# atim} other {# atimwak}}",
    "Sleep": "ᓂᐹ",
}
OUT = Path("pairs.jsonl")


def approve(translator, pairs):
    speaker = Speaker(translator)
    for source, text in pairs.items():
        speaker.sentence(source, text)
    return speaker


def pairs():
    lines = json_lines(OUT.read_text(encoding="utf-8"))
    return {line["messages"][1]["content"]: line["messages"][2]["content"] for line in lines}


def test_examples_are_what_one_string_sends_and_restore_to_what_was_approved(tmp_path, monkeypatch):
    with Translator() as translator:
        approve(translator, APPROVED)
    assert fstgate("review", "export", OUT).returncode == 0
    lines, learnt = json_lines(OUT.read_text(encoding="utf-8")), pairs()
    assert learnt["⟦0⟧ sees ⟦1⟧."] == "⟦1⟧ wâpamik ⟦0⟧."
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / "other")
    with StandIn(lambda item: learnt[item["source"]]) as model:
        with Translator(model="m", base_url=model.url, one_string=True) as translator:
            texts = [one.text for one in translator.translate(APPROVED)]
        sent = sorted(json.dumps(one["messages"]) for one in model.requests)
    assert sent == sorted(json.dumps(line["messages"][:2]) for line in lines)
    assert texts == [one.replace("ā", "â").replace("ᓂᐹ", "nipâ") for one in APPROVED.values()]


def test_what_was_undone_ruled_out_or_unpaired_is_left_out(capsys):
    with Translator() as translator:
        given = {"Dog": "atim", "Go. Sleep.": "nipâ", "Bear": "maskwa", "Snow": "kôna"}
        speaker = approve(translator, given)
        export_examples(translator, OUT, local=False)
        assert set(pairs()) == {"Dog", "Bear", "Snow"}
        speaker.undo()
        speaker.word("maskwa", "reject")
        export_examples(translator, OUT, local=False)
        assert pairs() == {"Dog": "atim"} and "do not pair off" in capsys.readouterr().err
        write(OUT, "someone's work")
        with pytest.raises(InputError, match="left as it is"):
            export_examples(translator, OUT, local=False)


def test_local_only_pairs_go_only_on_request_and_marked():
    with Translator() as translator:
        approve(translator, {"Dog": "atim"})
    with Translator() as translator:
        translator.keep_local("a story")
        approve(translator, {"Bear": "maskwa"})
    with Translator() as translator:
        export_examples(translator, OUT, local=False)
        assert set(pairs()) == {"Dog"} and not is_local_only(OUT)
        export_examples(translator, OUT, local=True)
    marks = [line.get("transmission") for line in json_lines(OUT.read_text(encoding="utf-8"))]
    assert marks == [None, "local-only"] and is_local_only(OUT)


def test_licensed_text_stays_out_and_its_terms_are_listed():
    write("m.tsv", "source\ttarget\nDog\tatim\n")
    write("fstgate.toml", 'memory = [{path = "m.tsv", licence = "CC-BY-NC-4.0"}]\n')
    with Translator() as translator:
        approve(translator, {"Dog": "atim", "Bear": "maskwa"})
        export_examples(translator, OUT, local=False)
    manifest = json.loads(Path("pairs.jsonl.licences.json").read_text(encoding="utf-8"))
    assert pairs() == {"Bear": "maskwa"} and manifest["approved_by"] == ["Ann"]
    assert ("m.tsv", "CC-BY-NC-4.0") in [(r["name"], r["licence"]) for r in manifest["resources"]]


def test_the_sheet_carries_the_gloss():
    with StandIn(lambda item: "nikî-wâpamâwak zzz") as model:
        fstgate("translate", "I saw them there", model="m", base_url=model.url)
    fstgate("review", "export", "sheet.csv")
    rows = read_table("sheet.csv", {"Type": (), "Gloss": ()}, required=["Type", "Gloss"])
    assert "nikî-wâpamâwak: see; I … them; past\nzzz: (not known" in rows[-1].cells["Gloss"]
