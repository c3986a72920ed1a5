"""Writes what review hands out, and never over a file that may hold someone's work."""

import hashlib
from contextlib import suppress
from pathlib import Path

from fstgate.errors import InputError
from fstgate.facts.facts import Facts
from fstgate.facts.folder import LOCAL, Unwritable
from fstgate.files.marks import mark_local_only
from fstgate.files.text import read_bytes
from fstgate.files.write import write_atomic


def hand_out(
    facts: Facts, path: Path, data: bytes, *, local_only: bool, spent: bool = False
) -> None:
    """A file is replaced only if it is `spent`, as we wrote it, or as it was when imported."""
    old = read_bytes(path) if path.is_file() else b""
    if old and old != data and not spent and not _is_known(facts, old):
        raise InputError(
            f"{path} may hold work that is not imported, so it was left as it is. Import it, "
            "delete it, or name another file."
        )
    if local_only and (path.is_file() or not path.exists()):
        mark_local_only(path)
    write_atomic(path, data)
    _keep(facts, data, b"")


def keep_imported(facts: Facts, path: Path) -> None:
    """Keeps a copy, since a workbook has places that import never reads, such as comments."""
    data = read_bytes(path)
    _keep(facts, data, data)


def _is_known(facts: Facts, data: bytes) -> bool:
    return facts.folder is not None and _place(facts.folder.path, data).exists()


def _keep(facts: Facts, data: bytes, copy: bytes) -> None:
    if facts.folder and not _is_known(facts, data):
        # If this fails, the file is merely never written over.
        with suppress(InputError, Unwritable), facts.folder.locked():
            write_atomic(_place(facts.folder.path, data), copy)


def _place(folder: Path, data: bytes) -> Path:
    return folder / LOCAL / "sheets" / hashlib.sha256(data).hexdigest()
