"""The limits on what is uploaded, and the name that it is kept under."""

import re
from pathlib import Path, PurePosixPath

from fstgate.errors import InputError
from fstgate.language.orthography import nfc
from fstgate.server.replies import Refusal

MOST_FILE_BYTES = 32 * 2**20
MOST_BYTES_IN_ALL = 2**30
_LONGEST_STEM_BYTES = 100
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def plain_name(given: str) -> str:
    """One part of a path, which every system can store and none hides."""
    path = PurePosixPath(nfc(given).replace("\\", "/"))
    stem, suffix = (re.sub(r"[^\w .,()+-]", "_", part) for part in (path.stem, path.suffix[:20]))
    stem = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore").strip(". ")
    if not stem:
        raise InputError("The file needs a name.")
    return "_" * bool(_DEVICES.match(stem)) + stem + suffix.rstrip(". ")


def refuse_if_full(folder: Path, data: bytes) -> None:
    used = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    if used + len(data) > MOST_BYTES_IN_ALL:
        raise Refusal(413, f"Uploads may take {MOST_BYTES_IN_ALL >> 30} GiB in all. Remove some.")
