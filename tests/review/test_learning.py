"""What a run asks a model after each answer of a speaker's."""

import json
from pathlib import Path
from unittest.mock import patch

import pytest

from fstgate.localize.files import localize_files
from fstgate.review import views
from fstgate.review.next import next_steps
from tests.review.conftest import Speaker
from tests.standin import FAULTS, StandIn

DRAFTS = {
    "I see the dog.": "niwâpamâw atim.",
    "The dog sleeps.": "atim nipâw.",
    "The dog eats.": "atim mîcisow.",
    "The bear sleeps.": "maskwa nipâw.",
    "It is raining.": "kimiwan.",
}
DOGS = list(DRAFTS)[:3]


def sent(request):
    return json.loads(request["messages"][-1]["content"])


class Project:
    """Its model calls a dog what a term or an example calls it."""

    def __init__(self, cree, model):
        self._cree, self.model = cree, model
        model.answer = self._answer
        Path("en.json").write_text(json.dumps({f"k{n}": text for n, text in enumerate(DRAFTS)}))

    def _answer(self, item):
        shown = "atimosis" in str(sent(self.model.requests[-1]).get("examples"))
        dog = item.get("terms", {}).get("dog", "atimosis" if shown else "atim")
        return DRAFTS[item["source"]].replace("atim", dog)

    def translator(self):
        return self._cree(model="m", base_url=self.model.url)

    def run(self):
        """The sources that it asked about. A dry run names the same, and a rerun none."""
        before = len(self.model.items)
        dry = localize_files(self.translator(), "en.json", "crk.json", dry_run=True).requests
        self.summary = localize_files(self.translator(), "en.json", "crk.json")
        asked = [item["source"] for item in self.model.items[before:]]
        assert [item["source"] for one in dry for item in json.loads(one.user)["items"]] == asked
        with patch("fstgate.project.drafters.cache_folder", lambda: Path("no-answers")):
            again = localize_files(self.translator(), "en.json", "crk.json", dry_run=True)
        assert not again.requests
        return asked

    def texts(self):
        return list(json.loads(Path("crk.json").read_text("utf-8")).values())


@pytest.fixture
def project(cree):
    with StandIn(None) as model:
        project = Project(cree, model)
        assert project.run() == list(DRAFTS)
        yield project


def test_a_term_redrafts_unread_text_alone_and_its_undo_brings_the_old_back(project, speaker):
    speaker.sentence(DOGS[0], DRAFTS[DOGS[0]])
    speaker.term("bear", "maskwa")
    assert project.run() == []
    speaker.term("dog", "mistatim")
    assert project.run() == DOGS[1:]
    assert project.texts()[:3] == ["niwâpamâw atim.", "mistatim nipâw.", "mistatim mîcisow."]
    assert [(one.key, one.kind) for one in project.summary.findings] == [("k0", "conflict")]
    speaker.undo()
    assert project.run() == []
    assert project.texts() == list(DRAFTS.values())


def test_a_correction_redrafts_what_has_the_word_that_it_took_out(project, speaker):
    speaker.sentence("The dog sleeps.", "atimosis nipâw.")
    assert project.run() == [DOGS[0], DOGS[2]]
    assert project.texts()[2:4] == ["atimosis mîcisow.", "maskwa nipâw."]
    speaker.sentence("The dog sleeps.", "atimosis nipâw!")
    assert project.run() == []
    speaker.undo(2)
    speaker.undo(1)
    assert project.run() == []
    assert project.texts() == list(DRAFTS.values())


def test_a_model_that_ignores_a_lesson_is_not_asked_again(project, speaker):
    speaker.sentence("The dog sleeps.", "mistatim nipâw.")
    assert project.run() == [DOGS[0], DOGS[2]]
    assert project.run() == []


def test_an_approved_text_that_is_held_is_no_example(cree, speaker):
    speaker.sentence("The dog sleeps.", "atimqwa nipâw.")

    def examples():
        (request,) = cree(model="m", base_url="http://127.0.0.1:9").preview(["A bear sleeps."])
        return json.loads(request.user).get("examples")

    speaker.word("atimqwa", "reject")
    assert not examples()
    speaker.undo()
    assert examples() == [["The dog sleeps.", "atimqwa nipâw."]]


def test_a_small_memory_opens_every_request_whole_and_a_large_one_does_not(cree):
    def requests(pairs):
        rows = "".join(f"The dog has {n} bones\tatim {n}\n" for n in range(pairs))
        Path("memory.tsv").write_text(f"English\tPlains Cree\n{rows}", "utf-8")
        translator = cree(
            model="m", base_url="http://127.0.0.1:9", memory="memory.tsv", batch_size=1
        )
        return translator.preview(["It rains.", "I see a dog, {name}."])

    one, other = requests(60)
    assert one.system == other.system
    assert one.user.partition('"items"')[0] == other.user.partition('"items"')[0]
    assert len(json.loads(one.user)["examples"]) == 60
    assert [len(json.loads(one.user).get("examples", ())) for one in requests(2000)] == [0, 8]


SIGHTS = [f"I see the ballot {n} times." for n in range(2, 8)]


def test_an_undecided_term_has_one_translation_that_vouches_for_nothing(cree):
    def answer(item):
        if item["source"] == "ballot":
            return "pimipahtâsinahikanq = running paper | masinahikan = paper | the ballot"
        return f"niwâpahtên {item['terms']['ballot']} {item['source'].split()[-2]}."

    with StandIn(answer) as model:
        translator = cree(model="m", base_url=model.url, batch_size=2, retries=0)
        results = translator.translate(SIGHTS)
        assert len(model.requests) == 1 + 3
    assert {(one.status, one.text.split()[1]) for one in results} == {
        ("review", "pimipahtâsinahikanq")
    }
    queue = cree().queue
    (term,) = (
        row for row in views.steps(queue, next_steps(queue)) if row.get("source") == "ballot"
    )
    assert (term["model_choice"], term["model"]) == ("pimipahtâsinahikanq", "m")
    assert [(one["sense"], one["status"]) for one in term["proposals"]] == [
        ("running paper", "review"),
        ("paper", "valid"),
    ]
    assert Speaker(cree()).term("ballot", term["model_choice"])[1] == len(SIGHTS)


@pytest.mark.parametrize("reply", [None, "", "Sorry, I cannot.", "atim", "refused"])
def test_no_answer_about_a_term_holds_a_sentence(cree, reply):
    def answer(item):
        return f"niwâpahtên {item['source'].split()[-2]}." if item["source"] in SIGHTS else reply

    def fault(number, body):
        return FAULTS["bad_request"] if reply == "refused" and "used_in" in str(body) else None

    with StandIn(answer, fault=fault) as model:
        translator = cree(model="m", base_url=model.url, batch_size=2)
        assert {one.status for one in translator.translate(SIGHTS)} == {"valid"}
        assert len(model.requests) <= 2 + 3
