"""Reads a pack folder's `pack.toml`, naming the key of anything that is wrong with it."""

import math
import re
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from fstgate.errors import SetupError
from fstgate.files.text import read_toml
from fstgate.language.codes import is_code
from fstgate.language.numerals import DATE_ORDERS, Numbers
from fstgate.language.orthography import Letters, Orthography, nfc
from fstgate.language.pack import (
    Build,
    Building,
    Notes,
    Pack,
    Resource,
    Rule,
    Spelling,
    StemRules,
    Tagset,
)
from fstgate.language.scripts import CONVERTERS, Script

FORMAT = 1
PLURALS = ("zero", "one", "two", "few", "many", "other")
ROLES = ("analyzer", "generator", "dictionary", "glossary", "memory")
_USUAL_PLURAL_FORMS: Mapping[tuple[str, ...], str] = {
    ("other",): "nplurals=1; plural=0;",
    ("one", "other"): "nplurals=2; plural=(n != 1);",
    ("other", "one"): "nplurals=2; plural=(n == 1);",
}
_PLURAL_FORMS = re.compile(r"nplurals *= *([1-6]) *; *plural *=[n\d ()?:|&=!<>%+*/-]+;?")
T = TypeVar("T")


class _Table:
    """One TOML table. Keys are taken out as they are read, so what is left is a misspelling."""

    def __init__(self, values: Mapping[str, Any], path: Path, prefix: str = "") -> None:
        self._values, self._path, self._prefix = dict(values), path, prefix
        self._children: list[_Table] = []

    def error(self, key: str, problem: str) -> SetupError:
        return SetupError(f"{self._path}: `{self._prefix}{key}` {problem}")

    def _take(self, key: str, default: T, kinds: tuple[type, ...], wanted: str) -> T:
        value: T = self._values.pop(key, default)
        if type(value) not in kinds:
            raise self.error(key, f"must be {wanted}")
        return value

    def text(self, key: str, default: str = "", *, required: bool = False) -> str:
        value = self._take(key, default, (str,), "text in quotes")
        if required and not value.strip():
            raise self.error(key, "is missing")
        return nfc(value)

    def number(self, key: str, default: float) -> float:
        value = self._take(key, default, (int, float), "a number")
        if not 0 <= value < math.inf:
            raise self.error(key, "must be a number, 0 or more")
        return value

    def flag(self, key: str, *, default: bool = False) -> bool:
        return self._take(key, default, (bool,), "true or false")

    def texts(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        values = self._take(key, list(default), (list,), "a list of texts")
        if not all(isinstance(value, str) and value for value in values):
            raise self.error(key, "must be a list of texts, none of them empty")
        return tuple(map(nfc, values))

    def letters(self, key: str) -> dict[str, str]:
        table = self.table(key)
        if "" in table.names():
            raise self.error(key, "must not replace an empty text")
        return {nfc(old): table.text(old) for old in table.names()}

    def rules(self, key: str) -> tuple[Rule, ...]:
        none: list[object] = []
        rules = []
        for row in self._take(key, none, (list,), "a list of rules"):
            match row:
                case [str(typed), str(meant), int(cost) | float(cost)] if (
                    0 < cost < math.inf and typed != meant
                ):
                    rules.append((nfc(typed), nfc(meant), float(cost)))
                case _:
                    raise self.error(
                        key, f'holds {row}; a rule is ["typed", "meant", cost above 0]'
                    )
        return tuple(rules)

    def table(self, key: str) -> "_Table":
        none: dict[str, Any] = {}
        child = _Table(
            self._take(key, none, (dict,), "a table"), self._path, f"{self._prefix}{key}."
        )
        self._children.append(child)
        return child

    def names(self) -> list[str]:
        return list(self._values)

    def refuse_unread(self) -> None:
        for key in self._values:
            raise self.error(key, "is not a pack setting")
        for child in self._children:
            child.refuse_unread()


def read_pack(folder: Path) -> Pack:
    path = folder / "pack.toml"
    top = _Table(read_toml(path), path)
    if top.number("format", FORMAT) > FORMAT:
        raise top.error("format", "is newer than this fstgate reads. Upgrade fstgate.")
    plurals = top.texts("plurals", ("one", "other"))
    if "other" not in plurals or not set(plurals) <= set(PLURALS):
        raise top.error("plurals", f"must hold `other`, and only {', '.join(PLURALS)}")
    orthography = _orthography(top.table("orthography"))
    prompt, scripts, resources = top.table("prompt"), top.table("scripts"), top.table("resources")
    builds, building = top.table("builds"), top.table("word_building")
    if not is_code(code := top.text("code", required=True)):
        raise top.error("code", "must be letters, digits and hyphens, like `eus` or `pt-BR`")
    for role in set(resources.names()).difference(ROLES):
        raise resources.error(role, f"is none of {', '.join(ROLES)}")
    pack = Pack(
        folder=folder,
        code=code,
        name=top.text("name", required=True),
        aliases=top.texts("aliases"),
        own_names=top.texts("own_names"),
        source=top.text("source", "en"),
        plurals=plurals,
        plural_forms=_plural_forms(top, plurals),
        notes=Notes(prompt.text("register"), prompt.text("orthography"), prompt.text("grammar")),
        tagset=_tagset(top.table("analyzer")),
        orthography=orthography,
        spelling=_spelling(top.table("spelling")),
        stems=_stems(top.table("stems")),
        building=tuple(_building(building.table(name)) for name in building.names()),
        numbers=_numbers(top.table("numbers")),
        scripts=tuple(_script(name, scripts.table(name), orthography) for name in scripts.names()),
        resources={role: _resource(role, resources.table(role)) for role in resources.names()},
        builds=tuple(_build(name, builds.table(name)) for name in builds.names()),
        untried=top.flag("untried"),
    )
    top.refuse_unread()
    return pack


def read_builds(path: Path) -> dict[str, Build]:
    """A file with nothing in it but tables like a pack's `[builds.NAME]`."""
    top = _Table(read_toml(path), path)
    return {name: _build(name, top.table(name)) for name in top.names()}


def read_numbers(values: Mapping[str, Any], path: Path) -> Numbers:
    """A table like a pack's `[numbers]`, from another file."""
    table = _Table(values, path, "numbers.")
    numbers = _numbers(table)
    table.refuse_unread()
    return numbers


def _numbers(table: _Table) -> Numbers:
    decimal, grouping, dates = table.text("decimal"), table.texts("grouping"), table.texts("dates")
    if decimal not in ("", ".", ",") or (grouping and not decimal):
        raise table.error("decimal", 'must be "." or ","')
    if decimal in grouping:
        raise table.error("grouping", "must not hold the decimal mark")
    if not set(dates) <= set(DATE_ORDERS):
        raise table.error("dates", f"may hold only {', '.join(DATE_ORDERS)}")
    words, units = table.table("words"), table.table("units")
    for key in words.names():
        if not re.fullmatch("[0-9]+(?:/[0-9]+)?", key):
            raise words.error(key, 'is not a number in digits. Write 2 = ["two"]')
    if "" in units.names():
        raise table.error("units", "must not have an empty symbol")
    return Numbers(
        decimal=decimal,
        grouping=grouping,
        dates=dates,
        time_marks=table.texts("time_marks"),
        words={key: words.texts(key) for key in words.names()},
        links=table.texts("links"),
        units={key: units.texts(key) for key in units.names()},
    )


def _plural_forms(top: _Table, plurals: tuple[str, ...]) -> str:
    value = top.text("plural_forms", _USUAL_PLURAL_FORMS.get(plurals, ""))
    if value:
        match = _PLURAL_FORMS.fullmatch(value)
        if not match:
            raise top.error("plural_forms", 'must look like "nplurals=2; plural=(n != 1);"')
        if int(match[1]) > len(plurals):
            raise top.error("plural_forms", f"counts {match[1]} forms, more than `plurals` names")
    return value


def _orthography(table: _Table) -> Orthography:
    return Orthography(
        normalize=table.letters("normalize"),
        equivalent=table.letters("equivalent"),
        lookalike=table.letters("lookalike"),
        letters=table.text("letters"),
        compounds=table.flag("compounds"),
        joiner=table.text("joiner"),
        name_suffixes=table.texts("name_suffixes"),
    )


def _pattern(table: _Table, key: str) -> re.Pattern[str] | None:
    try:
        return re.compile(text) if (text := table.text(key)) else None
    except re.error as error:
        raise table.error(key, f"is not a regular expression: {error}") from None


def _tagset(table: _Table) -> Tagset:
    lemma = _pattern(table, "lemma") or Tagset.lemma
    if lemma.groups != 1:
        raise table.error("lemma", "must have one group, around the lemma")
    return Tagset(
        errors=table.texts("error_tags", Tagset.errors),
        fragments=table.texts("fragment_tags"),
        misspellings=table.texts("misspelling_tags"),
        lemma=lemma,
        stubs=table.texts("stubs"),
    )


def _spelling(table: _Table) -> Spelling:
    return Spelling(
        repair=table.rules("repair"),
        suggest=table.rules("suggest"),
        repair_limit=table.number("repair_limit", Spelling.repair_limit),
        margin=table.number("margin", Spelling.margin),
        spare_listed=table.flag("spare_listed", default=Spelling.spare_listed),
        doubtful=_pattern(table, "doubtful"),
        certain=table.letters("certain"),
        prefixes=_pattern(table, "prefixes"),
        shape=_pattern(table, "shape"),
    )


def _stems(table: _Table) -> StemRules:
    changes = table.table("changes")
    return StemRules(
        start=_pattern(table, "start"),
        start_tags=table.texts("start_tags"),
        start_kinds=table.texts("start_kinds"),
        changes={tag: Letters(changes.letters(tag)) for tag in changes.names()},
        prefixes=table.texts("prefixes"),
    )


def _building(table: _Table) -> Building:
    base, endings = table.texts("base"), table.table("ends")
    ends = {nfc(old): endings.text(old, required=True) for old in endings.names()}
    if not base or not ends:
        raise table.error("ends" if base else "base", "is missing")
    return Building(base, ends, table.texts("then"), table.texts("before"), table.texts("after"))


def _script(name: str, table: _Table, orthography: Orthography) -> Script:
    aliases, converter = table.texts("aliases"), table.text("converter")
    if not converter:
        return Script(name, aliases, Letters(table.letters("letters")))
    if converter not in CONVERTERS:
        raise table.error("converter", f"must be one of {', '.join(CONVERTERS)}")
    return CONVERTERS[converter](name, aliases, orthography)


def _resource(role: str, table: _Table) -> Resource:
    file = table.text("file", required=True)
    # Windows' reading is the stricter one: it knows both kinds of slash, and drives.
    parts = PureWindowsPath(file)
    if parts.anchor or ".." in parts.parts or not parts.name or "\0" in file:
        raise table.error("file", "must name a file inside the pack's folder. Copy the file there.")
    return Resource(
        role=role,
        path=Path(file),
        name=table.text("name", file),
        licence=table.text("licence"),
        credit=table.text("credit"),
        url=table.text("url"),
        sha256=table.text("sha256").lower(),
        local_only=table.flag("local_only"),
    )


def _build(provider: str, table: _Table) -> Build:
    return Build(
        provider=provider,
        repository=table.text("repository"),
        suite=table.text("suite"),
        package=table.text("package"),
        analyzer=table.texts("analyzer"),
        generator=table.texts("generator"),
        licence=table.text("licence"),
        credit=table.text("credit"),
    )
