"""The values that one command saves for the next, and those that a term leaves alone."""

from pathlib import Path

import pytest

from fstgate import Translator
from fstgate.facts.drafts import Stored
from fstgate.pipeline.result import Draft, Source
from fstgate.project import saved_values
from fstgate.results.derive import Deriver
from tests.review.conftest import Speaker

DRAFTS = {"The dogs": "atimwak", "The bear": "maskwaq", "Water": "nipiy"}


@pytest.fixture
def queue(altlab, monkeypatch):
    """Opens the project as a command would. Gives the states, and which strings were derived."""
    monkeypatch.setattr(saved_values, "FEWEST", 0)
    Path("terms.tsv").write_text("moose\tmôswa\n", encoding="utf-8")
    options = altlab | {"glossary": "terms.tsv"}
    with Translator(**options) as translator:
        facts = translator.queue.facts
        facts.strings.ask(map(Source, DRAFTS), local_only=False)
        facts.drafts.put((Source(one), Stored(Draft(text))) for one, text in DRAFTS.items())
    derived, derive = [], Deriver.derive

    def watched(self, sources):
        derived.extend(one.text for one in sources)
        return derive(self, sources)

    monkeypatch.setattr(Deriver, "derive", watched)

    def run(act=lambda speaker: None, **settings):
        derived.clear()
        with Translator(**options, **settings) as one, saved_values.saved_values(one.workspace()):
            act(speaker := Speaker(one))
            return list(speaker.states().values()), derived.copy()

    assert run() == (["valid", "held", "valid"], list(DRAFTS))
    return run


def test_a_decision_derives_only_what_it_bears_on(queue):
    assert queue() == (["valid", "held", "valid"], [])
    assert queue(lambda one: one.word("maskwaq")) == (["valid"] * 3, ["The bear"])
    assert queue(lambda one: one.term("dog", "minôs")) == (["held", "valid", "valid"], ["The dogs"])
    assert queue() == (["held", "valid", "valid"], [])
    assert queue(Speaker.undo) == (["valid"] * 3, ["The dogs"])


def test_nothing_saved_is_used_once_a_file_a_setting_or_a_fact_differs(queue, altlab):
    Path("terms.tsv").write_text("dog\tminôs\n", encoding="utf-8")
    assert queue() == (["held", "held", "valid"], list(DRAFTS))
    with Translator(**altlab) as other:
        Speaker(other).word("nipiy", "reject")
    assert queue() == (["held"] * 3, list(DRAFTS))
    assert queue(gaps=False)[1] == list(DRAFTS)


def test_a_damaged_file_only_costs_time(queue, home):
    (path,) = home.glob("cache/values/*")
    path.write_bytes(path.read_bytes().replace(b"nipiy", b"nipiq"))
    assert queue() == (["valid", "held", "valid"], list(DRAFTS))
