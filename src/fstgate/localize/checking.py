"""Checking translated files with a Translator, and mending them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from fstgate.gate import Checked
from fstgate.language.orthography import nfc
from fstgate.localize.files import languages_of
from fstgate.localize.fixing import in_own_script, refuse_other_script, write_fixes
from fstgate.localize.lint import Translation, translations
from fstgate.messages.problems import Kind, Problem

if TYPE_CHECKING:
    from fstgate.translator import Translator

_UNFIT = Problem(Kind.UNFIT, "it was left as it was, since the file cannot take the mended text")


class Verdict(NamedTuple):
    found: Translation
    checked: Checked
    fixed: bool = False
    """Whether the file now has `checked.text` in place of what was found."""


def check_files(
    translator: "Translator",
    paths: Sequence[Path],
    source: Path | None,
    *,
    fix: bool,
    suggest: bool,
) -> Iterator[Verdict]:
    """Every file is read before any is changed."""
    languages = languages_of(translator)
    found = [one for path in dict.fromkeys(paths) for one in translations(path, source, languages)]
    if not fix:
        for one, checked in zip(found, _checked(translator, found, False, suggest), strict=True):
            if languages.script and _has_new_words(one, checked):
                problem = Problem(Kind.SCRIPT, f"not written in {languages.script}")
                checked = replace(checked, problems=[*checked.problems, problem])
            yield Verdict(one, checked)
        return
    for file in dict.fromkeys(one.file for one in found):
        refuse_other_script(Path(file), languages)
    for file, group in groupby(found, lambda one: one.file):
        own = list(group)
        mended = list(zip(own, _mended(translator, own, suggest), strict=True))
        fixes = {one: checked.text for one, checked in mended if _has_new_words(one, checked)}
        unfit = write_fixes(Path(file), fixes, languages) if fixes else set()
        for one, checked in mended:
            if one in unfit:
                checked = replace(checked, problems=[*checked.problems, _UNFIT])
            yield Verdict(one, checked, one in fixes and one not in unfit)


def _checked(
    translator: "Translator", found: Sequence[Translation], fix: bool, suggest: bool
) -> Iterator[Checked]:
    sources = [one.source for one in found]
    known = any(source is not None for source in sources)
    return translator.check_each(
        [one.text for one in found], sources if known else None, fix, suggest
    )


def _mended(
    translator: "Translator", found: Sequence[Translation], suggest: bool
) -> Iterator[Checked]:
    repaired, project = _checked(translator, found, True, suggest), translator.project
    if project.script:
        return repaired
    both = zip(repaired, _checked(translator, found, False, False), strict=True)
    return (in_own_script(new, old, project.pack) for new, old in both)


def _has_new_words(found: Translation, checked: Checked) -> bool:
    """Other differences, such as the kind of full stop, are not worth a change."""
    text, end = nfc(found.text), 0
    for word in checked.words:
        if (start := text.find(word.text, end)) < 0 or word.status == "repaired":
            return checked.text != text
        end = start + len(word.text)
    return False
