"""What the HTML pages share. A plain string is always escaped, so only `SafeHtml` can be markup."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from fstgate.evaluation.wording import is_rate, span

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


class SafeHtml(str):
    """Markup that `tag` made."""


def tag(name: str, /, *children: str, **attributes: str) -> SafeHtml:
    """`name` may carry classes, as in `td.number`."""
    element, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    listed = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    inner = "".join(child if isinstance(child, SafeHtml) else escape(child) for child in children)
    return SafeHtml(f"<{element}{listed}>{inner}" + ("" if element == "input" else f"</{element}>"))


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], kinds: Sequence[str]) -> SafeHtml:
    """`kinds` gives each column's class, or nothing."""

    def row(element: str, cells: Sequence[str]) -> SafeHtml:
        names = (f"{element}.{kind}" if kind else element for kind in kinds)
        return tag("tr", *map(tag, names, cells))

    head = [tag("thead", row("th", heads))] if heads else []
    return tag("div.scroll", tag("table", *head, tag("tbody", *(row("td", one) for one in rows))))


def interval_bar(name: str, value: float, bounds: tuple[float, float] | None) -> SafeHtml:
    """The score as a dot, and its interval as a band, on a scale from 0 to 100."""
    scale = 100 if is_rate(name) else 1
    low, high, at = (min(max(one * scale, 0), 100) for one in (*(bounds or (value, value)), value))
    band = tag("span.band", style=f"left:{low:.2f}%;width:{high - low:.2f}%")
    dot = tag("span.dot", style=f"left:{at:.2f}%")
    return tag("div.bar", band, dot, role="img", title=f"95% interval: {span(name, bounds)}")


def document(title: str, *body: str) -> bytes:
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"{tag('title', title)}<style>{style}</style></head>"
        f"{tag('body', tag('main', *body))}</html>\n"
    ).encode(errors="replace")
