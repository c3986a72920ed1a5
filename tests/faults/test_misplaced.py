"""Well-formed answers that stand under the wrong source."""

import json

import pytest

from fstgate.messages.placeholders import mask
from fstgate.messages.sentences import split
from tests import needs
from tests.localize.site import cree_for
from tests.standin import MISPLACED, StandIn, always, first, replay

ONE_ANSWER = "niwâpamâw atim."


@pytest.fixture(scope="module")
def textbook():
    rows = map(json.loads, needs.crk("drafts.jsonl").read_text(encoding="utf-8").splitlines())
    sources = dict.fromkeys(row["source"].strip() for row in rows)
    return [source for source in sources if len(split(source, "en")) == 1]


@pytest.fixture
def model():
    with StandIn(replay(needs.crk("drafts.jsonl"))) as server:
        yield server


@pytest.fixture
def translate(cree, model):
    def run(sources, **options):
        model.requests.clear()
        model.items.clear()
        results = cree(model="m", base_url=model.url, **options).translate(sources)
        return [(result.status, result.text) for result in results]

    return run


@pytest.mark.parametrize("fault", MISPLACED)
def test_a_model_that_always_misplaces_gets_nothing_wrong_released_or_kept(
    model, translate, textbook, fault
):
    sources = textbook[100:132]
    right = translate(sources, cache=False)
    model.fault = always(MISPLACED[fault])
    assert translate(sources) == right
    assert translate(sources) == right and not model.requests


@pytest.mark.parametrize("size", [2, 5])
def test_small_batches_add_up_to_catch_a_rotation(model, translate, textbook, size):
    right = translate(textbook[:200], cache=False, retries=0)
    model.fault = always(MISPLACED["rotates"])
    results = translate(textbook[:200], batch_size=size, concurrency=1, retries=0)
    assert sum(one != own for one, own in zip(results, right, strict=True)) <= 10


@pytest.mark.parametrize(("fault", "more"), [("skips one", 4), ("rotates", 2 * 16)])
def test_a_model_is_believed_again_soon_after_one_bad_reply(
    model, translate, textbook, fault, more
):
    options = {"cache": False, "retries": 0, "concurrency": 1, "batch_size": 16}
    right = translate(textbook[200:280], **options)
    model.fault = first(1, MISPLACED[fault])
    assert translate(textbook[200:280], **options) == right
    assert len(model.requests) <= 5 + more


def test_a_reply_that_shows_little_waits_for_one_that_shows_more(model, translate):
    path = needs.crk("ui-drafts.jsonl")
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    drafts = {row["source"]: row["draft"] for row in rows if len(split(row["source"], "en")) == 1}
    answers = {mask(source).text: mask(draft).text for source, draft in drafts.items()}
    model.answer = lambda item: answers[item["source"]]
    right = translate(list(drafts), cache=False)
    model.fault = always(MISPLACED["rotates"])
    assert translate(list(drafts), concurrency=1, batch_size=16) == right


def test_rotated_retries_do_not_replace_their_neighbours(model, translate):
    mended = {"A dog runs": "atim pimipahtâw", "A bear sleeps": "maskwa nipâw"}
    mended |= {"A woman sings": "iskwêw nikamow"}

    def answer(item):
        # Such a draft is no translation, so any well-formed retry would win.
        return mended[item["source"]] + ("" if "draft" in item else " ⟦3⟧")

    model.answer = answer
    model.fault = lambda number, body: MISPLACED["rotates"] if number > 1 else None
    assert translate(list(mended)) == [("valid", text) for text in mended.values()]


@pytest.mark.parametrize(
    "options", [{}, {"batch_size": 1}, {"batch_size": 2}, {"one_string": True}]
)
@pytest.mark.parametrize("count", [5, 30])
def test_one_answer_for_everything_is_held_and_not_kept(model, translate, textbook, options, count):
    sources, sound = textbook[200 : 200 + count], model.answer
    right = translate(sources, cache=False, **options)
    model.answer = lambda item: ONE_ANSWER
    assert translate(sources, **options) == [("review", ONE_ANSWER)] * count
    assert len(model.items) <= 2 * count
    model.answer = sound
    assert translate(sources, **options) == right


def test_a_reply_that_sticks_on_one_answer_part_way_is_asked_for_again(model, translate, textbook):
    sources, sound = textbook[200:216], model.answer
    right = translate(sources, cache=False)
    model.answer = lambda item: ONE_ANSWER if item["id"] >= 9 else sound(item)
    assert translate(sources) == right


def test_a_sound_model_is_asked_each_thing_once(model, translate, textbook):
    translate(textbook, retries=0)
    sentences = [item for item in model.items if "used_in" not in item]
    assert (len(sentences), len(model.requests)) == (len(textbook), 1 + 11)  # one is for terms


@pytest.mark.parametrize("one_string", [None, True])
@pytest.mark.parametrize(
    ("sources", "answer"),
    [
        (["Delete", "Remove", "Erase", "Delete it", "delete"], "kâsîha"),
        (
            [
                f"{who} {sees} {whom}."
                for who in ("He", "She")
                for sees in ("sees", "is seeing")
                for whom in ("him", "her", "them")
            ],
            "wâpamêw.",
        ),
    ],
)
def test_sources_may_rightly_share_a_translation(model, translate, sources, answer, one_string):
    model.answer = lambda item: answer
    assert {status for status, _ in translate(sources, one_string=one_string)} == {"valid"}
    assert len(model.items) <= len(sources)


def test_word_for_word_answers_cost_no_more(model, translate, textbook):
    model.answer = lambda item: cree_for(item["source"])
    translate(textbook, retries=0)
    assert len(model.requests) == 1 + 11
