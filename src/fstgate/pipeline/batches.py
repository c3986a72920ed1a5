"""Groups questions into requests."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from fstgate.asking import Batch, Question
from fstgate.pipeline.questions import Asked
from fstgate.pipeline.task import Task

_MOST_SOURCE_CHARACTERS = 3000
_MOST_REFERENCE_CHARACTERS = 24_000
# Past this many part-filled batches the oldest is sent, so that placing a question stays quick.
_MOST_OPEN = 32
# A small job is spread over a few requests, since a model writes one reply slowly.
_SPREAD, _WORTH_A_REQUEST = 8, 16


@dataclass(eq=False)
class _Group:
    questions: list[Question[Asked]] = field(default_factory=list)
    characters: int = 0
    references: dict[str, int] = field(default_factory=dict)
    """The size of each example and dictionary word. Items that share one pay for it once."""
    shown: set[str] = field(default_factory=set)
    excluded: set[str] = field(default_factory=set)

    def takes(self, task: Task, references: Mapping[str, int]) -> bool:
        """No sentence may travel with a pair that it must not learn from."""
        return (
            self.characters + len(task.masked.text) <= _MOST_SOURCE_CHARACTERS
            and self.shown.isdisjoint(task.sentence.exclude)
            and self.excluded.isdisjoint(task.examples)
            and sum((self.references | dict(references)).values()) <= _MOST_REFERENCE_CHARACTERS
        )

    def add(self, question: Question[Asked], references: Mapping[str, int]) -> None:
        task = question.about.task
        self.questions.append(question)
        self.characters += len(task.masked.text)
        self.references |= references
        self.shown.update(task.examples)
        self.excluded.update(task.sentence.exclude)


def batches(questions: Batch[Asked], largest: int) -> Iterator[Batch[Asked]]:
    """First drafts and retries travel apart, as their instructions differ."""
    for retry in (False, True):
        alike = [one for one in questions if ("draft" in one.about.item) == retry]
        yield from _grouped(alike, largest)


def fit_one_request(count: int, largest: int) -> bool:
    return count <= min(largest, _WORTH_A_REQUEST)


def _grouped(questions: Batch[Asked], largest: int) -> Iterator[Batch[Asked]]:
    size = min(largest, max(_WORTH_A_REQUEST, math.ceil(len(questions) / _SPREAD)))
    groups: deque[_Group] = deque()
    for question in questions:
        task = question.about.task
        references = {key: len(str(pair)) for key, pair in task.examples.items()}
        references |= {f" {word}": len(str(senses)) for word, senses in task.senses.items()}
        group = next((one for one in groups if one.takes(task, references)), None)
        if group is None:
            groups.append(group := _Group())
        group.add(question, references)
        if len(group.questions) == size:
            groups.remove(group)
            yield group.questions
        elif len(groups) > _MOST_OPEN:
            yield groups.popleft().questions
    yield from (group.questions for group in groups)
