"""Which format a file has. Each one's parser is imported when it is first needed."""

from importlib import import_module
from pathlib import Path

from fstgate.errors import InputError
from fstgate.formats.catalog import Catalog, Languages
from fstgate.formats.document import Document
from fstgate.formats.endings import unknown_format

FORMATS = {
    ".json": "json",
    ".arb": "json",
    ".po": "po",
    ".pot": "po",
    ".xlf": "xliff",
    ".xliff": "xliff",
    ".xml": "android",
    ".strings": "strings",
    ".stringsdict": "stringsdict",
    ".xcstrings": "xcstrings",
    ".properties": "properties",
    ".ftl": "fluent",
    ".yml": "yaml",
    ".yaml": "yaml",
    ".csv": "table",
    ".tsv": "table",
    ".xlsx": "table",
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "mdx",
    ".txt": "plain",
    ".docx": "docx",
    ".pptx": "pptx",
    ".html": "html",
    ".htm": "html",
    ".srt": "srt",
    ".vtt": "vtt",
    ".pdf": "pdf",
}
_DOCUMENTS = ("markdown", "mdx", "plain", "docx", "pptx", "html", "srt", "vtt", "pdf")
_MODULES = {"srt": "subtitles", "vtt": "subtitles"}
_TRANSLATED_AS = {".pot": (".po",), ".pdf": (".docx", ".md")}
"""Files that are never a target, and the endings that their targets take, the usual one first."""


def format_of(path: Path) -> str:
    try:
        return FORMATS[path.suffix.lower()]
    except KeyError:
        raise InputError(unknown_format(path, FORMATS)) from None


def is_document(path: Path) -> bool:
    return format_of(path) in _DOCUMENTS


def target_endings(source: Path) -> tuple[str, ...]:
    """What a file's translation may end in, the usual ending first."""
    return _TRANSLATED_AS.get(source.suffix.lower(), (source.suffix,))


def is_multilingual(path: Path) -> bool:
    """Whether one file, and so one record, serves several target languages."""
    return format_of(path) == "xcstrings"


def read_catalog(path: Path, data: bytes, languages: Languages) -> Catalog:
    name = format_of(path)
    catalog: type[Catalog] = getattr(import_module(f"fstgate.formats.{name}"), name.title())
    return catalog(str(path), data, languages)


def read_document(
    path: Path, data: bytes, languages: Languages | None = None, target: Path | None = None
) -> Document:
    """Its passages, in order, are `.prose.passages`. A source is read for a language and target."""
    name = _MODULES.get(format_of(path), format_of(path))
    module = import_module(f"fstgate.formats.{name}")
    if name == "pdf":
        as_markdown = target is not None and format_of(target) == "markdown"
        document: Document = module.read(str(path), data, languages, as_markdown=as_markdown)
    else:
        document = getattr(module, name.title())(str(path), data, languages)
    return document
