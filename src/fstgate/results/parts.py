"""Takes a string apart into sentences, and puts their translations together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fstgate.errors import InputError
from fstgate.gate import Checked, Gate
from fstgate.gate.convert import convert
from fstgate.gate.verdict import joined
from fstgate.language.plurals import plurals_of
from fstgate.language.scripts import Script
from fstgate.messages import icu
from fstgate.messages.problems import Kind, Problem
from fstgate.messages.sentences import split
from fstgate.messages.structure import structure_problems
from fstgate.pipeline.result import Result, Source, failed
from fstgate.retrieval.memory import source_key

LONGEST_SOURCE = 100_000
LONGEST_SENTENCE = 5_000


@dataclass(frozen=True, slots=True)
class Joint:
    """ICU syntax, and the branch that it opens, if any."""

    syntax: str
    branch: icu.Branch | None = None


Part = Result | str | Joint | Problem
"""A translation, text that stays as it is, or a fault of the string that the parts make up."""


def cut(source: Source, gate: Gate, *, blind: bool = False) -> list[Source | Part]:
    """An ICU message's branches, or any other text's sentences, with what stands between them."""
    text = source.text
    if len(text) > LONGEST_SOURCE:
        return [failed(text, f"the text is over {LONGEST_SOURCE:,} characters long")]
    exclude = source.exclude
    if blind and source_key(text) not in exclude:
        exclude = (*exclude, source_key(text))
    if icu.is_message(text):
        return _branches(Source(text, source.context, exclude, source.hint), gate)
    parts: list[Source | Part] = []
    for piece in split(text, gate.source.code):
        if not piece.translate:
            parts.append(piece.text)
        elif len(piece.text) > LONGEST_SENTENCE:
            parts.append(failed(text, f"a sentence is over {LONGEST_SENTENCE:,} characters long"))
        else:
            parts.append(Source(piece.text, source.context, exclude, source.hint))
    return parts


def sentences(source: Source, gate: Gate) -> list[Source]:
    """All that a model would be asked, if nothing in the string were known."""
    inner = [part for part in cut(source, gate) if isinstance(part, Source)]
    return [one for part in inner for one in ([part] if part == source else sentences(part, gate))]


def _branches(source: Source, gate: Gate) -> list[Source | Part]:
    try:
        expanded = icu.expand(source.text, plurals_of(gate.pack).categories)
    except InputError as error:
        return [failed(source.text, str(error))]
    parts: list[Source | Part] = []
    for part in expanded:
        if isinstance(part, str):
            parts.append(Joint(part))
        else:
            context = "; ".join(filter(None, (source.context, part.note)))
            parts += [Joint("", part), replace(source, text=part.text, context=context)]
    return parts


def assemble(source: str, parts: Sequence[Part], gate: Gate, script: Script | None) -> Result:
    if len(parts) == 1 and isinstance(only := parts[0], Result) and only.checked:  # most strings
        checked = convert(only.checked, script)
        same = only.source == source and checked == only.checked
        return only if same else replace(only, source=source, checked=checked)
    results = [part for part in parts if isinstance(part, Result)]
    attempts = max((result.attempts for result in results), default=0)
    pieces: list[Checked | Joint] = []
    faults, draft = [], ""
    for part in parts:
        if isinstance(part, Result):
            if part.checked is None:
                return replace(part, source=source, attempts=attempts)
            pieces.append(convert(part.checked, script))
            draft += part.draft
        elif isinstance(part, str):
            pieces.append(gate.check(part, suggest=False) if part.strip() else Checked((), (part,)))
            draft += part
        elif isinstance(part, Joint):
            pieces.append(part)
            draft += part.syntax
        else:
            faults.append(part)
    whole = _whole(source, pieces)
    if faults or whole.problems:
        whole = replace(whole, problems=list(dict.fromkeys([*whole.problems, *faults])))
    origins = {result.origin for result in results} or {"copied"}
    return Result(
        source,
        whole,
        origins.pop() if len(origins) == 1 else "mixed",
        attempts,
        draft,
        next((result.model for result in results if result.model), ""),
        constrained=any(result.constrained for result in results),
        approved=bool(results) and all(result.approved for result in results),
        local_only=any(result.local_only for result in results),
    )


def _whole(source: str, pieces: Sequence[Checked | Joint]) -> Checked:
    """The pieces as one text. An ICU message is escaped, and then parsed again."""
    if len(pieces) == 1 and isinstance(pieces[0], Checked):
        return pieces[0]
    runs: list[tuple[Joint, list[Checked]]] = [(Joint(""), [])]
    for piece in pieces:
        if isinstance(piece, Joint):
            runs.append((piece, []))
        else:
            runs[-1][1].append(piece)
    if len(runs) == 1:
        return joined(runs[0][1])
    whole = joined(
        _escaped(joined(run), joint.branch) if joint.branch else Checked((), (joint.syntax,))
        for joint, run in runs
    )
    problems = whole.problems or [
        Problem(Kind.STRUCTURE, one) for one in structure_problems(source, whole.text)
    ]
    return replace(whole, problems=problems)


def _escaped(checked: Checked, branch: icu.Branch) -> Checked:
    pieces = [checked.gaps[0]]
    for word, gap in zip(checked.words, checked.gaps[1:], strict=True):
        pieces += [word.text, gap]
    pieces = branch.escape(pieces)
    words = [replace(w, text=text) for w, text in zip(checked.words, pieces[1::2], strict=True)]
    return replace(checked, words=words, gaps=pieces[::2])
