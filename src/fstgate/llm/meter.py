"""Counts what a run spends, holds it to a budget, and lets any thread stop it."""

import math
import os
import threading
from dataclasses import dataclass

from fstgate.errors import SetupError
from fstgate.llm.errors import OverBudget, RunStopped
from fstgate.llm.usage import Usage, price

POLL = 0.05
"""Seconds between looks at whether the run was stopped, wherever a thread waits."""

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Order:
    """A request about to be sent, as far as its cost goes."""

    model: str
    prompt_tokens: int
    max_tokens: int
    prices: tuple[float, float] | None = None


@dataclass(frozen=True)
class _Bills:
    """What a model's bills so far say about the next. Each rate blames one side for all of it."""

    dearest: float = 0.0
    largest: int = 1
    per_prompt_token: float = 0.0
    per_completion_token: float = math.inf

    def after(self, order: Order, usage: Usage) -> "_Bills":
        cost, written = usage.known_cost, usage.completion_tokens or order.max_tokens
        return _Bills(
            max(self.dearest, cost),
            max(self.largest, order.prompt_tokens + order.max_tokens),
            max(self.per_prompt_token, cost / max(order.prompt_tokens, 1)),
            min(self.per_completion_token, cost / max(written, 1)) or self.per_completion_token,
        )

    def likely(self, order: Order) -> float:
        scaled = self.dearest * max(1, (order.prompt_tokens + order.max_tokens) / self.largest)
        if order.prices is None:
            return scaled
        return max(scaled, price(order.prices, order.prompt_tokens, order.max_tokens))

    def worst(self, order: Order) -> float:
        if order.prices is not None or not self.dearest:
            return self.likely(order)
        full = order.max_tokens * self.per_completion_token
        return max(self.likely(order), order.prompt_tokens * self.per_prompt_token + full)


class Meter:
    """One per run. What it counts also counts against `parent`, whose stop is its stop.

    Under `max_cost`, requests go together only while the budget would cover every one of them
    running to its token limit. Past that they go singly, until the next is not expected to fit.
    A model's first request always goes alone, and without prices its cost cannot be foreseen.
    """

    def __init__(self, max_cost: float | None = None, parent: "Meter | None" = None) -> None:
        if max_cost is not None and not max_cost >= 0:
            raise SetupError(f"The cost limit must be zero or more dollars, not {max_cost}.")
        self.max_cost = max_cost
        self.session = os.urandom(16).hex()
        self._chain: tuple[Meter, ...] = (self, *parent._chain) if parent else (self,)
        self._changed: threading.Condition = parent._changed if parent else threading.Condition()
        self._bills: dict[str, _Bills] = parent._bills if parent else {}
        self._by_model: dict[str, Usage] = {}
        self._held: list[float] = []
        self._lost = 0  # attempts that may have been billed, but whose bill never came
        self._reason: str | None = None
        self._error: type[RunStopped] = RunStopped
        self._abandoned = False

    @property
    def by_model(self) -> dict[str, Usage]:
        with self._changed:
            return dict(self._by_model)

    @property
    def total(self) -> Usage:
        return sum(self.by_model.values(), Usage())

    @property
    def stopped(self) -> str | None:
        """Why the run was stopped, if it was."""
        return next((m._reason for m in self._chain if m._reason is not None), None)

    def stop(
        self, reason: str, *, finish: bool = False, error: type[RunStopped] = RunStopped
    ) -> None:
        """Make waiting and later calls raise `error`.

        With `finish`, requests already sent, and so paid for, still return their answers.
        Stopping again for the same reason changes nothing.
        """
        with self._changed:
            if reason != self.stopped and not finish:
                self._abandoned = True
            if self._reason is None:
                self._error, self._reason = error, reason  # in this order: `check` takes no lock
            self._changed.notify_all()

    def check(self, *, sent: bool = False) -> None:
        """Raise if the run has stopped; for a request already `sent`, only if it was abandoned."""
        first = next((m for m in self._chain if m._reason is not None), None)
        if first and (not sent or any(m._abandoned for m in self._chain)):
            raise first._error(first._reason)

    def reserve(self, order: Order) -> float:
        """Wait until the budget has room for `order`. Pass the result to `settle`."""
        with self._changed:
            while True:
                self.check()
                if all(self._fits(order, meter) for meter in self._chain):
                    break
                self._changed.wait(POLL)
            bills = self._bills.get(order.model)
            held = bills.worst(order) if bills else math.inf
            for meter in self._chain:
                meter._held.append(held)
            return held

    def settle(self, order: Order, held: float, usage: Usage, *, answered: bool) -> None:
        """Count one attempt. `answered` means that a whole completion came, so a bill was due."""
        with self._changed:
            for meter in self._chain:
                meter._held.remove(held)
            self.record(order.model, usage)
            if answered and usage.cost is not None:
                bills = self._bills.get(order.model, _Bills())
                self._bills[order.model] = bills.after(order, usage)
            elif answered:
                self._stop_unpriced(order.model)
            self._changed.notify_all()

    def record(self, model: str, usage: Usage) -> None:
        """Count usage for which nothing was reserved."""
        with self._changed:
            for meter in self._chain:
                meter._by_model[model] = meter._by_model.get(model, Usage()) + usage
                meter._lost += usage.cost is None

    def _fits(self, order: Order, budget: "Meter") -> bool:
        if budget.max_cost is None:
            return True
        bills = self._bills.get(order.model)
        likely = (bills or _Bills()).likely(order)
        spent = budget.total.known_cost
        left = budget.max_cost - spent - budget._lost * likely
        if budget._held:
            return bills is not None and sum(budget._held) + bills.worst(order) <= left
        if left <= 0 or likely > left + _ROUNDING:
            lost = f", and {budget._lost} broken requests may be billed" if budget._lost else ""
            self.stop(
                f"Stopped at the cost limit of ${budget.max_cost:g}: ${spent:.4f} is spent{lost}. "
                "The next request might pass the limit; raise --max-cost to go on.",
                finish=True,
                error=OverBudget,
            )
            self.check()
        return True

    def _stop_unpriced(self, model: str) -> None:
        for meter in self._chain:
            if meter.max_cost is not None:
                meter.stop(
                    f"The cost limit cannot be kept, because {model} does not report its cost. "
                    "Set `prices` (dollars per million prompt and completion tokens), "
                    "or leave out --max-cost.",
                    finish=True,
                )
