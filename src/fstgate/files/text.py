"""Bytes, text, JSON and TOML from a user's file, or an InputError that names the cause."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from fstgate.errors import InputError

StrPath = str | os.PathLike[str]

MAX_BYTES = 256 * 2**20
# Deeper than any real file, and shallow enough to walk by recursion.
MAX_DEPTH = 100
# One stray byte must not turn every other â into Ã¢, which would be written back and published.
_UNICODE = re.compile(
    rb"\A\xff\xfe|\xef\xbb\xbf|\xc3[\xa1-\xba]|\xc4\xab|\xe2\x80|(?:\xe1[\x90-\x99][\x80-\xbf]){2}"
)


def decode(data: bytes, name: str, code_page: str = "Windows-1252") -> str:
    """The text in UTF-8, in UTF-16 with its byte order mark, or else in the code page."""
    from charset_normalizer import from_bytes

    # The library's scores distrust short and unusual text. With no chunk to score, it takes the
    # first encoding that fits.
    allowed = ["utf_8", "utf_16", code_page]
    match = from_bytes(data, 1, 0, cp_isolation=allowed, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or {code_page}. Save it as UTF-8.")
    if match.encoding == "cp1252" and _UNICODE.search(data):
        line = len(split_lines(data.decode(errors="replace").partition("\ufffd")[0] + "."))
        raise InputError(
            f"{name} is not text in one encoding: line {line} has a character in another. "
            "Retype it and save the file as UTF-8."
        )
    return str(match).lstrip("\ufeff")


@contextmanager
def _opened(path: StrPath) -> Iterator[BinaryIO]:
    try:
        with Path(path).open("rb") as file:
            yield file
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file.") from None
    except OSError as error:
        # Windows reports a folder as a lack of permission.
        if isinstance(error, IsADirectoryError) or os.path.isdir(path):  # noqa: PTH112
            raise InputError(f"{path} is a folder. Name a file.") from None
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def read_bytes(path: StrPath, *, limit: int = MAX_BYTES) -> bytes:
    """A whole file of at most `limit` bytes."""
    with _opened(path) as file:
        # A pipe has no size, so the read is bounded too.
        if os.fstat(file.fileno()).st_size <= limit and len(data := file.read(limit + 1)) <= limit:
            return data
    raise InputError(f"{path} is over the limit of {limit / 2**20:.3g} MiB. Split it up.")


def read_text(path: StrPath, *, limit: int = MAX_BYTES) -> str:
    """A whole text file, with its line ends as they are."""
    return decode(read_bytes(path, limit=limit), str(path))


def sha256(path: StrPath) -> str:
    """The hexadecimal SHA-256 digest of a file of any size."""
    import hashlib

    digest = hashlib.sha256()
    with _opened(path) as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest()


def unify_line_ends(text: str) -> str:
    """The text with each CRLF and CR as LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """Like `str.splitlines`, but a form feed or U+2028 inside a line does not end it."""
    lines = unify_line_ends(text).split("\n")
    return lines if lines[-1] else lines[:-1]


def read_json(path: StrPath) -> Any:
    """The value in a JSON file."""
    return parse_json(read_text(path), str(path))


def parse_json(text: str, name: str) -> Any:
    """The value in JSON text. A key given two different values is an error: one would be lost."""
    import json

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            for key, value in pairs:
                kept = result[key]
                if value is not kept and (value != kept or type(value) is not type(kept)):
                    raise InputError(
                        f"{name}{_lines_of_key(text, key)}: the key {key!r} is repeated with "
                        "different values. Keep one."
                    )
        return result

    text = unify_line_ends(text)
    if not text.strip():
        raise InputError(f"{name} is empty, but should hold JSON.")
    try:
        return _shallow(json.loads(text, object_pairs_hook=unique), name)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno}, column {error.colno}: not valid JSON: "
            f"{error.msg.removesuffix(' at').removesuffix(' starting')}."
        ) from None
    except RecursionError:
        raise _too_deep(name) from None
    except ValueError:
        raise InputError(f"{name} holds a number with too many digits.") from None


def read_toml(path: StrPath) -> dict[str, Any]:
    """The table in a TOML file."""
    import tomllib

    try:
        table = tomllib.loads(unify_line_ends(read_text(path)))
    except RecursionError:
        raise _too_deep(str(path)) from None
    except ValueError as error:
        hint = ""
        if re.search("backslash|Unescaped|hex value", str(error)):
            hint = " Put a Windows path in 'single quotes'."
        raise InputError(f"{path}: not valid TOML: {error}.{hint}") from None
    _shallow(table, str(path))
    return table


def _lines_of_key(text: str, key: str) -> str:
    """Where a repeated key stands, if no other object has a key of that name."""
    found = list(re.finditer(rf'"{re.escape(key)}"\s*:', text))
    if len(found) != 2:
        return ""
    first, second = (text.count("\n", 0, match.start()) + 1 for match in found)
    return f", line {first}" if first == second else f", lines {first} and {second}"


def _shallow(value: Any, name: str) -> Any:
    """The value, if callers can walk it by recursion."""
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        nested = [item for item in level if isinstance(item, (dict, list))]
        if not nested:
            return value
        level = [x for item in nested for x in (item.values() if isinstance(item, dict) else item)]
    raise _too_deep(name)


def _too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested deeper than the limit of {MAX_DEPTH} levels.")
