"""A web page's tags and text, each as it is written, and whether it is to be translated."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from html.parser import HTMLParser
from itertools import accumulate, pairwise

from fstgate.errors import InputError
from fstgate.formats.tagged import Role
from fstgate.language.codes import codes_of

HELD_CLASS = "fstgate-held"

_BLOCK_NAMES = """address article aside base blockquote body caption center col colgroup datalist dd
details dialog dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6
head header hgroup hr html legend li link main menu meta nav noscript ol optgroup option p pre
search section select summary table tbody td template tfoot th thead title tr ul"""
BLOCKS = frozenset(_BLOCK_NAMES.split())
_VOID_NAMES = "area base br col embed frame hr img input link meta param source track wbr"
_VOID = frozenset(_VOID_NAMES.split())
CODE = ("code", "kbd", "samp", "var", "tt", "pre", "script", "style", "svg", "math", "textarea")
_CELLS = {"td", "th"}
_ENDS = {
    "li": {"li"},
    "dt": {"dt", "dd"},
    "dd": {"dt", "dd"},
    "option": {"option"},
    "optgroup": {"option", "optgroup"},
    "body": {"head"},
    **dict.fromkeys(_CELLS, _CELLS),
    "tr": {*_CELLS, "tr"},
    **dict.fromkeys(("tbody", "tfoot"), frozenset({*_CELLS, "tr", "thead", "tbody"})),
}
"""The elements that a start tag closes, as their end tags may be left out."""
_ATTRIBUTE = re.compile(r"""([^\s/>=]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")
_TAG_NAME = re.compile(r"<[^\s/>]*")


@dataclass(slots=True)
class Token:
    role: Role
    name: str
    """Of a tag. Text, comments and declarations have none."""
    raw: str = ""
    wanted: bool = True
    """Whether its text, or the text after it, is to be translated."""
    labelled: bool = True
    """Whether its attributes are."""
    parent: str = ""

    def attributes(self) -> Iterator[tuple[str, int, int]]:
        """Each name, and where its value stands with its quotes."""
        name = _TAG_NAME.match(self.raw)
        if name and self.name and self.role is not Role.CLOSE:
            for match in _ATTRIBUTE.finditer(self.raw, name.end()):
                yield match[1].lower(), *(match.span(2) if match[2] else (0, 0))

    def values(self) -> dict[str, str]:
        return {name: value_of(self.raw[start:end]) for name, start, end in self.attributes()}


def value_of(quoted: str) -> str:
    return unescape(quoted[1:-1] if quoted[:1] in ("'", '"') else quoted)


class _Cutter(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[tuple[tuple[int, int], Token]] = []

    def _note(self, role: Role, name: str = "") -> None:
        if role is not Role.TEXT or not self.found or self.found[-1][1].role is not Role.TEXT:
            self.found.append((self.getpos(), Token(role, name)))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._note(Role.WHOLE if tag in _VOID else Role.OPEN, tag)

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self._note(Role.WHOLE, tag)

    def handle_endtag(self, tag: str) -> None:
        self._note(Role.CLOSE, tag)

    def handle_data(self, data: str) -> None:
        self._note(Role.TEXT)

    def handle_comment(self, data: str) -> None:
        self._note(Role.WHOLE)

    def handle_decl(self, decl: str) -> None:
        self._note(Role.WHOLE)

    handle_pi = unknown_decl = handle_comment


def tokens(text: str, name: str = "", language: str = "") -> list[Token]:
    """Joined, they are the text. `language` is the page's, unless its `html` tag names one."""
    cutter = _Cutter()
    try:
        cutter.feed(text)
        cutter.close()
    except (AssertionError, ValueError):
        line = cutter.getpos()[0]
        raise InputError(f"{name}, line {line}: this cannot be read as HTML.") from None
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    found = [token for _, token in cutter.found] or [Token(Role.WHOLE, "")]
    places = [starts[line - 1] + column for (line, column), _ in cutter.found[1:]]
    for token, (start, end) in zip(found, pairwise([0, *places, len(text)]), strict=True):
        token.raw = text[start:end]
    _mark_wanted(found, language)
    return found


def _mark_wanted(found: list[Token], language: str) -> None:
    # Each open element's name, whether it is code, may be translated, and is in our language.
    stack, depth = [("", False, True, True)], Counter[str]()
    for token in found:
        name = token.name
        if name and token.role is not Role.CLOSE:
            while (top := stack[-1][0]) in _ENDS.get(name, ()) or (top == "p" and name in BLOCKS):
                depth[stack.pop()[0]] -= 1
        token.parent, code, allowed, ours = stack[-1]
        if name and token.role is not Role.CLOSE:
            values = token.values() if "=" in token.raw else {}
            classes = values.get("class", "").split()
            said = values.get("translate", "no" if "notranslate" in classes else "?").lower()
            allowed = {"no": False, "yes": True, "": True}.get(said, allowed)
            if (own := values.get("lang")) and HELD_CLASS not in classes:
                language = own if name == "html" else language
                ours = not language or codes_of(own) == codes_of(language)
            token.labelled = allowed and ours and not code and name not in ("script", "style")
            code = code or name in CODE
            if token.role is Role.OPEN:
                stack.append((name, code, allowed, ours))
                depth[name] += 1
        elif depth[name]:
            while (closed := stack.pop())[0] != name:
                depth[closed[0]] -= 1
            depth[name] -= 1
            _, code, allowed, ours = closed
        token.wanted = allowed and ours and not code
