import json

import pytest

from fstgate import BackIncomplete, SetupError, Translator
from fstgate.files.marks import mark_local_only
from tests.command import fstgate, json_lines
from tests.evaluation.samples import write
from tests.standin import FAULTS, StandIn, always

DRAFTS = {"I saw the zebras, ⟦0⟧.": "kikî-wâpamâwak, ⟦0⟧.", "Take a nap": "nipâ"}
SOURCE = "I saw the zebras, {name}."


def answer(item):
    return f"back {item['source']}" if "gloss" in item else DRAFTS[item["source"]]


@pytest.fixture
def model():
    with StandIn(answer, cost=0.01) as server:
        yield server


def asked_back(model):
    bodies = (json.dumps(one, ensure_ascii=False) for one in model.requests)
    return "".join(body for body in bodies if "gloss" in body)


def test_the_model_sees_the_gloss_and_never_the_source_and_is_paid_once(model):
    for requests in (1, 0):
        with Translator(model="m", base_url=model.url, retries=0) as translator:
            result = translator.translate(SOURCE)
            before = translator.usage.requests
            first, again = translator.back_translate([result, result])
            assert first == again and first.text == "back kikî-wâpamâwak, {name}."
            assert translator.usage.requests - before == requests
            assert translator.translate(SOURCE) == result
    assert "see; you … them; past" in asked_back(model)
    assert "zebra" not in asked_back(model) and "{name}" not in asked_back(model)


@pytest.mark.parametrize(
    ("entry", "text", "source"),
    [
        ("Take a nap\tnipâ", "nipâ", None),
        ("Take a nap\tnipâ mâka", "tânisi. nipâ mâka!", None),
        ("Take a nap\tnipâw mâka", "nipâ mâka", None),
        ("to take a nap (rest)\tnipâw", "nipâ", "Hello. Take a nap!"),
    ],
)
def test_no_entry_gives_the_source_away(model, entry, text, source):
    words = write("g.tsv", f"source\ttarget\n{entry}\n")
    with Translator(model="m", base_url=model.url, glossary=words) as translator:
        assert "a nap" in str(translator.gloss(text)[-1])
        assert translator.back_translate([text], [source])[0].text
    assert "command" in asked_back(model) and "nap" not in asked_back(model)


def test_a_copy_of_the_source_is_not_sent(model):
    with Translator(model="m", base_url=model.url) as translator:
        backs = translator.back_translate(["Take a nap.", "{x} 12"], ["take a nap", None])
    assert all(one.failure for one in backs) and not model.requests


def test_local_only_text_reaches_no_model_elsewhere(model):
    with Translator(model="m", base_url=model.url) as local:
        local.keep_local("a story")
        result = local.translate("Take a nap")
    # A local server passes a model of such a name on to its maker's cloud.
    remote = Translator(model="m-cloud", base_url=model.url)
    with remote, pytest.raises(SetupError, match="must stay on this machine"):
        remote.back_translate([result])
    mark_local_only(write("crk/a.json", '{"a": "nipâ"}'), hidden=True)
    done = fstgate("check", "--back-translate", file="crk", model="m-cloud", base_url=model.url)
    assert done.returncode == 2 and "must stay on this machine" in done.stderr
    assert not asked_back(model)


def test_a_stop_is_told_and_a_one_way_model_is_refused():
    with StandIn(answer, fault=always(FAULTS["bad_key"])) as down:
        with Translator(model="m", base_url=down.url) as one, pytest.raises(BackIncomplete) as stop:
            one.back_translate(["nipâ"])
        assert stop.value.results[0].failure
        one = Translator(model="m", base_url=down.url, one_string=True)
        with one, pytest.raises(SetupError, match="needs a chat model"):
            one.back_translate(["nipâ"])


def test_the_commands(model):
    flags = {"model": "m", "base_url": model.url}
    done = fstgate("translate", "--gloss", "--back-translate", "--json", "Take a nap", **flags)
    (line,) = json_lines(done.stdout)
    assert line["words"][0]["gloss"] == "sleep; you …; command"
    assert line["back_translation"]["text"] == "back nipâ" and "2 requests" in done.stderr
    done = fstgate("check", "--gloss", "--back-translate", "nipâ", **flags)
    assert done.stdout.splitlines() == [
        "line 1: nipâ = sleep; you …; command",
        "line 1: translated back by m (a model's reading, which may be wrong): back nipâ",
    ]
    assert done.returncode == 0 and "0 requests" in done.stderr
