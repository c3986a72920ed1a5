"""What a file asks for, and what the translator gives it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from fstgate.localize.record import APPROVED, HELD, MEMORY, OURS
from fstgate.pipeline.result import Result

KEY = "key: "
"""Opens a hint that names a key."""


class Wanted(NamedTuple):
    """Strings that are equal in this are translated once."""

    text: str
    context: str


class Use(NamedTuple):
    """A string at one key or passage, and what the target has there."""

    wanted: Wanted
    hint: str
    shipped: str | None
    """Our machine text for this very source, "" if there is no text, and None for any other."""
    by_hand: str | None = None
    """What a person wrote there. None if the place shows what the translator gives."""
    finished: bool = False
    """Whether a person's text is for today's source, and not marked as unfinished."""
    where: str = ""


@dataclass(frozen=True, slots=True)
class Answer:
    """What is needed of a result. A large run cannot keep every word's verdict."""

    kind: str
    """`translated`, `from_memory`, `copied`, `held` or `failed`."""
    text: str = ""
    reason: str = ""
    repaired: bool = False
    owner: str = OURS
    """Whose words these are: the model's, a reviewer's, or else from the user's resources."""
    decided: bool = False
    local_only: bool = False

    @classmethod
    def of(cls, result: Result) -> "Answer":
        status = result.status
        if status == "valid":
            kind, reason = _KINDS.get(result.origin, "from_memory"), ""
        else:
            kind, reason = "held" if status == "review" else "failed", "; ".join(result.reasons)
        repaired = any(word.status == "repaired" for word in result.words)
        owner = APPROVED if result.approved else OURS if result.origin == "model" else MEMORY
        return cls(kind, result.text, reason, repaired, owner, result.decided, result.local_only)

    @property
    def valid(self) -> bool:
        return self.kind not in ("held", "failed")

    def held(self, reason: str) -> "Answer":
        return replace(self, kind="held", text="", reason=reason)


_KINDS = dict.fromkeys(("model", "adapted", "mixed"), "translated") | {"copied": "copied"}
NOT_SENT = Answer("failed", reason="not sent: the run ended first")
UNWRITABLE = "the translation would break the file's syntax, so edit it"


def owner_of(answers: Sequence[Answer]) -> str:
    """Whose a text is that is made of these."""
    owners = {answer.owner for answer in answers}
    if found := next((owner for owner in (APPROVED, MEMORY) if owner in owners), None):
        return found
    return OURS if all(answer.valid for answer in answers) else HELD


def is_accounted_for(answers: Sequence[Answer]) -> bool:
    """Whether the decisions known here have a say in a text that a reviewer once approved."""
    return any(answer.decided or answer.owner == APPROVED for answer in answers)
