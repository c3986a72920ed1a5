"""Reads a test set, and given translations of it."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fstgate.errors import InputError
from fstgate.files.marks import is_local_only
from fstgate.files.text import read_text, sha256, split_lines
from fstgate.retrieval.entries import facing_forward, is_known_format, read_listing
from fstgate.retrieval.entry import Entry, EntryFile
from fstgate.retrieval.sides import Sides

_REFERENCE_NAMES = ("reference", "ref", "expected")


@dataclass(frozen=True, slots=True)
class CorpusEntry:
    id: int | str
    source: str
    reference: str
    difficulty: int | str | None = None
    domain: str | None = None


@dataclass(frozen=True)
class Corpus:
    id: str
    sha256: str
    pairs: Sequence[CorpusEntry]
    private: bool = False
    target: str = ""
    """The target language, where the file names it."""
    normalisation: str = "none"


def read_corpus(path: Path, sides: Sides, references: Path | None = None) -> Corpus:
    """Any file that a memory may be. With `references`, both files are plain lines."""
    if references:
        digest = hashlib.sha256(f"{sha256(path)}{sha256(references)}".encode()).hexdigest()
        listing = EntryFile(list(_parallel(path, references)), tidied=False)
    else:
        listing, digest = _listing(path, sides), sha256(path)
    if not listing.entries:
        raise InputError(f"{path}: the corpus is empty. Each entry needs a source and a reference.")
    _refuse_gaps(listing.entries)
    entries = listing.entries if references else facing_forward(path, listing.entries, sides)
    marked = any(is_local_only(file) for file in (path, references) if file)
    return Corpus(
        listing.name or path.stem,
        digest,
        _pairs(entries, from_cells=listing.tidied),
        # One entry that must stay on this machine keeps the whole corpus here.
        marked or any(entry.private for entry in entries),
        listing.languages[1],
        "corpus cells trimmed and in NFC" if listing.tidied else "none",
    )


def read_hypotheses(path: Path, count: int) -> list[str]:
    """One line for each entry. An empty line is an empty translation."""
    lines = split_lines(read_text(path))
    if len(lines) < count or any(map(str.strip, lines[count:])):
        raise InputError(
            f"{path} has {len(lines):,} lines, but the corpus has {count:,} entries. Give one "
            "line for each entry, and an empty line where there is no translation."
        )
    return lines[:count]


def _listing(path: Path, sides: Sides) -> EntryFile:
    try:
        return read_listing(path, sides, _REFERENCE_NAMES)
    except InputError as error:
        if not path.is_file() or is_known_format(path):
            raise
        raise InputError(f"{error} For a file of source lines, add --references FILE.") from None


def _number(cell: str) -> int | str:
    """So that a table gives the ids that JSON would. `007` stays text.

    So does a number of more than 15 digits, which readers of JSON would round.
    """
    whole = cell.removesuffix(".0")
    return (
        int(whole) if whole.isdecimal() and len(whole) < 16 and str(int(whole)) == whole else cell
    )


def _parallel(sources: Path, references: Path) -> Iterator[Entry]:
    left, right = (split_lines(read_text(path).rstrip()) for path in (sources, references))
    if len(left) != len(right):
        raise InputError(
            f"{sources} has {len(left):,} lines, but {references} has {len(right):,}. "
            "They must match line for line."
        )
    for number, (source, reference) in enumerate(zip(left, right, strict=True), 1):
        at_fault = references if source.strip() else sources
        yield Entry(source, reference, place=f"{at_fault}, line {number}")


def _refuse_gaps(entries: Sequence[Entry]) -> None:
    """A memory passes over such an entry. Here that would shift every line of the hypotheses."""
    for entry in entries:
        for side, text in (("source", entry.source), ("reference", entry.target)):
            if not text.strip():
                raise InputError(f'{entry.place}: "{side}" is missing or empty.')


def _pairs(entries: Sequence[Entry], *, from_cells: bool) -> list[CorpusEntry]:
    pairs: list[CorpusEntry] = []
    seen: dict[str, str] = {}
    domains: dict[str, str] = {}
    unnamed: list[str] = []
    for entry in entries:
        place = entry.place
        name, level, domain = (_label(entry, field) for field in ("id", "difficulty", "domain"))
        if from_cells:
            name, level = (one and _number(str(one)) for one in (name, level))
        if name is None:
            unnamed.append(place)
            name = len(pairs) + 1
        elif (first := seen.setdefault(str(name), place)) != place:
            raise InputError(f"{place}: the id {name!r} is repeated. It is first used at {first}.")
        # Health and health are one domain, spelt as it first was.
        written = "" if domain is None else str(domain).strip()
        domain = domains.setdefault(written.casefold(), written) or None
        pairs.append(CorpusEntry(name, entry.source, entry.target, level, domain))
    if unnamed and seen:
        raise InputError(f'{unnamed[0]}: "id" is missing. Give every entry an id, or none.')
    return pairs


def _label(entry: Entry, field: str) -> int | str | None:
    value = (entry.labels or {}).get(field)
    if value is None or value == "":
        return None
    if isinstance(value, float):
        return int(value) if value.is_integer() else str(value)
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise InputError(f'{entry.place}: "{field}" must be a number or a string.')
    return value
