"""The folder in which a project keeps the facts of one language pair."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

from fstgate.errors import SetupError

NAME = ".fstgate"
LOCAL = "local"
_FOR_GIT = {
    ".gitattributes": "# Each line is a fact, so a merge keeps those of both sides.\n"
    "*.jsonl merge=union -text diff\n",
    ".gitignore": "# What draws on local_only data stays on this machine. Back it up yourself.\n"
    f"/{LOCAL}/\n.*.tmp\n",
}


class Unwritable(SetupError):
    """The reviews cannot be written just now. What they hold is unharmed."""


class Folder:
    """Reading creates nothing, and never waits for a writer in another process."""

    def __init__(self, path: Path, source: str, target: str, *, read_only: bool = False) -> None:
        """With `read_only`, new facts count in this process and are never stored."""
        self.path, self.read_only = path, read_only
        self._name = quote(f"{source}-{target}", safe="")
        self._writing, self._held = threading.RLock(), False

    def file(self, name: str, *, local: bool) -> Path:
        return (self.path / LOCAL if local else self.path) / self._name / f"{name}.jsonl"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out. It may be entered again from within."""
        with self._writing, ExitStack() as stack:
            try:
                if not (self._held or self.read_only):
                    stack.enter_context(self._file_lock())
                yield
            except OSError as error:
                raise Unwritable(
                    f"Cannot write the reviews in {self.path} ({error.strerror or error}). "
                    "Mend that, or name another folder with --reviews."
                ) from None

    @contextmanager
    def _file_lock(self) -> Iterator[None]:
        from filelock import FileLock

        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.path / LOCAL).mkdir(mode=0o700, exist_ok=True)
        with FileLock(self.path / LOCAL / "lock"):
            for name, text in _FOR_GIT.items():
                if not (path := self.path / name).exists() or not path.stat().st_size:
                    path.write_text(text, encoding="utf-8", newline="\n")
            self._held = True
            try:
                yield
            finally:
                self._held = False
