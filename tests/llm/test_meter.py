from concurrent.futures import ThreadPoolExecutor

import pytest

from fstgate.llm import Meter, OverBudget, RunStopped, Usage, estimate_tokens
from tests.llm.asking import ask, ask_many
from tests.standin import FAULTS, Fault, always, first


def test_an_unknown_cost_is_not_zero():
    total = sum([Usage(1, 2, 3, 0.5), Usage(1, 2, 3, None), Usage(cost=0.25)], Usage())
    assert total == Usage(2, 4, 6, None, known_cost=0.75)
    assert (Usage() + Usage(cost=0.5)).cost == 0.5


def test_syllabics_take_more_tokens():
    assert estimate_tokens("ᓀᐦᐃᔭᐤ") > estimate_tokens("nehiyaw") > estimate_tokens("") == 0


@pytest.mark.parametrize(
    ("usage", "prices", "cost"),
    [
        ({}, None, None),
        ({"cost": -1}, None, None),
        ({"cost": 0}, (1, 1), 0),
        ({"prompt_tokens": 10**6, "completion_tokens": 10**5}, (2, 10), 3),
        ({"cost": 1, "cost_details": {"upstream_inference_cost": 2}}, None, 1),
        ({"cost": 1, "cost_details": {"upstream_inference_cost": 2}, "is_byok": True}, None, 3),
        ({"cost": 1, "is_byok": True}, None, None),
    ],
)
def test_cost(connect, usage, prices, cost):
    _, model = connect(always(Fault(usage=usage)), prices=prices)
    meter = Meter()
    ask(model, meter)
    assert meter.total.cost == meter.by_model["m"].cost == cost


@pytest.mark.parametrize(("name", "cost"), [("null_content", 2), ("internal", 1), ("cut", None)])
def test_failed_attempts_count(connect, name, cost):
    _, model = connect(first(1, FAULTS[name]), cost=1)
    meter = Meter()
    assert ask(model, meter) == "DOG"
    assert (meter.total.requests, meter.total.cost) == (2, cost)


@pytest.mark.parametrize(
    "billing",
    [{"cost": 0.01}, {"cost": lambda p, c: p * 1e-4 + c * 5e-4}, {"prices": (100, 100)}],
)
def test_the_budget_holds_under_concurrency(connect, billing):
    server, model = connect(delay=0.02, **billing)
    meter = Meter(0.3)
    results = ask_many(model, 100, meter)
    assert 0.27 < meter.total.cost <= 0.3 + 1e-9
    assert results.count("DOG") == len(server.requests)
    assert server.most_at_once > 1
    assert all("--max-cost" in str(result) for result in results if result != "DOG")


def test_the_budget_holds_when_later_answers_are_longer(connect):
    full = Fault(usage={"completion_tokens": 100, "cost": 0.1})
    short = Fault(usage={"completion_tokens": 2, "cost": 0.002})
    _, model = connect(lambda number, body: short if number == 1 else full, delay=0.02)
    meter = Meter(0.35)
    ask_many(model, 40, meter)
    assert meter.total.cost == pytest.approx(0.302)


def test_lost_replies_use_up_the_budget(connect):
    server, model = connect(lambda number, body: FAULTS["cut"] if number > 1 else None, cost=1)
    ask_many(model, 20, Meter(4))
    assert len(server.requests) == 4


def test_a_budget_without_costs_stops_after_one_request(connect):
    server, model = connect(delay=0.02)
    results = ask_many(model, 20, Meter(5))
    assert results.count("DOG") == len(server.requests) == 1
    assert sum("`prices`" in str(result) for result in results) == 19


@pytest.mark.parametrize(("budget", "prices"), [(0, None), (0.001, (100, 100))])
def test_nothing_is_sent_if_nothing_fits(connect, budget, prices):
    server, model = connect(prices=prices)
    assert type(ask(model, Meter(budget))) is OverBudget and not server.requests


def test_one_budget_across_runs(connect):
    _, model = connect(cost=1, delay=0.01)
    parent = Meter(10)
    runs = [Meter(parent=parent) for _ in range(30)]
    runs[0].stop("This one only.")
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda run: ask(model, run), runs))
    assert results.count("DOG") == parent.total.cost == sum(run.total.cost for run in runs) == 10
    parent.stop("Closing.")
    assert str(ask(model, Meter(parent=parent))) == "Closing."


@pytest.mark.parametrize("error", [RunStopped, OverBudget])
def test_what_a_stop_raises_does_not_depend_on_its_words(error):
    parent = Meter()
    parent.stop("Stopped at the cost limit, says the provider", error=error)
    parent.stop("later")
    with pytest.raises(RunStopped, match="says the provider") as raised:
        Meter(parent=parent).check()
    assert raised.type is error
