"""Parsers for settings. Each takes a string from a flag or variable, or a value from TOML."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_TRUTHS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


@dataclass(frozen=True)
class FileSetting:
    path: Path
    name: str = ""
    licence: str = ""
    local_only: bool = False


def text(value: Any) -> str:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if not isinstance(value, str):
        raise ValueError("must be text")
    if "\0" in value:
        raise ValueError("must be text with no NUL character")
    return value


def flag(value: Any) -> bool:
    if str(value).lower() not in _TRUTHS:
        raise ValueError("must be true or false")
    return _TRUTHS[str(value).lower()]


def number(value: Any) -> float:
    try:
        parsed = float(str(value))
    except ValueError:
        parsed = math.nan
    if not 0 <= parsed < math.inf:
        raise ValueError("must be a number, zero or more")
    return parsed


def at_least(least: int) -> Callable[[Any], int]:
    def whole(value: Any) -> int:
        if not str(value).isdecimal() or int(value) < least:
            raise ValueError(f"must be a whole number, {least} or more")
        return int(value)

    return whole


def price_pair(value: Any) -> tuple[float, float]:
    parts = value.split(",") if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != 2:
        raise ValueError("must be two numbers, for prompt and completion, such as 1.25,10")
    return number(parts[0]), number(parts[1])


def file(value: Any) -> FileSetting:
    if isinstance(value, FileSetting):
        return value
    details = dict(value) if isinstance(value, Mapping) else {"path": value}
    if not details.get("path") or not details.keys() <= {"path", "name", "licence", "local_only"}:
        raise ValueError("must be a path, or a table of path, name, licence and local_only")
    return FileSetting(
        # Path.expanduser would fail on a name such as ~terms.tsv.
        Path(os.path.expanduser(text(details["path"]))),  # noqa: PTH111
        text(details.get("name", "")),
        text(details.get("licence", "")),
        flag(details.get("local_only", False)),
    )


def files(value: Any) -> tuple[FileSetting, ...]:
    return tuple(map(file, value if isinstance(value, list | tuple) else [value]))
