"""The providers' builds of a language: what they are called, and which are on this system."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from fstgate.errors import SetupError
from fstgate.language.codes import codes_of
from fstgate.language.pack import Build, Pack, Resource, ResourceRole
from fstgate.language.pack_file import read_builds


@cache
def providers() -> dict[str, Build]:
    return read_builds(Path(__file__).parents[1] / "data" / "providers.toml")


def build_of(pack: Pack, provider: str) -> Build:
    """What the pack says of this provider's build, and the provider's habits for the rest."""
    own = {build.provider: build for build in pack.builds}
    if provider not in (known := providers() | own):
        raise SetupError(f"There is no build {provider!r}. Known: {', '.join(known)}.")
    said = {f.name: value for f in fields(Build) if (value := getattr(known[provider], f.name))}
    build = replace(providers().get(provider, known[provider]), **said)
    codes = codes_of(pack.code)
    # Providers go by the three-letter code, though older Apertium files have the short one.
    codes = (*codes[1:], codes[0])

    def filled(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(n.replace("{code}", code) for n in names for code in codes))

    return replace(
        build,
        package=build.package.replace("{code}", codes[0]),
        analyzer=filled(build.analyzer),
        generator=filled(build.generator),
    )


def every_build(pack: Pack) -> list[Build]:
    """The pack's own first."""
    names = dict.fromkeys([*(build.provider for build in pack.builds), *providers()])
    return [build_of(pack, name) for name in names]


def is_wanted(name: str, builds: Iterable[Build]) -> bool:
    return any(fnmatchcase(name, one) for b in builds for one in (*b.analyzer, *b.generator))


def choose(build: Build, paths: Iterable[Path]) -> dict[str, Resource]:
    """The build's analyzer among these files, and its generator if that lies beside it."""
    files = sorted(paths)
    chosen: dict[str, Resource] = {}
    wanted: dict[ResourceRole, tuple[str, ...]]
    wanted = {"analyzer": build.analyzer, "generator": build.generator}
    for role, names in wanted.items():
        path = next((p for name in names for p in files if fnmatchcase(p.name, name)), None)
        if path is None:
            break
        chosen[role] = Resource(role, path, path.name, build.licence, build.credit)
        files = [other for other in files if other.parent == path.parent]
    return chosen


def on_system(pack: Pack, *, any_provider: bool = False) -> dict[str, Resource]:
    """The files of a build that the system's package manager has installed."""
    builds = (
        every_build(pack) if any_provider else [build_of(pack, b.provider) for b in pack.builds]
    )
    for build in builds:
        for share, package, folder in _system_folders(pack) if build.package else ():
            if (any_provider or package == build.package) and (
                found := choose(build, filter(Path.is_file, folder.glob("*")))
            ):
                own = build.licence if package == build.package else ""
                licence = own or licence_in(share / "doc" / package / "copyright")
                return {
                    role: replace(one, name=f"{one.name} from {package}", licence=licence)
                    for role, one in found.items()
                }
    return {}


def _system_folders(pack: Pack) -> Iterator[tuple[Path, str, Path]]:
    """Each `share` folder, with a package's name and the folder of its files."""
    shares = os.environ.get("XDG_DATA_DIRS") or os.pathsep.join(["/usr/local/share", "/usr/share"])
    for share in filter(Path.is_absolute, map(Path, shares.split(os.pathsep))):
        for code in codes_of(pack.code):
            yield share, f"giella-{code}", share / "giella" / code
        for folder in sorted(share.glob("apertium/*")):
            yield share, folder.name, folder


def licence_in(copyright_file: Path) -> str:
    """What Debian's machine-readable copyright file says of the package as a whole."""
    try:
        text = copyright_file.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
    match = re.search(r"^Files: *\* *\n(?:.+\n)*?License: *(.+)", text, re.MULTILINE)
    return match[1].strip() if match else ""
