"""Reads a test set, and given translations of it."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fstgate.errors import InputError
from fstgate.files.marks import is_local_only, is_private
from fstgate.files.tables import read_table
from fstgate.files.text import parse_json, read_json, read_text, sha256, split_lines

_NAMES = {
    "source": ("source", "src", "source_text"),
    "reference": ("reference", "ref", "target", "tgt", "translation", "expected", "target_text"),
}
Row = tuple[str, Any]
"""A place in a file, and what stands there."""


@dataclass(frozen=True, slots=True)
class Pair:
    id: int | str
    source: str
    reference: str
    difficulty: int | str | None = None


@dataclass(frozen=True)
class Corpus:
    id: str
    sha256: str
    pairs: Sequence[Pair]
    private: bool = False
    target: str = ""
    """The target language, where the file names it."""
    normalisation: str = "none"


def read_corpus(
    path: Path,
    references: Path | None = None,
    *,
    source_names: Sequence[str] = (),
    target_names: Sequence[str] = (),
) -> Corpus:
    """With `references`, both files are plain lines. The names may head a table's columns."""
    if references:
        digest = hashlib.sha256(f"{sha256(path)}{sha256(references)}".encode()).hexdigest()
        corpus = Corpus(path.stem, digest, _pairs(path, _parallel(path, references)))
    elif path.suffix.lower() == ".json":
        corpus = _from_json(path)
    elif path.suffix.lower() in (".jsonl", ".ndjson"):
        corpus = _from_rows(path, _json_lines(path))
    else:
        corpus = _from_rows(path, _table(path, source_names, target_names))
        if all(pair.source.isdecimal() for pair in corpus.pairs):
            raise InputError(
                f"{path}: every source is a number. Start the table with a header row that names "
                "its columns: id, source, reference."
            )
        corpus = replace(corpus, normalisation="corpus cells trimmed and in NFC")
    marked = any(is_local_only(file) for file in (path, references) if file)
    return replace(corpus, private=corpus.private or marked)


def read_hypotheses(path: Path, count: int) -> list[str]:
    """One line for each entry. An empty line is an empty translation."""
    lines = split_lines(read_text(path))
    if len(lines) < count or any(map(str.strip, lines[count:])):
        raise InputError(
            f"{path} has {len(lines):,} lines, but the corpus has {count:,} entries. Give one "
            "line for each entry, and an empty line where there is no translation."
        )
    return lines[:count]


def _from_rows(path: Path, rows: Iterable[Row]) -> Corpus:
    """One entry that must stay on this machine keeps the whole corpus here."""
    rows = list(rows)
    private = any(is_private(row, place) for place, row in rows)
    return Corpus(path.stem, sha256(path), _pairs(path, rows), private)


def _section(document: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    section = document.get(name)
    return section if isinstance(section, dict) else {}


def _from_json(path: Path) -> Corpus:
    document = read_json(path)
    if isinstance(document, list):
        document = {"entries": document}
    if not isinstance(document, dict) or not isinstance(document.get("entries"), list):
        raise InputError(f'{path}: expected a list of entries, or an object with one in "entries".')
    rows = ((f"{path}, entry {number}", row) for number, row in enumerate(document["entries"], 1))
    dataset = _section(document, "dataset")
    languages = _section(document, "language_pair") or _section(dataset, "language_pair")
    corpus = _from_rows(path, rows)
    return replace(
        corpus,
        id=str(dataset.get("id") or dataset.get("name") or path.stem),
        private=is_private(document, str(path)) or corpus.private,
        target=str(languages.get("target") or ""),
    )


def _json_lines(path: Path) -> Iterator[Row]:
    for number, line in enumerate(split_lines(read_text(path)), 1):
        if line.strip():
            place = f"{path}, line {number}"
            try:
                yield place, parse_json(line, place)
            except InputError as error:
                raise InputError(str(error).replace(f"{place}, line 1,", f"{place},")) from None


def _table(path: Path, source_names: Sequence[str], target_names: Sequence[str]) -> Iterator[Row]:
    columns = {
        "source": [*_NAMES["source"], *source_names],
        "reference": [*_NAMES["reference"], *target_names],
        "id": ["id"],
        "difficulty": ["difficulty"],
    }
    try:
        rows = read_table(path, columns, required=["source", "reference"], named_only=["segment"])
    except InputError as error:
        if path.suffix.lower() in (".tsv", ".csv", ".xlsx") or not path.is_file():
            raise
        raise InputError(f"{error} For a file of source lines, add --references FILE.") from None
    for row in rows:
        level = row.cells["difficulty"].removesuffix(".0")
        numbers = {"id": _number(row.cells["id"]), "difficulty": _number(level)}
        yield f"{path}, line {row.line}", row.cells | numbers


def _number(cell: str) -> int | str:
    """So that a table gives the ids that JSON would. `007` stays text."""
    return int(cell) if cell.isdecimal() and len(cell) < 16 and str(int(cell)) == cell else cell


def _parallel(sources: Path, references: Path) -> Iterator[Row]:
    left, right = (split_lines(read_text(path).rstrip()) for path in (sources, references))
    if len(left) != len(right):
        raise InputError(
            f"{sources} has {len(left):,} lines, but {references} has {len(right):,}. "
            "They must match line for line."
        )
    for number, (source, reference) in enumerate(zip(left, right, strict=True), 1):
        at_fault = references if source.strip() else sources
        yield f"{at_fault}, line {number}", {"source": source, "reference": reference}


def _pairs(path: Path, rows: Iterable[Row]) -> list[Pair]:
    pairs: list[Pair] = []
    seen: dict[str, str] = {}
    unnamed: list[str] = []
    for place, row in rows:
        if not isinstance(row, dict):
            raise InputError(f'{place}: expected an object with "source" and "reference".')
        name = _label(place, row, "id")
        if name is None:
            unnamed.append(place)
            name = len(pairs) + 1
        elif (first := seen.setdefault(str(name), place)) != place:
            raise InputError(f"{place}: the id {name!r} is repeated. It is first used at {first}.")
        texts = (_text(place, row, "source"), _text(place, row, "reference"))
        pairs.append(Pair(name, *texts, _label(place, row, "difficulty")))
    if not pairs:
        raise InputError(f"{path}: the corpus is empty. Each entry needs a source and a reference.")
    if unnamed and seen:
        raise InputError(f'{unnamed[0]}: "id" is missing. Give every entry an id, or none.')
    return pairs


def _text(place: str, row: Mapping[str, Any], field: str) -> str:
    value = next((row[name] for name in _NAMES[field] if name in row), None)
    if value is not None and not isinstance(value, str):
        raise InputError(f'{place}: "{field}" must be one string, not {type(value).__name__}.')
    if not value or not value.strip():
        raise InputError(f'{place}: "{field}" is missing or empty.')
    try:
        value.encode()
    except UnicodeEncodeError:
        raise InputError(f'{place}: "{field}" is not valid Unicode.') from None
    return value


def _label(place: str, row: Mapping[str, Any], field: str) -> int | str | None:
    value = row.get(field)
    if value is None or value == "":
        return None
    if isinstance(value, float):
        return int(value) if value.is_integer() else str(value)
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise InputError(f'{place}: "{field}" must be a number or a string.')
    return value
