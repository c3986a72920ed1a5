"""Keys that were typed into the set-up page. Each belongs to one endpoint, and to no project."""

import hashlib
import os
from pathlib import Path

from fstgate.errors import SetupError
from fstgate.home import data_folder
from fstgate.llm.endpoint import Endpoint

_in_memory: dict[Path, str] = {}


def typed_key(base_url: str | None) -> str | None:
    path = _path(base_url)
    if path in _in_memory:
        return _in_memory[path]
    return path.read_text(encoding="ascii") if path.is_file() else None


def is_kept_on_disk(project: Path) -> bool:
    """A project is shared and committed, so a key is never written inside one."""
    return not data_folder().resolve().is_relative_to(project.resolve())


def keep_key(base_url: str | None, key: str, project: Path) -> None:
    Endpoint(base_url, key)  # refuses a key that no header could carry
    forget_key(base_url)
    path = _path(base_url)
    if not is_kept_on_disk(project):
        _in_memory[path] = key.strip()
        return
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(key.strip())
    except OSError as error:
        raise SetupError(f"The key cannot be kept in {path.parent}: {error.strerror}.") from None


def forget_key(base_url: str | None) -> None:
    _in_memory.pop(path := _path(base_url), None)
    path.unlink(missing_ok=True)


def _path(base_url: str | None) -> Path:
    shown = Endpoint(base_url, None).shown
    return data_folder() / "keys" / hashlib.sha256(shown.encode()).hexdigest()[:32]
