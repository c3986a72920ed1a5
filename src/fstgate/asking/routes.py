"""Which model is asked, and in which form: in batches of JSON, or one plain string at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from fstgate.llm import Model

STRIKES = 8
"""How many unreadable replies show that a model cannot do batches, or that a text upsets it."""
_PARDON = 3


@dataclass(eq=False)
class Route:
    """One way to an answer."""

    model: Model
    plain: bool = False
    constrained: bool = False
    optional: bool = False
    """Whether the next route is the same model with plain strings, should batches fail."""
    last_resort: bool = False
    """Whether it is that next route, which the user did not choose."""
    strikes: int = 0
    no_room: str = ""
    """The model's words, if its latest strike was for a prompt that it had no room for."""
    suspicion: float = 0.0
    """What recent replies add to the log of the odds that the next has misplaced answers."""

    @property
    def in_doubt(self) -> bool:
        return self.optional and self.strikes >= STRIKES

    def note_readable(self) -> None:
        """Only a model that spoils over three replies in four builds up strikes."""
        self.strikes -= _PARDON

    def note_unreadable(self, weight: int = 1, no_room: str = "") -> None:
        self.no_room = no_room
        self.strikes += weight

    def give_another_try(self) -> None:
        """Each run tries a batch again, so that a bad minute does not mark a server for life."""
        self.strikes = min(self.strikes, STRIKES - 1)


def routes_to(model: Model, one_string: bool | None, *, constrained: bool = False) -> list[Route]:
    """With `one_string` None, batches come first."""
    if one_string is None:
        return [Route(model, optional=True), Route(model, plain=True, last_resort=True)]
    return [Route(model, one_string, constrained)]


@dataclass(frozen=True)
class Chain:
    """Each list is in order of preference."""

    drafts: Sequence[Route]
    retries: Sequence[Route]

    @property
    def routes(self) -> list[Route]:
        return [*self.drafts, *self.retries]

    @property
    def models(self) -> list[Model]:
        return list(dict.fromkeys(route.model for route in self.routes))
