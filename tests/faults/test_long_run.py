"""10,000 strings through the real command, while all that can go wrong does."""

import json
import random
import subprocess
from collections import Counter
from pathlib import Path

from tests.command import command, json_lines
from tests.standin import FAULTS, Fault, StandIn

COUNT, KILLS, CONCURRENCY = 10_000, 4, 8
WORDS = ["atim", "minôs", "maskwa", "amisk", "nipâw", "mîcisow", "ôta", "anohc"]
JUNK = "xqzzy"
WHOLE = {"padded", "fenced", "thinking", "missing_brace", "no_usage"}
"""After these the client has the answer."""
SLOW = ["hang", "drip", "drip_headers", "flood"]
FINAL = [
    "bad_key",
    "no_credit",
    "key_limit",
    "too_dear",
    "unknown_model",
    "data_policy",
    "redirect",
]
EVERY_FAULT = FAULTS | {"prose": Fault(content=lambda text: "I am sorry, I cannot do that.")}


def expected(number):
    """One string in 100 has a word that the model never mends."""
    word = JUNK if number % 100 == 0 else WORDS[number // 8 % 8]
    return f"{WORDS[number % 8]} {word} {{n{number}}} {number}."


def answer(item):
    """Another one in 20 is mended by a retry."""
    if "used_in" in item:
        return None
    number = int(item["source"].split()[-1].rstrip("."))
    text = expected(number).replace(f"{{n{number}}}", "⟦0⟧")
    spoiled = number % 20 == 1 and "draft" not in item
    return f"{JUNK} {text.partition(' ')[2]}" if spoiled else text


class Saboteur:
    """Spoils every third request, and kills the client as chosen requests arrive."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.cheap = sorted(EVERY_FAULT.keys() - {*SLOW, *FINAL})
        self.deck = self.random.sample(self.cheap, len(self.cheap))
        # These cost a time-out or a new run, so they come once, and close together.
        self.deck[10:10], self.deck[30:30] = SLOW, FINAL
        self.kills = set(self.random.sample(range(1, 250), KILLS))
        self.process = None
        self.dealt, self.answered = Counter(), []

    def __call__(self, number, body):
        if number in self.kills:
            self.process.kill()
        name = None
        if number % 3 == 0:
            name = self.deck.pop() if self.deck else self.random.choice(self.cheap)
            self.dealt[name] += 1
        if name is None or name in WHOLE:
            items = json.loads(body["messages"][-1]["content"])["items"]
            self.answered.append([(item["source"], item.get("draft")) for item in items])
        return EVERY_FAULT.get(name) or Fault(content=self.shuffled)

    def shuffled(self, text):
        items = json.loads(text)["items"]
        return json.dumps({"items": random.Random(text).sample(items, len(items))})

    def repeats(self):
        """How many answered requests held a question that had to be answered again."""
        times = Counter(question for request in self.answered for question in request)
        wasted = 0
        for request in self.answered:
            times.subtract(request)
            wasted += any(times[question] for question in request)
        return wasted


def test_nothing_is_lost_swapped_released_unchecked_or_paid_for_twice(altlab):
    sources = [f"The animal {{n{number}}} is at {number}." for number in range(COUNT)]
    Path("in.txt").write_text("\n".join(sources))
    saboteur, finished, exits = Saboteur(seed=8), set(), []
    with StandIn(answer, fault=saboteur) as server:
        options = {"model": "m", "base_url": server.url, "concurrency": CONCURRENCY, "timeout": 2}
        line = command("translate", "--json", **options, **altlab)
        while len(finished) < COUNT:
            assert len(exits) < 25
            before = len(server.items)
            with Path("in.txt").open() as stdin:
                pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
                saboteur.process = process = subprocess.Popen(line, stdin=stdin, **pipes)
            output, errors = process.communicate(timeout=300)
            exits.append(process.returncode)
            assert b"Traceback" not in errors and b"one string a request" not in errors
            results = json_lines(output.rpartition(b"\n")[0].decode())
            assert process.returncode < 0 or len(results) == COUNT
            assert finished.isdisjoint(item["source"] for item in server.items[before:])
            for number, result in enumerate(results):
                assert result["source"] == sources[number]
                if is_finished(number, result):
                    finished.add(result["source"])

    assert sum(status < 0 for status in exits) == KILLS and 2 in exits and exits[-1] == 1
    assert saboteur.dealt.keys() == EVERY_FAULT.keys()
    # A kill costs the requests that were under way, and nothing else is paid for twice.
    assert saboteur.repeats() <= KILLS * CONCURRENCY


def is_finished(number, result):
    if result["status"] == "failed":
        assert result["text"] == "" and result["reasons"]
        return False
    assert result["text"].endswith(f" {{n{number}}} {number}.")
    assert (result["status"] == "review") == (JUNK in result["text"])
    if result["status"] == "review" and result["attempts"] == 1:
        return False  # its retry is still to come
    assert result["text"] == expected(number)
    return True
