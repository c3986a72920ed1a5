"""Which font a text needs."""

import re
import tomllib
from functools import cache
from pathlib import Path


@cache
def _scripts() -> list[tuple[re.Pattern[str], tuple[str, ...]]]:
    table = tomllib.loads((Path(__file__).parents[2] / "data" / "fonts.toml").read_text("utf-8"))
    return [(re.compile(f"[{one['letters']}]"), tuple(one["fonts"])) for one in table["script"]]


def font_for(text: str, present: str = "") -> str:
    """Empty if any font will do."""
    for letters, fonts in _scripts():
        if letters.search(text):
            return present if present.startswith(fonts) else fonts[0]
    return ""


def is_for_a_script(font: str) -> bool:
    return any(font.startswith(fonts) for _, fonts in _scripts())
