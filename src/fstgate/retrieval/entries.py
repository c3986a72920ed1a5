"""Reads the entries of a glossary, dictionary or memory, in the format that its name tells."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fstgate.errors import InputError
from fstgate.files.marks import is_sealed
from fstgate.files.tables import read_table
from fstgate.language.morphology import Morphology
from fstgate.language.pack import Pack
from fstgate.language.source import SourceLanguage
from fstgate.language.validators import NoValidator
from fstgate.retrieval import exchange, json_entries
from fstgate.retrieval.columns import CLASS_NAMES, Columns
from fstgate.retrieval.entry import Entry
from fstgate.retrieval.sides import Sides

__all__ = ["Entry", "read_entries"]

log = logging.getLogger("fstgate")

_READERS = {
    ".json": json_entries.read,
    ".importjson": json_entries.read,
    ".jsonl": json_entries.read_lines,
    ".ndjson": json_entries.read_lines,
    ".po": exchange.read_po,
    ".tmx": exchange.read_tmx,
    ".lift": exchange.read_lift,
}


def read_entries(
    path: Path, pack: Pack, source: SourceLanguage, morphology: Morphology | None = None
) -> list[Entry]:
    """An entry with no translation yet is passed over. The analyzer helps to tell the sides."""
    sides = Sides(morphology or Morphology(pack, NoValidator()), source)
    reader = _READERS.get(path.suffix.lower())
    found = reader(path, pack, source) if reader else _from_table(path, sides)
    entries = [entry for entry in found if entry.source and entry.target]
    if not entries:
        raise InputError(
            f"{path}: no entries. Each needs a source text in {source.name} ({source.code}) and "
            f"its translation into {pack.name} ({pack.code})."
        )
    if sides.is_backwards(path, [(one.source, one.target) for one in entries], labelled=True):
        found_in = f"{path} has {pack.name} where {source.name} should be"
        log.warning("%s, so it is read the other way round.", found_in)
        return [replace(one, source=one.target, target=one.source) for one in entries]
    return entries


def _from_table(path: Path, sides: Sides) -> Iterator[Entry]:
    pack, source = sides.morphology.pack, sides.source
    columns = {
        "source": ["source", "term", "src", "source text", source.code, source.name],
        "target": ["target", "translation", "tgt", "target text", "reference", *pack.names()],
        "class": list(CLASS_NAMES),
    }
    required, guide = ["source", "target"], Columns(path, sides)
    for row in read_table(path, columns, required=required, named_only=["segment"], guide=guide):
        cells, place = row.cells, f"{path}, line {row.line}"
        private = is_sealed(cells["segment"])
        yield Entry(cells["source"], cells["target"], cells["class"], place, private=private)
