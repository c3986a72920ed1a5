"""The one list of checks. The gate judges each word, and these judge the text."""

from fstgate.checks.case import Author, Case
from fstgate.checks.checker import Checker, GivenText

__all__ = ["Author", "Case", "Checker", "GivenText"]
