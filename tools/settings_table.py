"""Rewrites the table of settings in docs/configuration.md. A test checks that it is current."""

import json
import re
from dataclasses import fields
from pathlib import Path

from fstgate.settings.table import Settings

PAGE = Path(__file__).parents[1] / "docs" / "configuration.md"


def current_page() -> str:
    rows = ["| Setting | Default | Meaning |", "|---|---|---|"]
    for setting in fields(Settings):
        default = "" if setting.default in (None, ()) else f"`{json.dumps(setting.default)}`"
        rows.append(f"| `{setting.name}` | {default} | {setting.metadata['help']} |")
    table = "\n".join(["<!-- settings -->", *rows, "<!-- /settings -->"])
    page = PAGE.read_text(encoding="utf-8")
    return re.sub(r"(?s)<!-- settings -->.*<!-- /settings -->", lambda _: table, page)


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
