"""Puts an analyzer's tags into plain words, as a pack's optional `gloss.toml` says."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fstgate.errors import SetupError
from fstgate.files.text import read_toml

FORMAT = 1
_TAG = re.compile(r"[^+<>;\s]+")
_TABLES = ("subject", "object", "tags", "words", "suffixes")
_PATTERNS = ("joint", "tail", "affix")

Rules = Mapping[frozenset[str], str]


def tags_in(text: str) -> list[str]:
    return _TAG.findall(text)


@dataclass(frozen=True)
class Tags:
    subject: Rules = field(default_factory=dict)
    object: Rules = field(default_factory=dict)
    tags: Rules = field(default_factory=dict)
    words: Rules = field(default_factory=dict)
    """Words of grammar, such as pronouns. A key may name a lemma among its tags."""
    suffixes: Rules = field(default_factory=dict)
    """Those of the pack's rules for building words."""
    rare: frozenset[str] = frozenset()
    joint: re.Pattern[str] | None = None
    """What stands between the parts of a compound's analysis."""
    tail: re.Pattern[str] | None = None
    """The rest of a lemma, where that follows its tags."""
    affix: re.Pattern[str] | None = None
    """A tag that stands for an affix with a meaning of its own."""

    def known(self) -> frozenset[str]:
        return frozenset().union(*self.subject, *self.object, *self.tags, *self.words)

    def describe(self, lemma: str, tags: Sequence[str]) -> tuple[list[str], list[str], bool]:
        """The grammar, the tags that no rule explains, and whether it is a word of grammar."""
        left = {lemma, *tags}
        word = _take(self.words, left)
        left -= {lemma}.difference(tags)
        subject, goal = _take(self.subject, left), _take(self.object, left)
        action = " ".join([*subject, "…", *goal]) if any(subject + goal) else ""
        said = [*word, action.strip(), *_take(self.tags, left)]
        unexplained = [tag for tag in tags if tag in left]
        return list(dict.fromkeys(filter(None, said))), unexplained, bool(word)


def _take(rules: Rules, left: set[str]) -> list[str]:
    """Each tag serves one rule, the one with the most tags. The file's order is the text's."""
    fitting, used = [key for key in rules if key <= left], set()
    for key in sorted(fitting, key=len, reverse=True):
        if key <= left:
            left -= key
            used.add(key)
    return [rules[key] for key in fitting if key in used]


def read_tags(folder: Path) -> Tags:
    """With no file, tags are shown as the analyzer writes them."""
    path = folder / "gloss.toml"
    if not path.exists():
        return Tags()
    values = read_toml(path)
    if values.get("format", FORMAT) != FORMAT:
        raise SetupError(f"{path}: `format` is not one that this fstgate reads. Upgrade fstgate.")
    for key in set(values).difference(_TABLES, _PATTERNS, ("format", "rare")):
        raise SetupError(f"{path}: `{key}` is not a gloss setting")
    rare = values.get("rare", [])
    if not isinstance(rare, list) or not all(isinstance(tag, str) for tag in rare):
        raise SetupError(f"{path}: `rare` must be a list of tags")
    subject, goal, tags, words, suffixes = (_rules(values, key, path) for key in _TABLES)
    joint, tail, affix = (_pattern(values, key, path) for key in _PATTERNS)
    return Tags(subject, goal, tags, words, suffixes, frozenset(rare), joint, tail, affix)


def _rules(values: Mapping[str, Any], key: str, path: Path) -> Rules:
    table = values.get(key, {})
    if not isinstance(table, dict) or not all(
        tags_in(tags) and isinstance(text, str) for tags, text in table.items()
    ):
        raise SetupError(f'{path}: `{key}` must be a table of lines like "Pl" = "plural"')
    return {frozenset(tags_in(tags)): text for tags, text in table.items()}


def _pattern(values: Mapping[str, Any], key: str, path: Path) -> re.Pattern[str] | None:
    try:
        pattern = re.compile(values[key]) if key in values else None
    except (re.error, TypeError) as error:
        raise SetupError(f"{path}: `{key}` is not a regular expression: {error}") from None
    groups = int(key != "joint")
    if pattern and pattern.groups != groups:
        raise SetupError(f"{path}: `{key}` must have {'one' if groups else 'no'} group")
    return pattern
