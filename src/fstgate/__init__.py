"""Translation in which a finite-state analyzer checks every word."""

from importlib import import_module
from typing import TYPE_CHECKING

from fstgate.errors import AnalyzerError, FstgateError, InputError, SetupError
from fstgate.version import __version__

if TYPE_CHECKING:
    from fstgate.evaluation.run import evaluate
    from fstgate.gate import Checked, Word
    from fstgate.gloss import BackTranslation, Gloss
    from fstgate.llm import Usage
    from fstgate.localize.files import localize_files
    from fstgate.localize.summary import Summary
    from fstgate.pipeline.result import Result, Source
    from fstgate.translator import BackIncomplete, Incomplete, Translator

# Imported on first use, so that `fstgate --help` does not wait for the whole product.
_HOMES = {
    "Checked": "gate",
    "Word": "gate",
    "BackTranslation": "gloss",
    "BackIncomplete": "translator",
    "Gloss": "gloss",
    "Usage": "llm",
    "Result": "pipeline.result",
    "Source": "pipeline.result",
    "Summary": "localize.summary",
    "localize_files": "localize.files",
    "evaluate": "evaluation.run",
    "Incomplete": "translator",
    "Translator": "translator",
}

__all__ = [
    "AnalyzerError",
    "BackIncomplete",
    "BackTranslation",
    "Checked",
    "FstgateError",
    "Gloss",
    "Incomplete",
    "InputError",
    "Result",
    "SetupError",
    "Source",
    "Summary",
    "Translator",
    "Usage",
    "Word",
    "__version__",
    "evaluate",
    "localize_files",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'fstgate' has no attribute {name!r}")
    return getattr(import_module(f"fstgate.{_HOMES[name]}"), name)
