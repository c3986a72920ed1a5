"""Asking by itself, on a topic that has nothing to do with translation."""

import json
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstgate.asking import Asker, Question, Route, in_order
from fstgate.asking.exchange import Spoiled, placed
from fstgate.cache import AnswerCache
from fstgate.llm import ITEMS_SCHEMA, ChatModel, Meter, Request
from tests.standin import StandIn


class Halving:
    def batches(self, questions, largest):
        return in_order(questions, largest)

    def request(self, route, asked):
        items = [{"id": place, "source": str(number)} for place, number in enumerate(asked)]
        return Request("Halve each.", json.dumps({"items": items}), 500, ITEMS_SCHEMA)

    def misfit(self, asked, texts):
        return 0.0

    def gist(self, about):
        return frozenset([str(about)])


def halve_to_odd(server, numbers, kept):
    """Every question and what came of it. An even half is asked about in its turn."""
    with closing(ChatModel("m", server.url, api_key=None)) as model:
        route, seen = Route(model), []
        asker = Asker(Halving(), [route], kept, Meter(), batch_size=4, concurrency=2)
        for ready in asker.rounds(Question(one, {route: str(one)}) for one in numbers):
            seen += [(one.about, "stock" if one.stock else one.text) for one in ready.answers]
            seen += ready.unanswered
            halves = [int(one.text) for one in ready.answers]
            asker.follow_up(Question(one, {route: str(one)}) for one in halves if one % 2 == 0)
    return sorted(seen)


def test_each_question_and_follow_up_comes_back_once_and_is_paid_for_once():
    numbers, kept = range(8, 400, 16), AnswerCache(None)
    expected = sorted((one // by, str(one // by // 2)) for one in numbers for by in (1, 2, 4))
    with StandIn(lambda item: str(int(item["source"]) // 2)) as server:
        assert halve_to_odd(server, numbers, kept) == expected
        assert halve_to_odd(server, numbers, kept) == expected
    assert len(server.items) == len(expected)


def test_what_gets_no_answer_comes_back_with_the_reason():
    with StandIn(lambda item: {"2": "1"}.get(item["source"])) as server:
        seen = halve_to_odd(server, [2, 3], AnswerCache(None))
    assert seen == [(2, "1"), (3, "the model gave no answer for it")]


def test_one_answer_for_all_is_marked_and_not_kept():
    kept = AnswerCache(None)
    with StandIn(lambda item: "7") as server:
        assert halve_to_odd(server, range(30), kept) == [(one, "stock") for one in range(30)]
    assert not kept.get_many([str(one) for one in range(30)])


def reply(ids, texts="abcdefghijklmnop"):
    return json.dumps({"items": [{"id": i, "text": t} for i, t in zip(ids, texts, strict=False)]})


@pytest.mark.parametrize(
    ("ids", "count", "expected"),
    [
        ([2, "0", 1], 3, {0: "b", 1: "c", 2: "a"}),
        ([0, 2], 3, {0: "a", 2: "b"}),
        ([], 3, {}),
        ([0, 1], 3, Spoiled.MISNUMBERED),
        ([1, 2], 3, Spoiled.MISNUMBERED),
        ([1, 2, 3], 3, Spoiled.MISNUMBERED),
        ([0, 1, 2, 3], 3, Spoiled.MISNUMBERED),
        ([0, 1, 1, 2], 3, Spoiled.MISNUMBERED),
        ([0, "x", 2], 3, Spoiled.MISNUMBERED),
        ([1], 1, {0: "a"}),
        ([0, 99], 1, {0: "a"}),
        ([0, 1], 1, Spoiled.UNREADABLE),
        ([0, 0], 1, Spoiled.UNREADABLE),
    ],
)
def test_ids(ids, count, expected):
    assert placed(reply(ids), count) == expected


@given(st.lists(st.booleans(), min_size=2, max_size=12), st.integers(0, 2))
def test_no_answer_is_misplaced_whatever_is_skipped_before_counting_on(given_, start):
    texts = [str(place) for place, answered in enumerate(given_) if answered]
    found = placed(reply(range(start, 20), texts), len(given_))
    assert isinstance(found, Spoiled) or all(text == str(place) for place, text in found.items())
