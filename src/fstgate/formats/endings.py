"""What to tell someone whose file is in a format that we do not read."""

from collections.abc import Iterable
from pathlib import Path

_TOOLKIT = "Convert it to .po and back with the Translate Toolkit's {0}2po and po2{0}"
_CONVERTERS = {
    ".doc .odt .rtf .pages": "Save it as .docx",
    ".ppt .odp .key": "Save it as .pptx",
    ".xls .ods .numbers": "Save it as .xlsx",
    ".epub .tex": "Convert it to .md with pandoc",
    ".rst .adoc .asciidoc .pod": "Convert it to .po and back with po4a",
    ".ass .ssa .sbv": "Convert it to .srt with ffmpeg",
    ".mo .gmo": "Convert it to .po with gettext's msgunfmt",
    ".ts .qm": "If it is Qt's, convert it to .xlf and back with lconvert",
    ".js .mjs .jsonc .json5": "Move its strings into a .json file",
    ".xib .storyboard .xcloc": "Use the .xliff that Xcode's Export Localizations makes",
    ".xmb .xtb": "Extract the messages as .xlf, as `ng extract-i18n` does by default",
    ".sdlxliff .mqxliff .mxliff": "Export it as plain .xliff",
    ".tmx": "It is a memory: give it with --memory",
    ".resx .resw": _TOOLKIT.format("resx"),
    ".php": _TOOLKIT.format("php"),
    ".ini .isl": _TOOLKIT.format("ini"),
    ".rc": _TOOLKIT.format("rc"),
    ".toml": _TOOLKIT.format("toml"),
    ".idml": _TOOLKIT.format("idml"),
}
_ANY = "The Translate Toolkit and Okapi's tikal convert many others to .po or .xlf, and back"


def converter_for(path: Path) -> str:
    """Empty if we know of none for this ending."""
    ending = path.suffix.lower()
    return next((how for endings, how in _CONVERTERS.items() if ending in endings.split()), "")


def unknown_format(path: Path, known: Iterable[str]) -> str:
    how = converter_for(path) or _ANY
    return f"{path} is in no known format. {how}. These work: {' '.join(known)}."
