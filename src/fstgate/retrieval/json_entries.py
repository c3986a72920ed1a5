"""Entries in JSON: a flat map, a coaching file, a corpus, or morphodict's importjson."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from fstgate.errors import InputError
from fstgate.files.marks import is_private
from fstgate.files.text import parse_json, read_json, read_text, split_lines
from fstgate.language.orthography import nfc
from fstgate.language.pack import Pack
from fstgate.language.source import SourceLanguage
from fstgate.retrieval.entry import Entry
from fstgate.retrieval.exchange import is_target

_TARGET_KEYS = ("target", "reference", "translation")


def read(path: Path, pack: Pack, source: SourceLanguage) -> Iterator[Entry]:
    document = read_json(path)
    if isinstance(document, list):
        return _records(_numbered(path, document), private=False)
    if not isinstance(document, dict):
        raise InputError(f'{path}: expected an object such as {{"dog": "atim"}}')
    rows = document.get("entries")
    if isinstance(rows, list) and all(isinstance(row, dict) for row in rows):
        _check_languages(path, document, pack, source)
        return _records(_numbered(path, rows), is_private(document, str(path)))
    if isinstance(document.get("dictionary"), dict):
        return _flat(path, document["dictionary"], is_private(document, str(path)))
    # A coaching file that has no dictionary holds no words.
    return _flat(path, {} if {"grammar_rules", "style_notes"} & document.keys() else document)


def read_lines(path: Path, pack: Pack, source: SourceLanguage) -> Iterator[Entry]:
    """JSON Lines. A line that has `dataset` and no source describes the whole file."""
    rows, private = [], False
    for number, line in enumerate(split_lines(read_text(path)), start=1):
        if line.strip():
            place = f"{path}, line {number}"
            try:
                row = parse_json(line, place)
            except InputError as error:  # it counts lines from the start of what it was given
                raise InputError(str(error).replace(f"{place}, line 1,", f"{place},")) from None
            if isinstance(row, dict) and "dataset" in row and "source" not in row:
                _check_languages(path, row, pack, source)
                private |= is_private(row, place)
            else:
                rows.append((place, row))
    return _records(rows, private)


def _numbered(path: Path, rows: list[Any]) -> Iterator[tuple[str, Any]]:
    return ((f"{path}, entry {number}", row) for number, row in enumerate(rows, start=1))


def _check_languages(
    path: Path, corpus: dict[str, Any], pack: Pack, source: SourceLanguage
) -> None:
    pair = corpus.get("language_pair")
    if isinstance(pair, dict):
        start, end = str(pair.get("source") or source.code), str(pair.get("target") or pack.code)
        if not (source.is_called(start) and is_target(pack, end)):
            raise InputError(
                f"{path} goes from {start} to {end}, but this run goes from {source.code} to "
                f"{pack.code}. Check --lang and --source-lang."
            )


def _flat(path: Path, pairs: dict[str, Any], private: bool = False) -> Iterator[Entry]:
    for source, value in pairs.items():
        place = f"{path}, key {source!r}"
        for target in value if isinstance(value, list) else [value]:
            yield Entry(_text(source, place), _text(target, place), place=place, private=private)


def _records(rows: Iterable[tuple[str, Any]], private: bool) -> Iterator[Entry]:
    for place, row in rows:
        closed = private or is_private(row, place)
        if isinstance(row, dict) and "head" in row:
            yield from _senses(row, place, closed)
        elif isinstance(row, dict) and "source" in row:
            target = next((row[key] for key in _TARGET_KEYS if key in row), None)
            source, word_class = _text(row["source"], place), _text(row.get("class"), place)
            yield Entry(source, _text(target, place), word_class, place, private=closed)
        else:
            raise InputError(f"{place}: expected an object with `source` and `target`.")


def _senses(row: dict[str, Any], place: str, private: bool) -> Iterator[Entry]:
    """A morphodict entry. One with `formOf` is an inflected form, which has no class to show."""
    senses = row.get("senses") or []
    if not isinstance(senses, list) or not all(isinstance(sense, dict) for sense in senses):
        raise InputError(f"{place}: `senses` must be a list of objects with a `definition`.")
    head, word_class = _text(row["head"], place), _text(row.get("paradigm"), place)
    for sense in senses:
        yield Entry(_text(sense.get("definition"), place), head, word_class, place, private=private)


def _text(value: Any, place: str) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        raise InputError(f"{place}: expected text, and found {type(value).__name__}.")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise InputError(f"{place}: the text is not valid Unicode.") from None
    return nfc(value).strip()
