"""Cuts text into tokens (words, numbers, placeholders) and the spacing between them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import chain, compress, count

from fstgate.messages import forms, keys
from fstgate.messages.placeholders import PROTECTED

NUMBER = re.compile(r"\d+(?:[.,:/–-]\d+)*")
# Hyphens and apostrophes, and the invisible characters that would otherwise hide a split.
_INSIDE = "-'’‐‑·\u00ad\u200b\u200c\u200d\u2060"
_MAY_HAVE_SYNTAX = re.compile(r"\||\([&_~]|\)\s*\[")
# Every placeholder that may hold a space, and every message's syntax, has one of these.
_MAY_SPAN = re.compile(r"[{}<`\[\]⟦|]|\$t\(|\([&_~]")
_CLOSED = re.compile(r'["“«(]?\{[a-z_]+\}["”»).,:]*')
_SYLLABIC = "\u1401-\u166c"
# Left out are the marks that make an emoji of a sign (U+20E3, U+FE0F).
_COMMON_SCRIPTS = (
    range(0x300, 0x20D0),
    range(0x2100, 0x3100),
    range(0xA660, 0xAC00),
    range(0xFB00, 0xFE00),
    range(0xFE20, 0xFE30),
)
# Chakma, Adlam, Miao and others. A pattern checks these ranges one by one, which is slow.
_LATER_SCRIPTS = (range(0x10A00, 0x12000), range(0x16A00, 0x17000), range(0x1E000, 0x1EA00))


@cache
def _marks(blocks: tuple[range, ...]) -> str:
    """Combining marks, which `\\w` leaves out although they are part of a word."""
    ranges: list[list[int]] = []
    for code in chain(*blocks):
        if unicodedata.category(chr(code))[0] == "M":
            if ranges and ranges[-1][1] == code - 1:
                ranges[-1][1] = code
            else:
                ranges.append([code, code])
    return "".join(f"{chr(first)}-{chr(last)}" for first, last in ranges)


class Tokenizer:
    def __init__(self, letters: str = "", elisions: Sequence[str] = ()) -> None:
        """`elisions` are words of their own, though an apostrophe ties them to the next: l, qu."""
        common = rf"\w{_marks(_COMMON_SCRIPTS)}"
        later = rf"(?=[\U00010000-\U0001ffff])[{_marks(_LATER_SCRIPTS)}]"
        # A dot or a colon opens no word, and a dot that closes one is taken for a full stop.
        known = rf"[{common}{re.escape(letters.replace('.', ''))}]"
        inside = _INSIDE + "." * ("." in letters)
        part = rf"(?![_ℹ:])(?:{known}|{later}){known}*(?:{later}{known}*)*(?<!_)"
        part += rf"(?:·(?<=[{_SYLLABIC}]·)(?![{_SYLLABIC}]))?"  # the w-dot
        # Syllabics write a narrow no-break space where Roman letters write a hyphen.
        link = rf"[{re.escape(inside)}]|\u202f(?<=[{_SYLLABIC}·]\u202f)(?=[{_SYLLABIC}])"
        link += r"|[&~](?=[^\W\d_A-Z])(?!\w{1,31}[;=])"  # an access key, but not R&D or &amp;
        # An underscore at the edge is Markdown's emphasis, and ℹ is an emoji, not a letter.
        word = rf"{part}(?:(?:{link}){part})*"
        if elisions:
            word = rf"(?i:{'|'.join(map(re.escape, elisions))})['’](?=[^\W_])|{word}"
        number = rf"(?>{NUMBER.pattern})(?!(?![_:]){known})"
        token = f"{PROTECTED.pattern}|{number}|{word}"
        if set(letters).isdisjoint(" ,!?-"):
            # A shortcut that changes no result: no placeholder or address looks like a word with
            # a space or comma after it, and nearly every token does.
            plain = rf"[^\W\d_ℹ][{common}]*+(?<!_)(?:-[^\W_]++)*+(?=\.?(?:[ ,!?]|\Z))"
            token = f"(?=[^ ,.])(?:{plain}|{token})"
        self._pattern = re.compile(f"({token})")
        self._space_is_letter = " " in letters

    def split(self, text: str) -> list[str]:
        """Spacing at the even places and tokens at the odd ones. Joined, they are the text."""
        if not (("|" in text or "(" in text) and _MAY_HAVE_SYNTAX.search(text)):
            return self._pattern.split(text)
        # The syntax of a message goes into the spacing, though it may have letters: ]1,Inf] (&W)
        spans = forms.syntax_spans(text) + [one.span() for one in keys.APPENDED.finditer(text)]
        parts, done = [""], 0
        for start, end in (*sorted(spans), (len(text), len(text))):
            if start >= done:
                first, *rest = self._pattern.split(text[done:start])
                parts[-1] += first
                parts += rest
                parts[-1] += text[start:end]
                done = end
        return parts

    def split_pieces(self, pieces: Sequence[str]) -> list[list[str]]:
        """Splits what stands between the spaces of a text, as `split` does unless it `may_span`."""
        return list(map(self._pattern.split, pieces))

    def may_span(self, pieces: Sequence[str]) -> set[int]:
        """The places of those pieces that may be a part of something longer, such as a tag."""
        if self._space_is_letter:
            return set(range(len(pieces)))
        marked = compress(count(), map(_MAY_SPAN.search, pieces))
        return {place for place in marked if not _CLOSED.fullmatch(pieces[place])}

    def tokens(self, text: str) -> list[str]:
        return self.split(text)[1::2] if "|" in text or "(" in text else self._pattern.findall(text)


def is_word(token: str) -> bool:
    """False for a number or a placeholder, which no analyzer should see."""
    return token.isalpha() or not (is_number(token) or PROTECTED.fullmatch(token))


def is_number(token: str) -> bool:
    return token.isnumeric() or bool(NUMBER.fullmatch(token))
