"""Which format a file has. Each one's parser is imported when it is first needed."""

from importlib import import_module
from pathlib import Path

from fstgate.errors import InputError
from fstgate.formats.catalog import Catalog, Languages
from fstgate.formats.endings import unknown_format
from fstgate.formats.prose import Prose

FORMATS = {
    ".json": "json",
    ".arb": "json",
    ".po": "po",
    ".pot": "po",
    ".xlf": "xliff",
    ".xliff": "xliff",
    ".xml": "android",
    ".yml": "yaml",
    ".yaml": "yaml",
    ".csv": "table",
    ".tsv": "table",
    ".xlsx": "table",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "plain",
}
_DOCUMENTS = ("markdown", "plain")


def format_of(path: Path) -> str:
    try:
        return FORMATS[path.suffix.lower()]
    except KeyError:
        raise InputError(unknown_format(path, FORMATS)) from None


def is_document(path: Path) -> bool:
    return format_of(path) in _DOCUMENTS


def read_catalog(path: Path, data: bytes, languages: Languages) -> Catalog:
    name = format_of(path)
    catalog: type[Catalog] = getattr(import_module(f"fstgate.formats.{name}"), name.title())
    return catalog(str(path), data, languages)


def read_prose(path: Path, text: str) -> Prose:
    prose: Prose = import_module(f"fstgate.formats.{format_of(path)}").parse(text)
    return prose
