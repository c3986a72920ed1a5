"""A model's answer about one term."""

from typing import NamedTuple


class Proposal(NamedTuple):
    text: str
    sense: str = ""
    """What it means word for word, by the account of whoever proposes it."""


class Choice(NamedTuple):
    source: str
    proposals: tuple[Proposal, ...]
    """The first is the model's choice. Empty if it had none, so that it is not asked again."""
    model: str
    local_only: bool = False
    stamp: int = 0
