"""Saves the queue's values in the cache folder, so that the next command need not derive them.

The file is sealed with a hash of all that they rest on. If anything differs, all of it is ignored.
"""

import dataclasses
import hashlib
import io
import pickle
import sys
import sysconfig
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from operator import attrgetter
from pathlib import Path
from typing import Any

from fstgate.errors import InputError
from fstgate.files.write import write_atomic
from fstgate.gate import Checked, Word
from fstgate.home import cache_folder
from fstgate.pipeline.result import Result, Source
from fstgate.project.workspace import Workspace
from fstgate.results.derive import Derived

FEWEST = 500
"""Fewer strings than this are derived about as soon as their files are hashed."""


@contextmanager
def saved_values(workspace: Workspace) -> Iterator[None]:
    """Around work on the queue. What is derived within is saved for the next time."""
    facts, memo = workspace.facts, workspace.memo
    with facts.lock:
        facts.refresh()
        setup = _setup(workspace) if len(facts.strings.listed()) >= FEWEST else None
        if setup and (key := _key(setup, workspace)):
            memo.remember(_read(_path(workspace), key))
        before = memo.version
    yield
    with facts.lock:
        if setup and memo.version != before and (key := _key(setup, workspace)):
            values = [pair for pair in memo.known().items() if _rests_on_facts(pair[1])]
            _write(_path(workspace), key, values)


def _rests_on_facts(derived: Derived) -> bool:
    """What stands in for a missing draft depends on more than the key knows of."""
    return all(one.stored and one.stored.stamp for one, _ in derived.unread)


def _path(workspace: Workspace) -> Path:
    """One file for each project and pair, so that old values do not pile up."""
    facts = workspace.facts
    name = hashlib.sha256(ascii((facts.folder and facts.folder.path, facts.pair)).encode())
    return cache_folder() / "values" / name.hexdigest()[:32]


def _setup(workspace: Workspace) -> bytes | None:
    """A hash of all but the facts. None where that cannot be known, as of a program or a pipe."""
    project = workspace.project
    named = [one.path for one in project.resources.all()]
    if not project.settings.cache or project.resources.command or not all(map(Path.is_file, named)):
        return None
    code = (one for one in Path(__file__).parents[1].rglob("*.*") if one.suffix != ".pyc")
    try:
        # To install or upgrade a library changes the folder that it is in.
        libraries = Path(sysconfig.get_path("purelib")).stat().st_mtime_ns
        about = sys.version, libraries, project.settings, project.resources
        digest = hashlib.sha256(ascii(about).encode())
        for path in filter(Path.is_file, sorted({*code, *project.pack.folder.iterdir(), *named})):
            with path.open("rb") as file:
                digest.update(ascii(path).encode() + hashlib.file_digest(file, "sha256").digest())
    except OSError:
        return None
    return None if workspace.is_outdated() else digest.digest()


def _key(setup: bytes, workspace: Workspace) -> bytes | None:
    checksums = workspace.facts.checksums()
    return hashlib.sha256(setup + ascii(checksums).encode()).digest() if checksums else None


def _seal(key: bytes, data: bytes) -> bytes:
    return key + zlib.crc32(data).to_bytes(4)


def _read(path: Path, key: bytes) -> list[tuple[Source, Derived]]:
    with suppress(OSError), path.open("rb") as file:
        seal = file.read(len(_seal(key, b"")))
        if seal.startswith(key) and seal == _seal(key, data := file.read()):
            return list(pickle.loads(data))
    return []


def _write(path: Path, key: bytes, values: list[tuple[Source, Derived]]) -> None:
    pickler = pickle.Pickler(buffer := io.BytesIO())
    pickler.dispatch_table = {
        one: _reducer(one) for one in (Word, Checked, Result, Source, Derived)
    }
    pickler.dump(values)
    with suppress(OSError, InputError):  # that only costs the next command time
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomic(path, _seal(key, data := buffer.getvalue()) + data)


def _reducer(kind: type) -> Callable[[Any], Any]:
    """Several times quicker than the way in which a dataclass with slots pickles itself."""
    fields = attrgetter(*(one.name for one in dataclasses.fields(kind)))
    return lambda value: (kind, fields(value))
