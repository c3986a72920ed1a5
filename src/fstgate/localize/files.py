"""Translating files and folders with a Translator."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fstgate.files.text import StrPath
from fstgate.formats.catalog import Languages
from fstgate.language.codes import codes_of, is_code
from fstgate.localize.freshness import as_check
from fstgate.localize.run import Run, Translate
from fstgate.localize.summary import Summary

if TYPE_CHECKING:
    from fstgate.translator import Translator


def localize_files(
    translator: "Translator",
    source: StrPath,
    target: StrPath,
    *,
    dry_run: bool = False,
    bilingual: StrPath | None = None,
    translate: Translate | None = None,
) -> Summary:
    """Brings the file or folder `target` up to date with `source`.

    If the run is stopped, what is finished is written and `Summary.stopped` says why. A dry run
    sends and writes nothing, and fills `Summary.requests`. `translate` stands in for
    `translator.as_ready`, for a caller that shows progress. A `read_only` translator only checks,
    and sets `Summary.up_to_date`. `bilingual` names a .docx for a document's two languages side
    by side.
    """
    if bilingual:
        from fstgate.localize.bilingual import check_bilingual, write_bilingual

        check_bilingual(Path(source), Path(target), Path(bilingual))
    run = Run(Path(source), Path(target), languages_of(translator), translator)
    if dry_run:
        run.summary.requests = translator.preview(run.sources)
        return run.summary
    if translator.read_only:
        run.summary.up_to_date = False
        return as_check(run.finish(partial(translator.as_ready, suggest=False)))
    summary = run.finish(translate or partial(translator.as_ready, suggest=False))
    summary.usage = translator.usage
    if bilingual and not summary.stopped:
        write_bilingual(Path(source), Path(target), Path(bilingual), languages_of(translator))
        summary.written.append(str(bilingual))
    return summary


def languages_of(translator: "Translator") -> Languages:
    project = translator.project
    source = (*codes_of(project.source.code), project.source.name)
    script, asked = project.script.name if project.script else "", project.settings.lang
    return Languages(project.pack, source, script, asked if is_code(asked) else "")
