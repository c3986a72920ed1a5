"""Which strings a project has: those of its files, and those that were asked for directly."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from fstgate.facts.changes import Changes
from fstgate.facts.folder import Folder
from fstgate.facts.journal import Journal, Row, text_of
from fstgate.pipeline.result import Placed, Source

_ASKED = ""
"""The target of a string that is in no file."""


class Listing(NamedTuple):
    """That a target has a string. One with no source says which file the target translates."""

    source: str
    context: str = ""
    target: str = _ASKED
    hint: str = ""
    by_hand: str = ""
    unfit: str = ""
    translates: str = ""
    gone: bool = False
    local_only: bool = False
    stamp: int = 0


class Listed(NamedTuple):
    number: int
    source: Source
    local_only: bool


class Strings:
    """A string is its text, without the space around it, and its context."""

    def __init__(self, folder: Folder | None, changes: Changes) -> None:
        self._root, self._changes = folder.path.parent if folder else Path(), changes
        self._clear()
        self.version = 0
        self._listed: tuple[tuple[int, set[str]] | None, list[Listed]] = None, []
        self._journal = Journal(folder, "strings", _parse, self._take)
        self.refresh, self.flush = self._journal.refresh, self._journal.flush

    def _clear(self) -> None:
        self._by_text: dict[str, list[Listing]] = {}
        """The latest line for each context and target, even if it says that the string is gone."""
        self._by_target: dict[str, set[tuple[str, str]]] = {}
        self._files: dict[str, Listing] = {}
        self._since: dict[tuple[str, str], int] = {}

    def places(self, text: str, context: str | None = None) -> list[Listing]:
        """With no context, in any."""
        lines = self._by_text.get(text, ())
        return [one for one in lines if not one.gone and context in (None, one.context)]

    def in_files(self, text: str, context: str | None = None) -> list[Listing]:
        return [one for one in self.places(text, context) if one.target != _ASKED]

    def ever_listed(self, source: Source) -> bool:
        return (source.text.strip(), self.context_of(source)) in self._since

    def file_strings(self) -> set[tuple[str, str]]:
        return {key for target, keys in self._by_target.items() if target for key in keys}

    def context_of(self, source: Source) -> str:
        """A text that comes with no context is the string of that text in the files."""
        if source.context:
            return source.context
        contexts = {one.context for one in self.in_files(source.text.strip())}
        return contexts.pop() if len(contexts) == 1 else ""

    def listed(self) -> list[Listed]:
        """In the order in which they came. Those of a source file that is deleted are left out."""
        files = self._files.values()
        missing = {one.target for one in files if not (self._root / one.translates).exists()}
        if self._listed[0] != (self.version, missing):
            found = []
            for number, key in enumerate(sorted(self._since, key=self._since.__getitem__), 1):
                if places := [one for one in self.places(*key) if one.target not in missing]:
                    source = Source(*key, hint=places[0].hint)
                    found.append(Listed(number, source, any(one.local_only for one in places)))
            self._listed = (self.version, missing), found
        return self._listed[1]

    def ask(self, sources: Iterable[Source], *, local_only: bool) -> None:
        """Lists those that are not listed yet."""
        keys = {(one.text.strip(), self.context_of(one)): one.hint for one in sources}
        self._note(
            Listing(*key, hint=hint, local_only=local_only)
            for key, hint in keys.items()
            if key[0] and not self.places(*key)
        )

    def place(
        self, source: Path, target: Path, strings: Iterable[Placed], *, local_only: bool
    ) -> None:
        """Replaces all that was listed for the target."""
        origin, name = self._relative(source), self._relative(target)
        lines = []
        if name not in self._files or self._files[name].translates != origin:
            lines.append(Listing("", target=name, translates=origin))
        now: dict[tuple[str, str], Placed] = {}
        for one in strings:
            if text := one.source.text.strip():
                now.setdefault((text, one.source.context), one)
        for key, one in now.items():
            new = Listing(*key, name, one.source.hint, one.by_hand.strip(), one.unfit.strip())
            places = self.places(key[0])
            if not any(old[:6] == new[:6] for old in places):
                private = local_only or any(old.local_only for old in places)
                lines.append(new._replace(local_only=private))
            # From now on it comes and goes with the file.
            same = ("", new.context, one.source.notes)
            lines += (_gone(old) for old in places if not old.target and old.context in same)
        # A target that has been renamed or deleted would keep its old strings for ever.
        others = (one.target for one in self._files.values() if one.translates == origin)
        for stale in {name, *(one for one in others if not (self._root / one).exists())}:
            keys = self._by_target.get(stale, set()).difference(now if stale == name else ())
            places = [old for key in sorted(keys) for old in self.places(*key)]
            lines += (_gone(old) for old in places if old.target == stale)
        self._note(lines)

    def _relative(self, path: Path) -> str:
        """The same in every clone."""
        try:
            return Path(os.path.relpath(path.resolve(), self._root.resolve())).as_posix()
        except ValueError:  # another drive
            return path.resolve().as_posix()

    def _note(self, lines: Iterable[Listing]) -> None:
        stamp = self._journal.stamp
        self._journal.note([one._asdict() | {"stamp": stamp()} for one in lines])

    def _take(self, lines: list[Listing], anew: bool) -> None:
        self.version += 1
        if anew:
            self._clear()
            self._changes.everything = True
        for new in lines:
            if not new.source:
                if self._files.setdefault(new.target, new).stamp < new.stamp:
                    self._files[new.target] = new
                continue
            key = new.source, new.context
            self._since[key] = min(new.stamp, self._since.get(key, new.stamp))
            known = self._by_text.setdefault(new.source, [])
            old = next((one for one in known if one[:3] == new[:3]), None)
            if old is None or old.stamp < new.stamp:
                known[:] = sorted([*(one for one in known if one is not old), new])
                keys = self._by_target.setdefault(new.target, set())
                (keys.discard if new.gone else keys.add)(key)
                self._changes.sources.add(new.source)


def _gone(old: Listing) -> Listing:
    return Listing(*old[:3], gone=True, local_only=old.local_only)


def _parse(row: Row) -> Listing:
    return Listing(
        text_of(row, "source"),
        text_of(row, "context"),
        text_of(row, "target"),
        text_of(row, "hint"),
        text_of(row, "by_hand"),
        text_of(row, "unfit"),
        text_of(row, "translates"),
        bool(row.get("gone")),
        bool(row.get("local_only")),
        row["stamp"],
    )
