import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.llm.asking import read_items

A, B = '{"id": 1, "text": "atim"}', '{"text": "maskwa", "id": "2"}'
WHOLE = f'{{"items": [{A}, {B}]}}'


@pytest.mark.parametrize(
    "text",
    [
        WHOLE,
        f"```markdown\n{WHOLE}\n```",
        f'Here {{you}} are, "friend: {WHOLE} Anything else?',
        f'<think>{{"id": 1, "text": "no"}}</think>{WHOLE}',
        f'{{"id": 1, "text": "no"}}</think>{WHOLE}',
        f"[{A}, {B}]",
        f"{A}\n{B}",
        WHOLE[:-1],
        WHOLE[:-2],
        WHOLE[:-3],
        f"```json\n{WHOLE[:-3]}]}}\n```",
        f"[{A}, {B}, {A},]",
        f'{{"translations": [{A}, {B}]}}',
        f'{{"result": {WHOLE}}}',
    ],
)
def test_wrappings(text):
    assert read_items(text) == {"1": "atim", "2": "maskwa"}


@pytest.mark.parametrize(
    "bad",
    [
        '{"id": 3, "text": "he said "go" then"}',
        '{"id": 3, "text": "a "} b"}',
        '{"id": 3, "text": "mas}',
        '{"id": 3, "text": null}',
        '{"id": 3, "text": ["a"]}',
        '{"id": 3, "text": "\\ud800"}',
        '{"id": 3, "text": "a", "text": "b"}',
        '{"id": true, "text": "a"}',
        '{"id": ' + "9" * 5000 + ', "text": "a"}',
        "[" * 5000 + "]" * 5000,
        "7",
    ],
    ids=lambda bad: bad[:40],
)
def test_one_bad_item_loses_only_itself(bad):
    assert read_items(f'{{"items": [{A}, {bad}, {B}]}}') == {"1": "atim", "2": "maskwa"}


@pytest.mark.parametrize(
    "text", ["", "No.", '{"a":' * 200_000, f"<think>{WHOLE}", "<think>" * 100_000], ids=len
)
def test_nothing_to_read(text):
    assert read_items(text) == {}


PIECES = ['"', "\\", "{", "}", "]", "\n", "â", "ᐊ", "😀", "```", "<think>", "</think>", A, " "]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=4)


@given(TEXTS, st.booleans())
def test_a_reply_cut_anywhere_gives_whole_texts_only(texts, escaped):
    items = [{"id": number, "text": text} for number, text in enumerate(texts)]
    reply = json.dumps({"items": items}, ensure_ascii=escaped)
    right = {str(number): text for number, text in enumerate(texts)}
    assert read_items(reply) == read_items(reply[:-1]) == right
    for end in range(len(reply)):
        assert read_items(reply[:end]).items() <= right.items()
