"""Working on the terms and strings of files before anything is translated."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from fstgate.errors import InputError
from fstgate.files.marks import is_local_only
from fstgate.formats.catalog import NotLocaleFile
from fstgate.localize.files import languages_of
from fstgate.localize.folders import files_in, is_known
from fstgate.localize.record import record_path
from fstgate.localize.sources import sources_of
from fstgate.pipeline.result import Source
from fstgate.review import terms
from fstgate.terms.finding import Recurring

if TYPE_CHECKING:
    from fstgate.translator import Translator

log = logging.getLogger("fstgate")


def terms_in(translator: "Translator", paths: Sequence[Path], most: int) -> list[Recurring]:
    """The undecided terms of files and folders. A model, if one is named, proposes translations."""
    facts = translator.workspace().facts
    sources = dict.fromkeys(one.text for one in _sources(translator, paths))
    with facts.lock:
        facts.refresh(decisions_only=True)
        texts = [text for text in sources if not facts.in_force.memory.find(text)]
        found = list(islice(terms.waiting(facts, texts), most))
    chooser = translator.runner().chooser if translator.project.settings.model else None
    if chooser and (stopped := chooser.propose(found, texts, translator.meter)):
        log.warning("%s Some terms have no proposals from the model.", stopped)
    return found


def enqueue(translator: "Translator", paths: Sequence[Path]) -> None:
    """Puts the strings of files and folders in the queue, so that a speaker can go first."""
    sources, facts = list(_sources(translator, paths)), translator.workspace().facts
    with facts.lock:
        facts.refresh()
        facts.strings.ask(sources, local_only=facts.local_only)


def _sources(translator: "Translator", paths: Sequence[Path]) -> Iterator[Source]:
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
        # In a folder, a file with a record is a translation.
        inside = (one for one in files_in(path) if is_known(one) and not record_path(one).exists())
        for file in inside if path.is_dir() else [path]:
            if is_local_only(file):
                translator.keep_local(str(file))
            try:
                yield from sources_of(file, languages_of(translator))
            except NotLocaleFile:
                if not path.is_dir():
                    raise
