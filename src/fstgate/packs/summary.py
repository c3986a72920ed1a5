"""What `pack list` and `pack info` say of a pack."""

from typing import Any

from fstgate.files.text import sha256
from fstgate.language.pack import ROLES, Pack, Resource
from fstgate.language.plurals import plurals_of
from fstgate.packs.catalog import added_analyzer, install_folder, installed, starter
from fstgate.packs.record import ADDED


def summary(pack: Pack) -> dict[str, Any]:
    present: dict[str, Resource] = {role: one for role in ROLES if (one := installed(pack, role))}
    if added := added_analyzer(pack):
        present[ADDED] = added
    return {
        "code": pack.code,
        "name": pack.name,
        "aliases": list(pack.aliases),
        "status": _status(pack, present.get("analyzer")),
        "untried": pack.untried,
        "folder": str(pack.folder),
        "source": pack.source,
        "plurals": list(plurals_of(pack).categories),
        "plural_forms": plurals_of(pack).gettext,
        "scripts": [script.name for script in pack.scripts],
        "repair_rules": len(pack.spelling.repair),
        "known_gaps": len(pack.gaps()),
        "builds": [build.provider for build in pack.builds],
        "resources": [
            _resource(one, is_there=role in present)
            for role, one in {**pack.resources, **present}.items()
        ],
    }


def _status(pack: Pack, analyzer: Resource | None) -> str:
    if analyzer is None:
        return "starter only" if starter(pack, "analyzer") else "not installed"
    own = any(map(analyzer.path.is_relative_to, (pack.folder, install_folder(pack))))
    return "installed" if own else "on this system"


def _resource(resource: Resource, *, is_there: bool) -> dict[str, Any]:
    return {
        "role": resource.role,
        "name": resource.name,
        "path": str(resource.path) if is_there else None,
        "version": resource.version,
        "licence": resource.licence,
        "credit": resource.credit,
        "origin": resource.url,
        "sha256": resource.sha256 or (sha256(resource.path) if is_there else ""),
        "local_only": resource.local_only,
    }
