"""Reads a pack's `inflection.toml`: its tags in a few lines, and the forms worth showing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from fstgate.language.schema import Invalid, read_optional


def _stripped(text: str) -> str:
    return text.strip()


def _affixes(texts: list[str]) -> tuple[str, ...]:
    return tuple(texts)


@dataclass(frozen=True)
class WordClass:
    takes: str = ""
    """Which tags may follow, for a model that chose others."""
    forms: Mapping[str, str] = field(default_factory=dict)
    """Each analysis, with a star for the lemma and its class, and what it means."""

    def __post_init__(self) -> None:
        for form in self.forms:
            if form.count("*") != 1:
                raise Invalid('must have one star, like "*+Pl" = "plural"', "forms", form)


@dataclass(frozen=True)
class Inflection:
    notes: Annotated[str, _stripped] = ""
    prefixes: Annotated[tuple[str, ...], _affixes] = ()
    lemma_endings: Annotated[tuple[str, ...], _affixes] = ("",)
    classes: Mapping[str, WordClass] = field(default_factory=dict)


def read_inflection(folder: Path) -> Inflection:
    """A pack need not have the file."""
    return read_optional(Inflection, folder / "inflection.toml") or Inflection()
