"""Chooses a reader by a file's content, since names and extensions vary between projects."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Mapping
from typing import IO

from fstgate.errors import InputError
from fstgate.files import kinds
from fstgate.files.text import decode, unify_line_ends
from fstgate.files.workbook import sheets
from fstgate.fst import att, foma, hfstol, lists, lttoolbox
from fstgate.fst.automaton import AGAIN, UNKNOWN, Automaton, FormatError
from fstgate.fst.kinds import LARGEST_FILE, PROGRAM_MARKS, SPELLER
from fstgate.fst.patterns import without_patterns

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_BAD_ARCHIVE = (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def read(data: bytes, name: str, letters: Mapping[str, str]) -> tuple[str, Automaton]:
    """The name of the format, and what the file holds. Raises FormatError or InputError."""
    if data.startswith(_GZIP):
        data = _unpacked(gzip.GzipFile(fileobj=io.BytesIO(data)))
    _refuse_lookalikes(data)
    if data.startswith(_ZIP):
        return _archive(data, name, letters)
    if lttoolbox.recognises(data):
        return "lttoolbox", without_patterns(lttoolbox.read(data))
    if data.startswith(foma.MAGIC):
        return "foma", without_patterns(foma.read(data))
    if hfstol.recognises(data):
        return "HFST", without_patterns(hfstol.read(data))
    try:
        text = unify_line_ends(decode(data, name))
    except InputError:
        if b"\0" in data:
            raise FormatError(UNKNOWN) from None
        raise
    if att.recognises(text):
        return "AT&T", without_patterns(att.read(text))
    return lists.read(lists.rows_of(text, name), letters)


def _refuse_lookalikes(data: bytes) -> None:
    if not data.strip():
        raise FormatError(f"is empty. {AGAIN}")
    if any(magic.startswith(data) for magic in (b"HFST", b"LTTB", _ZIP)):
        raise FormatError(f"is cut short. {AGAIN}")
    if data.startswith(b"version https://git-lfs"):
        raise FormatError("is a Git LFS pointer, not the automaton. Run `git lfs pull` to get it")
    if data.startswith(PROGRAM_MARKS):
        raise FormatError("is a program. To run it, make it executable and give --fst-analyzer")
    kind = kinds.kind_of(data)
    if kind not in ("", kinds.AUTOMATON, kinds.SPELLER, kinds.WORKBOOK, kinds.ZIP):
        lists_words = kind in (kinds.JSON, kinds.TOOLBOX, kinds.GETTEXT, kinds.XML)
        advice = ". If it lists translations, give it as --dictionary" * lists_words
        raise FormatError(f"is {kind}, not an automaton or a plain list of words{advice}")


def _archive(data: bytes, name: str, letters: Mapping[str, str]) -> tuple[str, Automaton]:
    """A speller, of which only the acceptor is used, or a list saved as a spreadsheet."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        acceptors = [member for member in archive.namelist() if member.startswith("acceptor.")]
        if acceptors:
            chosen = min(acceptors, key=lambda member: member != "acceptor.default.hfst")
            return SPELLER, without_patterns(hfstol.read(_unpacked(archive.open(chosen))))
    except RuntimeError as error:
        raise FormatError(f"cannot be unzipped ({error}). Unzip it and give the acceptor") from None
    except _BAD_ARCHIVE:
        raise FormatError(f"is cut short or damaged. {AGAIN}") from None
    if "xl/workbook.xml" not in archive.namelist():
        raise FormatError("is a zip archive with no speller's acceptor in it. Unzip it first")
    found = list(sheets(data, name).values())
    if len(found) != 1:
        raise FormatError(f"has {len(found)} sheets with text. Save one as a file of its own")
    return lists.read(found[0], letters)


def _unpacked(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    try:
        with stream:
            data = stream.read(LARGEST_FILE + 1)
    except _BAD_ARCHIVE:
        raise FormatError(f"is cut short or damaged. {AGAIN}") from None
    if len(data) > LARGEST_FILE:
        raise FormatError(f"unpacks to more than the limit of {LARGEST_FILE >> 20} MiB")
    return data
