"""Reads the entries of a glossary, dictionary or memory, in the format that its name tells."""

from collections.abc import Iterator
from pathlib import Path

from fstgate.errors import InputError
from fstgate.files.marks import is_sealed
from fstgate.files.tables import read_table
from fstgate.language.pack import Pack
from fstgate.language.source import SourceLanguage
from fstgate.retrieval import exchange, json_entries
from fstgate.retrieval.entry import Entry

__all__ = ["Entry", "read_entries"]

_READERS = {
    ".json": json_entries.read,
    ".importjson": json_entries.read,
    ".jsonl": json_entries.read_lines,
    ".ndjson": json_entries.read_lines,
    ".po": exchange.read_po,
    ".tmx": exchange.read_tmx,
    ".lift": exchange.read_lift,
}


def read_entries(path: Path, pack: Pack, source: SourceLanguage) -> list[Entry]:
    """An entry with no translation yet is passed over."""
    found = _READERS.get(path.suffix.lower(), _from_table)(path, pack, source)
    entries = [entry for entry in found if entry.source and entry.target]
    if not entries:
        raise InputError(
            f"{path}: no entries. Each needs a source text in {source.name} ({source.code}) and "
            f"its translation into {pack.name} ({pack.code})."
        )
    return entries


def _from_table(path: Path, pack: Pack, source: SourceLanguage) -> Iterator[Entry]:
    columns = {
        "source": ["source", "term", "src", "source text", source.code, source.name],
        "target": ["target", "translation", "tgt", "target text", "reference", *pack.names()],
        "class": ["class", "pos", "part of speech", "word class"],
    }
    for row in read_table(path, columns, required=["source", "target"], named_only=["segment"]):
        cells, place = row.cells, f"{path}, line {row.line}"
        private = is_sealed(cells["segment"])
        yield Entry(cells["source"], cells["target"], cells["class"], place, private=private)
