"""How a file was saved, so that its translation is saved alike. We write UTF-8 only."""

import codecs
import re
from dataclasses import dataclass

from fstgate.errors import InputError
from fstgate.files.text import decode, unify_line_ends


@dataclass(frozen=True)
class Saved:
    text: str
    """With LF line ends."""
    newline: str = "\n"
    mark: bytes = b""

    @classmethod
    def read(cls, data: bytes, name: str, declaration: re.Pattern[bytes] | None = None) -> "Saved":
        """`declaration` finds the encoding, in a format whose files name their own."""
        declared = declaration.search(data) if declaration else None
        text = _as_declared(data, name, declared[1].decode()) if declared else decode(data, name)
        both = text.count("\r\n")
        counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
        mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        return cls(unify_line_ends(text), max(counts, key=counts.__getitem__), mark)

    def encode(self, text: str) -> bytes:
        return self.mark + text.replace("\n", self.newline).encode(errors="backslashreplace")


def _as_declared(data: bytes, name: str, encoding: str) -> str:
    # Editors save as UTF-8 and leave the declaration alone, and "CHARSET" is a template's blank.
    is_utf8 = data.decode(errors="replace").encode() == data
    if is_utf8 or encoding.lower().startswith(("utf", "charset", "ascii", "us-")):
        return decode(data, name)
    try:
        # Windows says Latin-1 of its own code page, which has curly quotes for control codes.
        return data.decode("cp1252" if codecs.lookup(encoding).name == "iso8859-1" else encoding)
    except (LookupError, UnicodeError):
        raise InputError(f"{name} is not in {encoding}, as it says. Save it as UTF-8.") from None


def paired(text: str) -> str:
    """Two escapes may spell one character."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
