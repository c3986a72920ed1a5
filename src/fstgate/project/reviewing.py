"""Opens a project's facts, and ties them to its gate and memory."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from fstgate.errors import SetupError
from fstgate.facts.facts import Facts
from fstgate.facts.folder import NAME, Folder
from fstgate.home import data_folder
from fstgate.pipeline.result import Placed
from fstgate.project.project import Project

log = logging.getLogger("fstgate")

_OLD = "reviews.sqlite"
"""Where release 0.1.0 kept the reviews of all projects, in the data folder."""


def open_facts(project: Project, root: Path, *, read_only: bool = False) -> Facts:
    """A blind project's are kept in memory. No file is made until there is something to keep."""
    named, pair = project.settings.reviews, (project.source.code, project.pack.code)
    path = (named.path if named else root / NAME).absolute()
    # Release 0.1.0 kept reviews in one file. What takes its place stands beside it.
    beside, database = path.with_name(f"{path.name}.d"), path.is_file()
    folder = Folder(beside if database or beside.is_dir() else path, *pair, read_only=read_only)
    lists = project.lexicon.memory, project.lexicon.glossary, project.lexicon.dictionary
    facts = Facts(None if project.blind else folder, project.gate, *lists)
    facts.local_data += [one.name for one in project.resources.all() if one.local_only]
    facts.local_data += project.lexicon.private()
    if project.blind:
        return facts
    if named and named.local_only:
        facts.local_data.append(named.name or named.path.name)
    if database:
        from fstgate.facts.upgrade import take_in

        if any(take_in(path, facts)) and not read_only:
            log.warning("The reviews in %s are kept in %s from now on.", path, folder.path)
    elif not named:
        _tell_of_old_reviews(facts.pair)
    return facts


def carry_over(facts: Facts, strings: Iterable[Placed]) -> None:
    """A target that release 0.1.0 wrote keeps the decisions that it was written with."""
    if not (old := data_folder() / _OLD).is_file():
        return
    sources = [one.source for one in strings]
    is_new = not any(facts.strings.in_files(one.text.strip()) for one in sources if one.shipped)
    if is_new and any(one.shipped for one in sources):
        from fstgate.facts.upgrade import take_in

        take_in(old, facts, only=sources)


def _tell_of_old_reviews(pair: str) -> None:
    old = data_folder() / _OLD
    told = old.with_name("reviews.sqlite.told")
    if not old.is_file() or told.exists():
        return
    from fstgate.facts.upgrade import has_reviews

    with suppress(SetupError):  # of a damaged file, too, the user must hear
        if not has_reviews(old, pair):
            return
    log.warning(
        "Each project now keeps its own reviews, so those in %s are no longer in use. To use them "
        'in a project, run this in its folder: fstgate review import "%s"',
        old,
        old,
    )
    with suppress(OSError):
        told.touch()
