"""Reads a pack's `sense.toml`: which tags say who, and which words have to agree."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fstgate.files.text import read_toml
from fstgate.language.meanings import Meaning, meanings_in
from fstgate.language.pack_file import FORMAT, _pattern, _Table

Pattern = re.Pattern[str]
_NEVER = re.compile("(?!)")


class Rewrite(NamedTuple):
    """Turns one reading into another, for the generator to spell."""

    old: Pattern
    new: tuple[str, ...]

    def of(self, reading: str) -> list[str]:
        return [
            reading[: match.start()]
            + (match.expand(new) if "\\" in new else new)
            + reading[match.end() :]
            for new in self.new
            for match in self.old.finditer(reading)
        ]


class Signs(NamedTuple):
    """How the language shows one meaning."""

    tags: Mapping[str, Pattern]
    """By the plain word for what they say."""
    words: Mapping[str, str]
    """Each with the plain word for what it says."""
    may: Pattern
    """Readings that can carry it, and need not."""
    loose: Pattern
    """Tags with which it is often said and not meant, as "my mother" is for "mother"."""


@dataclass(frozen=True, eq=False)
class Agreement:
    """Two words that have to agree. The `word` is the one to mend, and the `noun` stays."""

    word: Pattern
    noun: Pattern
    features: tuple[str, ...]
    as_object: bool
    """Whether the word is a verb, and not one that stands beside its noun."""
    unless: tuple[tuple[Pattern, Pattern], ...]
    """Readings of the two under which they need not agree."""
    particle: Pattern
    """The word's readings as a particle, which never opens a clause or follows a verb."""
    alone: tuple[tuple[Pattern, Pattern], ...]
    """A reading of the word, and one of a verb that can take it without a noun."""
    after_too: bool
    rewrites: tuple[Rewrite, ...]


@dataclass(frozen=True)
class Sense:
    tagged: Pattern
    """A reading without this, as from a word list, tells nothing."""
    verb: Pattern
    statement: Pattern
    of_others: Pattern
    """A verb that speaks of neither the speaker nor the hearer, and could."""
    asides: frozenset[str]
    idioms: tuple[str, ...]
    readings: Mapping[str, tuple[str, ...]]
    """Those that analyzers lack."""
    signs: Mapping[Meaning, Signs]
    persons: tuple[Rewrite, ...]
    features: Mapping[str, Mapping[str, Pattern]]
    agreements: tuple[Agreement, ...]


def read_sense(folder: Path) -> Sense | None:
    path = folder / "sense.toml"
    if not path.exists():
        return None
    top = _Table(read_toml(path), path)
    if top.number("format", FORMAT) > FORMAT:
        raise top.error("format", "is newer than this fstgate reads. Upgrade fstgate.")
    readings, meanings = top.table("readings"), top.table("meanings")
    kinds, rules = top.table("features"), top.table("agreement")
    features = {name: _patterns(kinds.table(name)) for name in kinds.names()}
    sense = Sense(
        tagged=_pattern(top, "tagged") or re.compile("[+<]"),
        verb=_optional(top, "verb"),
        statement=_optional(top, "statement"),
        of_others=_optional(top, "of_others"),
        asides=frozenset(top.texts("asides")),
        idioms=top.texts("idioms"),
        readings={word: readings.texts(word) for word in readings.names()},
        signs={one: _signs(meanings.table(one)) for one in meanings_in(meanings)},
        persons=_rewrites(top.table("persons")),
        features=features,
        agreements=tuple(_agreement(rules.table(name), features) for name in rules.names()),
    )
    top.refuse_unread()
    return sense


def _optional(table: _Table, key: str) -> Pattern:
    return _pattern(table, key) or _NEVER


def _patterns(table: _Table) -> dict[str, Pattern]:
    return {name: _optional(table, name) for name in table.names()}


def _signs(table: _Table) -> Signs:
    words = table.table("words")
    return Signs(
        tags=_patterns(table.table("tags")),
        words={word: label for label in words.names() for word in words.texts(label)},
        may=_optional(table, "may"),
        loose=_optional(table, "loose"),
    )


def _key(table: _Table, key: str) -> Pattern:
    try:
        return re.compile(key)
    except re.error as error:
        raise table.error(key, f"is not a regular expression: {error}") from None


def _rewrites(table: _Table) -> tuple[Rewrite, ...]:
    rewrites = tuple(Rewrite(_key(table, key), table.texts(key)) for key in table.names())
    for old, replacements in rewrites:
        try:
            for new in replacements:
                old.sub(new, "")
        except (re.error, IndexError) as error:
            raise table.error(old.pattern, f"has a bad replacement: {error}") from None
    return rewrites


def _pairs(table: _Table) -> tuple[tuple[Pattern, Pattern], ...]:
    return tuple((_key(table, key), _optional(table, key)) for key in table.names())


def _agreement(table: _Table, features: Mapping[str, object]) -> Agreement:
    named = table.texts("features")
    if not named or not features.keys() >= set(named):
        raise table.error("features", "must list names from the table `features`")
    return Agreement(
        word=_key(table, table.text("word", required=True)),
        noun=_key(table, table.text("noun", required=True)),
        features=named,
        as_object=table.flag("as_object"),
        unless=_pairs(table.table("unless")),
        particle=_optional(table, "particle"),
        alone=_pairs(table.table("alone")),
        after_too=table.flag("after_too"),
        rewrites=_rewrites(table.table("rewrites")),
    )
