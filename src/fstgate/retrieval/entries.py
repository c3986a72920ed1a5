"""Reads the entries of a glossary, dictionary or memory, in the format that its name tells.

A test set is read here too.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fstgate.errors import InputError
from fstgate.files.marks import is_sealed
from fstgate.files.tables import read_table
from fstgate.language.codes import codes_of
from fstgate.language.morphology import Morphology
from fstgate.language.orthography import nfc
from fstgate.language.pack import Pack
from fstgate.language.source import SourceLanguage
from fstgate.language.validators import NoValidator
from fstgate.retrieval import exchange, json_entries
from fstgate.retrieval.columns import CLASS_NAMES, Columns
from fstgate.retrieval.entry import LABELS, Entry, Listing
from fstgate.retrieval.sides import Sides

__all__ = ["Entry", "facing_forward", "is_known_format", "read_entries", "read_listing"]

log = logging.getLogger("fstgate")

_JSON = {
    ".json": json_entries.read,
    ".importjson": json_entries.read,
    ".jsonl": json_entries.read_lines,
    ".ndjson": json_entries.read_lines,
}
_EXCHANGE = {".po": exchange.read_po, ".tmx": exchange.read_tmx, ".lift": exchange.read_lift}


def read_entries(
    path: Path, pack: Pack, source: SourceLanguage, morphology: Morphology | None = None
) -> list[Entry]:
    """An entry with no translation yet is passed over. The analyzer helps to tell the sides."""
    sides = Sides(morphology or Morphology(pack, NoValidator()), source)
    listing = read_listing(path, sides)
    start, end = listing.languages[0] or source.code, listing.languages[1] or pack.code
    if not (source.is_called(start) and exchange.is_target(pack, end)):
        raise InputError(
            f"{path} goes from {start} to {end}, but this run goes from {source.code} to "
            f"{pack.code}. Check --lang and --source-lang."
        )
    found = listing.entries if listing.tidied else map(_tidied, listing.entries)
    entries = [entry for entry in found if entry.source and entry.target]
    if not entries:
        raise InputError(
            f"{path}: no entries. Each needs a source text in {source.name} ({source.code}) and "
            f"its translation into {pack.name} ({pack.code})."
        )
    return facing_forward(path, entries, sides)


def read_listing(path: Path, sides: Sides, target_names: Sequence[str] = ()) -> Listing:
    """`target_names` are more names for the target's key or column."""
    suffix = path.suffix.lower()
    if suffix in _JSON:
        return _JSON[suffix](path, target_names)
    if suffix in _EXCHANGE:
        # These formats hold other languages too, and what is not translated yet.
        found = _EXCHANGE[suffix](path, sides.morphology.pack, sides.source)
        return Listing([entry for entry in found if entry.source and entry.target])
    return Listing(list(_from_table(path, sides, target_names)))


def is_known_format(path: Path) -> bool:
    """A file of any other name is taken for a table."""
    return path.suffix.lower() in (*_JSON, *_EXCHANGE, ".tsv", ".csv", ".xlsx")


def facing_forward(path: Path, entries: Sequence[Entry], sides: Sides) -> list[Entry]:
    if sides.is_backwards(path, [(one.source, one.target) for one in entries], labelled=True):
        found_in = f"{path} has {sides.morphology.pack.name} where {sides.source.name} should be"
        log.warning("%s, so it is read the other way round.", found_in)
        return [replace(one, source=one.target, target=one.source) for one in entries]
    return list(entries)


def _tidied(entry: Entry) -> Entry:
    written = [entry.source, entry.target, entry.word_class]
    source, target, word_class = tidy = [nfc(text).strip() for text in written]
    if tidy == written:
        return entry
    return replace(entry, source=source, target=target, word_class=word_class)


def _from_table(path: Path, sides: Sides, target_names: Sequence[str]) -> Iterator[Entry]:
    pack, source = sides.morphology.pack, sides.source
    targets = ["target", "translation", "tgt", "target text", "reference", *target_names]
    columns = {
        "source": ["source", "term", "src", "source text", source.code, source.name],
        "target": [*targets, *pack.names()],
        "class": list(CLASS_NAMES),
    }
    columns["source"] += codes_of(source.code)
    required, guide, named = (
        ["source", "target"],
        Columns(path, sides),
        ["segment", "like", *LABELS],
    )
    for row in read_table(path, columns, required=required, named_only=named, guide=guide):
        cells, place = row.cells, f"{path}, line {row.line}"
        labels = {name: cells[name] for name in LABELS if cells[name]} or None
        texts = cells["source"], cells["target"], cells["class"]
        private = is_sealed(cells["segment"])
        yield Entry(*texts, place, private=private, labels=labels, like=cells["like"])
