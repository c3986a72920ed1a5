"""What a retry may change in order to mend a problem of sense."""

from dataclasses import replace

import pytest

from fstgate.messages.problems import Kind, Problem
from fstgate.pipeline.attempts import Attempt, objection


@pytest.mark.parametrize(
    ("draft", "kind", "place", "retry", "wins"),
    [
        ("kiwâpamâw atim", "person", "kiwâpamâw", "niwâpamâw atim", True),
        ("kiwâpamâw atim", "person", "kiwâpamâw", "niwâpamâw minôs", False),
        ("kiwâpamâw atim", "person", "kiwâpamâw", "niwâpamâw atim ôta", False),
        ("kiwâpamâw atim", "person", "kiwâpamâw", "atim", False),
        ("wâpamêw atim", "person", "", "niwâpamâw atim", True),
        ("ôma atim nipâw", "agreement", "ôma", "awa atim nipâw", True),
        ("ôma atim nipâw", "agreement", "ôma", "awa atim mîcisow", False),
        ("atim nipâw", "negation", "", "namôya atim nipâw", True),
        ("atim nipâw", "negation", "", "namôya atim mîcisow", False),
        ("atim nipâw", "negation", "", "namôya atim nipâw ôta", False),
        ("namôya atim nipâw", "negation", "namôya", "atim nipâw", True),
        ("namôya atim nipâw", "negation", "namôya", "nipâw", False),
        ("namôya atim nipâw", "negation", "namôya", "atim nipâw ôta", False),
    ],
)
def test_it_may_change_the_word_named_and_no_other(cree, draft, kind, place, retry, wins):
    gate = cree().project.gate
    best = Attempt(draft, replace(gate.check(draft), problems=[Problem(Kind(kind), "", place)]))
    assert (objection(best, Attempt(retry, gate.check(retry)), "", gate) is None) == wins
