"""What is asked about a sentence next, and the names of its answer in the cache."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fstgate.asking import Chain, Question, Route
from fstgate.pipeline.prompts import Item, Prompts
from fstgate.pipeline.task import Task


@dataclass(frozen=True, eq=False)
class Asked:
    task: Task
    item: Item
    """All that the model is told of it."""


class Questions:
    """For one run. A key covers the item alone, so that other batches find the same answers."""

    def __init__(self, chain: Chain, prompts: Prompts) -> None:
        self._prompts = prompts
        self._drafts, self._retries = _names(chain.drafts), _names(chain.retries)

    def next_for(self, task: Task) -> Question[Asked]:
        prompts, routes = self._prompts, self._retries if task.answers else self._drafts
        item = prompts.item(task)
        # One approved sentence is an example for hundreds, which must not all be paid for again.
        # The model's own choices of terms vary with the job, and are left out likewise.
        told = prompts.item(replace(task, chosen=())) if task.chosen else item
        lasting = {name: value for name, value in told.items() if name != "examples"}
        examples = [*task.from_files.values(), *task.lessons]
        in_batch = _digest([prompts.system([lasting]), lasting, examples, len(task.answers)])
        alone = _digest([prompts.plain, task.masked.text])
        keys = {}
        for route, name in routes.items():
            # A plain string has no room for feedback, so asking again would bring the same answer.
            if any(one.model is route.model and (one.plain or route.plain) for one in task.routes):
                break
            keys[route] = name + (alone if route.plain else in_batch)
        # The cache serves every project, and an answer may repeat what one project has approved.
        own = {route: key + task.project for route, key in keys.items()}
        shared = keys if task.project else {}
        return Question(Asked(task, item), own, len(keys) < len(routes), shared_keys=shared)


def _names(routes: Sequence[Route]) -> dict[Route, str]:
    """A route's name covers those ahead of it: a stand-by's answer must not pre-empt theirs."""
    facts = [(route.model.identity, route.plain) for route in routes]
    return {route: _digest(facts[: place + 1]) for place, route in enumerate(routes)}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
