"""Tables in TSV, CSV or XLSX, with columns found by their header or else by position."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from fstgate.errors import InputError
from fstgate.files.delimited import COMMENT, TOP_ROWS, Record, delimiters, records
from fstgate.files.kinds import OFFICE, WORKBOOK, ZIP, kind_of
from fstgate.files.text import StrPath, decode, read_bytes, unify_line_ends

_DELIMITERS = {"\t": "tab", ",": "comma", ";": "semicolon"}
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, slots=True)
class Row:
    """A row under our column names. Each column is present, and may be empty."""

    line: int
    cells: dict[str, str]


class Guide(Protocol):
    """Tells the columns by their content, where no row names all the required ones."""

    def is_header(self, cells: Sequence[str]) -> bool: ...

    def places(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> dict[str, int]: ...


@dataclass(frozen=True)
class _Layout:
    """The columns that the caller wants."""

    columns: Sequence[str]
    required: Sequence[str]
    aliases: Mapping[str, str]

    def column(self, cell: str) -> str | None:
        # "English (en)" is the column "english", unless the whole of it is an alias.
        return self.aliases.get(_fold(cell)) or self.aliases.get(_fold(cell.partition("(")[0]))

    def is_header(self, cells: Sequence[str]) -> bool:
        found = set(map(self.column, cells)) - {None}
        return bool(found) and found.issuperset(self.required)

    def header_at(self, rows: Sequence[Record]) -> int | None:
        start = _first_row(rows)
        # The last comment may be a header too: "# source, target".
        places = [*range(start, min(len(rows), start + TOP_ROWS)), *([start - 1] if start else [])]
        return next((place for place in places if self.is_header(rows[place][1])), None)

    def advice(self) -> str:
        return f"Start the table with a header row that names: {', '.join(self.required)}."


def read_table(
    path: StrPath,
    columns: Mapping[str, Sequence[str]],
    *,
    required: Sequence[str],
    named_only: Sequence[str] = (),
) -> list[Row]:
    """The data rows, stripped and NFC. `columns` maps each of our names to its header aliases.

    The file must have the `required` columns, though a row may leave them empty. Columns that we
    do not know are ignored. With no header, the columns stand in the order of `columns`, and
    those that are `named_only` are empty.
    """
    tabs = read_tabs(path, columns, required=required, named_only=named_only)
    tabs = [tab for tab in tabs if tab.headed] or tabs
    if len(tabs) > 1:
        titles = ", ".join(tab.title for tab in tabs)
        raise InputError(
            f"{path} has several sheets that could be the table ({titles}). "
            "Hide the others, or save one as a file of its own."
        )
    return tabs[0].read(None) if tabs else []


@dataclass(frozen=True)
class Tab:
    title: str
    """Empty where the file has only one table."""
    headed: bool
    """Whether a row names the required columns."""
    read: Callable[[Guide | None], list[Row]]


def read_tabs(
    path: StrPath,
    columns: Mapping[str, Sequence[str]],
    *,
    required: Sequence[str],
    named_only: Sequence[str] = (),
) -> list[Tab]:
    """Each visible sheet of a workbook, to be read as by `read_table`. Any other file is one."""
    layout, data = _layout(columns, required), _data(path)
    if data.startswith(_WORKBOOK_MARKS):
        from fstgate.files.workbook import sheets

        found, delimiter = sheets(data, str(path)), ""
    else:
        rows, delimiter = _split(path, decode(data, str(path)), layout)
        found = {"": rows}
    tabs = []
    for title, rows in found.items():
        shown = title if len(found) > 1 else ""
        name = f"{path}, tab {shown}" if shown else path
        read = partial(_table, name, rows, delimiter, layout, named_only)
        tabs.append(Tab(shown, layout.header_at(rows) is not None, read))
    return tabs


def _table(
    path: StrPath,
    rows: list[Record],
    delimiter: str,
    layout: _Layout,
    named_only: Sequence[str],
    guide: Guide | None,
) -> list[Row]:
    columns, required = layout.columns, layout.required
    at = layout.header_at(rows)
    if at is not None:
        guide = None
    elif guide:
        at = _guided_header(rows, guide)
    header: list[str] = []
    places = {column: place for place, column in enumerate(columns)}
    extras = _layout(dict.fromkeys(named_only, ()), ())
    if at is None:
        rows = rows[_first_row(rows) :]
    else:
        _check_titles(path, rows[: at + 1], layout)
        named = _places(path, rows[at], extras)
        places = named if guide else named | _places(path, rows[at], layout)
        header = rows[at][1]
        rows = rows[at + 1 :]
    if len(required) > 1:
        rows = [row for row in rows if not (_is_comment(row[1]) and _filled_width(row[1]) == 1)]
    if at is None:
        _check_positional(path, rows, layout, delimiter)
    elif delimiter:
        _check_widths(path, rows, header, delimiter)
    if guide:
        grid = [list(map(_clean, cells)) for _, cells in rows if cells != header]
        places |= guide.places(list(map(_clean, header)), grid)
    empty = dict.fromkeys([*columns, *named_only], "")
    return [
        Row(line, empty | {key: _clean(cells[i]) for key, i in places.items() if i < len(cells)})
        for line, cells in rows
        if cells != header  # Files that were joined repeat their header.
    ]


def _guided_header(rows: Sequence[Record], guide: Guide) -> int | None:
    """Only the first row of several cells can be it. What stands above that is a title."""
    start = _first_row(rows)
    wide = (at for at in range(start, len(rows))[:TOP_ROWS] if _filled_width(rows[at][1]) > 1)
    at = next(wide, None)
    return at if at is not None and guide.is_header(list(map(_clean, rows[at][1]))) else None


def text_rows(
    path: StrPath, text: str, columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> tuple[list[Record], str]:
    """The rows of CSV or TSV text as they are written, and their delimiter."""
    return _split(path, text, _layout(columns, required))


def find_columns(
    path: StrPath,
    rows: Sequence[Record],
    columns: Mapping[str, Sequence[str]],
    required: Sequence[str],
    delimiter: str,
) -> tuple[int, dict[str, int]] | None:
    """Which of the rows is the header, if any is, and the place of each column that it names."""
    layout = _layout(columns, required)
    if (at := layout.header_at(rows)) is None:
        return None
    _check_titles(path, rows[: at + 1], layout)
    if delimiter:
        _check_widths(path, rows[at + 1 :], rows[at][1], delimiter)
    return at, _places(path, rows[at], layout)


def _layout(columns: Mapping[str, Sequence[str]], required: Sequence[str]) -> _Layout:
    aliases = {_fold(alias): column for column, names in columns.items() for alias in names}
    return _Layout(list(columns), required, {_fold(name): name for name in columns} | aliases)


def _clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.replace("\ufeff", "").strip())


def _fold(cell: str) -> str:
    return re.sub(r'[\s_#*:"-]+', "", _clean(cell).casefold())


def _filled_width(cells: Sequence[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _is_comment(cells: Sequence[str]) -> bool:
    return bool(COMMENT.match(cells[0]))


def _first_row(rows: Sequence[Record]) -> int:
    return next((i for i, (_, cells) in enumerate(rows) if not _is_comment(cells)), len(rows))


def _data(path: StrPath) -> bytes:
    data = read_bytes(path)
    # The reader of workbooks says best what is wrong with one that is damaged or locked.
    if (kind := kind_of(data)) not in ("", WORKBOOK, ZIP, OFFICE):
        raise InputError(f"{path} is {kind}, not a table.")
    return data


def _split(path: StrPath, text: str, layout: _Layout) -> tuple[list[Record], str]:
    text = unify_line_ends(text)
    suffix = Path(path).suffix.lower()
    # A plain list keeps its commas.
    tabbed = suffix in (".tsv", ".tab") or (suffix != ".csv" and len(layout.required) < 2)
    found = delimiters(text, layout.is_header, "\t" if tabbed else "\t,;")
    if found == [",", ";"]:
        raise InputError(
            f"{path}: both commas and semicolons could separate the columns. "
            "Add a header row, or a first line that reads sep=, or sep=;"
        )
    if found:
        delimiter = found[0]
    elif suffix in (".tsv", ".tab") or (suffix != ".csv" and "\t" in text):
        delimiter = "\t"
    else:
        delimiter = "" if tabbed else ","
    return list(records(text, delimiter, str(path))), delimiter


def _check_titles(path: StrPath, rows: Sequence[Record], layout: _Layout) -> None:
    """Rows above the header are dropped, so they must not look like data."""
    line, header = rows[-1]
    above = [row for row in rows[:-1] if not _is_comment(row[1])]
    if not above or above[-1][0] < line - 1:
        return
    if _filled_width(above[-1][1]) >= _filled_width(header):
        raise InputError(
            f"{path}, line {line}: this looks like a header, but line {above[-1][0]} looks like "
            f"data. {layout.advice()} Put # before a title."
        )


def _places(path: StrPath, header: Record, layout: _Layout) -> dict[str, int]:
    line, cells = header
    places: dict[str, int] = {}
    for place, cell in enumerate(cells):
        column = layout.column(cell)
        if column is not None and places.setdefault(column, place) != place:
            raise InputError(
                f"{path}, line {line}: both {cells[places[column]].strip()!r} and "
                f"{cell.strip()!r} could be the {column} column. Rename one."
            )
    return places


def _check_widths(path: StrPath, rows: Sequence[Record], header: list[str], delimiter: str) -> None:
    """A delimiter inside a cell shifts the cells after it, even when the last of them is empty."""
    named = _filled_width(header)
    padded = delimiter == "\t" or _has_prose_break(header)
    for line, cells in rows:
        if len(cells) > named:
            signs = (
                len(cells) > len(header),
                _filled_width(cells) > named,
                not padded and _has_prose_break(cells),
            )
            if sum(signs) > 1:
                raise InputError(
                    f"{path}, line {line}: {len(cells)} cells, but the header names {named}."
                    f"{_quote_advice(delimiter)}"
                )


def _has_prose_break(cells: Sequence[str]) -> bool:
    return any(cell.startswith(" ") and cell.strip() for cell in cells[1:])


def _check_positional(
    path: StrPath, rows: Sequence[Record], layout: _Layout, delimiter: str
) -> None:
    """With no header, refuse whatever leaves the meaning of a column in doubt."""
    if not rows:
        return
    first_line, first = rows[0]
    needed = max((layout.columns.index(column) + 1 for column in layout.required), default=1)
    top_line, top = next((r for r in rows[:TOP_ROWS] if _filled_width(r[1]) > 1), rows[0])
    if known := {column: cell for cell in top if (column := layout.column(cell))}:
        missing = " or ".join(column for column in layout.required if column not in known)
        raise InputError(
            f"{path}, line {top_line}: {next(iter(known.values())).strip()!r} looks like a "
            f"header, but no column is named {missing}. {layout.advice()}"
        )
    if _filled_width(first) < needed:
        raise InputError(
            f"{path}, line {first_line}: this is no header, and it fills fewer than {needed} "
            f"columns. Separate the columns with tabs, and put # before a title. {layout.advice()}"
        )
    for line, cells in rows:
        if len(cells) > len(layout.columns) and _filled_width(cells) > len(layout.columns):
            cause = f"{_filled_width(cells)} cells, but the columns are {', '.join(layout.columns)}"
        elif delimiter not in ("", "\t") and len(cells) != len(first):
            cause = f"{len(cells)} cells, but line {first_line} has {len(first)}"
        else:
            continue
        raise InputError(
            f"{path}, line {line}: {cause}. {layout.advice()}{_quote_advice(delimiter)}"
        )


def _quote_advice(delimiter: str) -> str:
    if not delimiter:
        return ""
    return f" Put quotes around a cell that holds a {_DELIMITERS.get(delimiter, delimiter)}."
