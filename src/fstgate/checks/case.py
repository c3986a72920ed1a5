"""What a check is shown."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from fstgate.checks.readings import Read, Reader
from fstgate.gate import Checked, Gate
from fstgate.retrieval.glossary import Glossary


class Author(IntEnum):
    """Who wrote a text. The more they are trusted, the fewer checks may hold it."""

    ANYONE = 0
    """A model, or whoever wrote a file that is being checked."""
    EDITOR = 1
    """A person who wrote it in a target file."""
    RESOURCE = 2
    """The user's memory or glossary."""
    REVIEWER = 3


class Case(NamedTuple):
    """One translation, or one branch of a message. Neither text is masked."""

    source: str
    """Empty where it is not known."""
    text: str
    checked: Checked
    """The gate's verdict on each word."""
    gate: Gate
    glossary: Glossary
    reader: Reader | None = None
    """None where the pack has no rules for sense, or there is no analyzer."""
    reads: Sequence[Read] = ()
    """What the reader makes of each word."""
