"""The real server, with a stand-in for champollion's client."""

import random
import re
from itertools import product

import pytest

from fstgate.messages import icu
from fstgate.messages.syntax import PROTECTED
from fstgate.server.shape import NoShape, shaped_like
from tests.champollion import Client, parse, refusals, shown
from tests.standin import FAULTS

DOGS = "{n, plural, one {# dog} other {# dogs}}"
CATS = "{m, plural, =0 {no cats} one {# cat} other {# cats}}"
WHO = "{g, select, a {She} b {He} c {It} d {We} other {They}}"
MESSAGES = {
    "siblings": f"I see {DOGS} and {CATS}.",
    "tag": f"See <b>{DOGS}</b> now",
    "long": f"{WHO} walked along the river for most of the morning and then finally saw {DOGS}.",
    "nested": f"{{n, plural, one {{{WHO} saw # dog}} other {{{WHO} saw # dogs}}}}",
    "twice": f"{DOGS} {{n, plural, one {{is}} other {{are}}}} here",
    "offset": "{name} and {n, plural, offset:1 =0 {none} one {# friend} other {# friends}} came",
}


def readings(text):
    cases = product([0, 1, 2, 7], [0, 1, 5], "abcdz")
    return [shown(parse(text), dict(zip("nmg", case, strict=True))) for case in cases]


def whole(source, translate):
    """As fstgate keeps it."""
    parts = icu.expand(source, ("one", "other"))

    def branch(part):
        words = re.split(f"({PROTECTED.pattern})", translate(part.text))
        return "".join(part.escape(words))

    return "".join(part if isinstance(part, str) else branch(part) for part in parts)


def test_it_comes_back_for_slow_keys_and_each_is_paid_for_once(start):
    server, model = start("--deadline", "0.2", standin={"delay": 0.8, "cost": 0.25})
    client = Client(f"{server.url}/translate")
    keys = {"a": "I see a beaver.", "b": "Dog"}
    assert client.sync(keys) == {"a": "niwâpamâw amisk.", "b": "atim"}
    assert (client.statuses[0], client.statuses[-1], len(model.items)) == (429, 200, 2)
    assert client.last["meta"]["cost_usd"] == 0.25

    # A key that never comes costs the client none of the others, sync after sync.
    model.fault = lambda number, body: FAULTS["hang"]
    for _ in range(2):
        waits = []
        client = Client(client.url, sleep=waits.append)
        assert set(client.sync(keys | {"c": "Never"})) == {"a", "b"}
        assert (client.statuses, waits) == ([429, 429, 429, 207], [1, 1, 2])
    assert server.translate({"c": "Never"}).json()["errors"]["c"]["retry"]
    model.closing.set()
    model.fault = None


def test_a_held_key_is_answered_at_once(shared):
    client = Client(f"{shared[0].url}/translate")
    assert client.sync({"a": "I see a beaver.", "b": "The dog barks."}) == {"a": "niwâpamâw amisk."}
    assert client.statuses == [207] and "Held" in client.last["errors"]["b"]["message"]


def test_its_gate_takes_our_choices_and_other_callers_get_whole_sentences(start):
    server, model = start("--return-held")
    words = {"dog": "atim", "dogs": "atimwak", "cat": "minôs", "cats": "minôsak", "and": "êkwa"}

    def answer(item):
        source = item["source"]
        if "Both" in source:  # the verb agrees with two counts at once
            source = source.replace("Both", "nipâwak" if "s " in source + " " else "nipâw")
        return " ".join(words.get(word, word) for word in source.split(" "))

    model.answer = answer
    kept = server.translate(MESSAGES).json()["translations"]
    faults = {key: set(refusals(MESSAGES[key], text)) for key, text in kept.items()}
    assert "choices" in faults["siblings"] and "markup" in faults["tag"]
    assert "length" in faults["long"]

    client = Client(f"{server.url}/translate")
    written = client.sync(MESSAGES | {"both": f"Both {DOGS} and {CATS}"})
    assert {k: readings(t) for k, t in written.items()} == {k: readings(t) for k, t in kept.items()}
    assert "Split it" in client.last["errors"]["both"]["message"]
    assert server.translate(MESSAGES, keep_structure=True).json()["translations"] == written
    assert (
        server.translate(MESSAGES, method="x", keep_structure=False).json()["translations"] == kept
    )


@pytest.mark.parametrize("source", MESSAGES.values(), ids=list(MESSAGES))
def test_a_translation_word_for_word_always_has_the_shape(source):
    target = whole(source, lambda text: text.replace("dog", "l'atim").replace(" and", " êkwa"))
    shaped = shaped_like(source, target)
    assert not refusals(source, shaped) and readings(shaped) == readings(target)


def test_siblings_may_change_places_and_no_word_is_cut():
    def translate(text):
        dogs, cats = text.removeprefix("I see ").removesuffix(".").split(" and ")
        return f"{cats} êkwa {dogs} niwâpamâwak."

    shaped = shaped_like(MESSAGES["siblings"], whole(MESSAGES["siblings"], translate))
    assert shaped == f"{CATS} êkwa {DOGS} niwâpamâwak."


def test_whatever_the_translation_the_sentences_stay_or_it_is_refused():
    chance, fitted = random.Random(1), 0
    pieces = [DOGS, CATS, WHO, f"<b> {DOGS} </b>", "saw", "the", "{name}", "<i> x </i>", "here"]
    for _ in range(150):
        source = " ".join(
            [chance.choice(pieces[:4]), *chance.sample(pieces, 2)][:: chance.choice([1, -1])]
        )
        odd = {
            word: chance.choice(["a'", "'", "#", "ê-", "b''c"]) for word in ("saw", "the", "dogs")
        }
        agrees, turn = chance.random() < 0.3, chance.randrange(3)

        def translate(text, odd=odd, agrees=agrees, turn=turn):
            words = [odd.get(word, word) for word in text.split(" ")]
            words = words if "<" in text else words[turn:] + words[:turn]
            return " ".join([f"v{len(text)}"] * agrees + words)

        target = whole(source, translate)
        try:
            shaped = shaped_like(source, target)
        except NoShape:
            continue
        fitted += 1
        assert readings(shaped) == readings(target), (source, target)
        assert set(refusals(source, shaped)) <= {"length"}, (source, shaped)
    assert 50 < fitted < 150
