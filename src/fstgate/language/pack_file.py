"""Reads a pack folder's `pack.toml`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from fstgate.language.orthography import Letters, Orthography
from fstgate.language.pack import Build, Pack, Replacements
from fstgate.language.schema import TABLE_NAME, Invalid, parse, parse_table, reading
from fstgate.language.scripts import CONVERTERS, Script

_USUAL_PLURAL_FORMS: Mapping[tuple[str, ...], str] = {
    ("other",): "nplurals=1; plural=0;",
    ("one", "other"): "nplurals=2; plural=(n != 1);",
    ("other", "one"): "nplurals=2; plural=(n == 1);",
}
_PLURAL_FORMS = re.compile(r"nplurals *= *([1-6]) *; *plural *=[n\d ()?:|&=!<>%+*/-]+;?")


@dataclass(frozen=True)
class _ScriptTable:
    name: Annotated[str, TABLE_NAME]
    aliases: tuple[str, ...] = ()
    converter: str = ""
    letters: Replacements = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.converter and self.converter not in CONVERTERS:
            raise Invalid(f"must be one of {', '.join(CONVERTERS)}", "converter")
        if self.converter and self.letters:
            raise Invalid("cannot stand beside `converter`. Keep one of the two.", "letters")

    def script(self, orthography: Orthography) -> Script:
        if self.converter:
            return CONVERTERS[self.converter](self.name, self.aliases, orthography)
        return Script(self.name, self.aliases, Letters(self.letters))


def read_pack(folder: Path) -> Pack:
    with reading(folder / "pack.toml") as values:
        tables = parse(Mapping[str, _ScriptTable], values.pop("scripts", {}), "scripts")
        pack = parse_table(Pack, values, folder=folder)
        usual = _USUAL_PLURAL_FORMS.get(pack.plurals, "")
        forms = pack.plural_forms if "plural_forms" in values else usual
        match = _PLURAL_FORMS.fullmatch(forms)
        if forms and not match:
            raise Invalid('must look like "nplurals=2; plural=(n != 1);"', "plural_forms")
        if match and int(match[1]) > len(pack.plurals):
            raise Invalid(f"counts {match[1]} forms, more than `plurals` names", "plural_forms")
    scripts = tuple(table.script(pack.orthography) for table in tables.values())
    return replace(pack, plural_forms=forms, scripts=scripts)


def read_builds(path: Path) -> dict[str, Build]:
    """A file with nothing in it but tables like a pack's `[builds.NAME]`."""
    with reading(path) as values:
        return {name: parse(Build, table, name) for name, table in values.items()}
