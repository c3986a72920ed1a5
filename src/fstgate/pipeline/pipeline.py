"""Takes whole strings apart into sentences, gets each translated once, and puts them together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from fstgate.checks import Author, Checker, Text
from fstgate.errors import InputError
from fstgate.gate import Checked, Gate
from fstgate.gate.convert import convert
from fstgate.gate.verdict import joined
from fstgate.language.scripts import Script
from fstgate.llm import Meter, Request
from fstgate.messages import icu
from fstgate.messages.problems import Kind, Problem
from fstgate.messages.sentences import split
from fstgate.messages.structure import structure_problems
from fstgate.pipeline.result import Draft, Failure, Outcome, Result, Source, failed
from fstgate.retrieval.glossary import Glossary
from fstgate.retrieval.memory import Memory, source_key

LONGEST_SOURCE = 100_000
LONGEST_SENTENCE = 5_000
_LOOKED_UP_AT_ONCE = 2_000


@dataclass(frozen=True, slots=True)
class Joint:
    """ICU syntax, and the branch that it opens, if any."""

    syntax: str
    branch: icu.Branch | None = None


Part = Source | Result | str | Joint
"""A sentence that needs a draft, one that is already translated, or text that stays as it is."""


class Drafter(Protocol):
    def draft(
        self, sentences: Iterable[Source], meter: Meter
    ) -> Iterator[tuple[Source, Outcome | Result]]: ...
    def requests(self, sentences: Iterable[Source]) -> list[Request]: ...


@dataclass(frozen=True)
class Pipeline:
    gate: Gate
    glossary: Glossary
    memory: Memory
    drafter: Drafter
    script: Script | None = None
    blind: bool = False
    """For scoring: no text is helped by a pair with its own source."""

    def run(self, sources: Sequence[Source], meter: Meter) -> Iterator[tuple[int, Result]]:
        """Each source's place and result, when ready. RunStopped is raised after the last."""
        plans: dict[int, list[Part]] = {}
        waiting: dict[Source, list[tuple[int, int]]] = {}
        open_parts: dict[int, int] = {}
        for place, parts in enumerate(self._plans(sources)):
            needed = [(at, part) for at, part in enumerate(parts) if isinstance(part, Source)]
            if not needed:
                yield place, self._assemble(sources[place].text, parts)
                continue
            plans[place], open_parts[place] = parts, len(needed)
            for at, sentence in needed:
                waiting.setdefault(sentence, []).append((place, at))
        for sentence, outcome in self.drafter.draft(list(waiting), meter):
            result = self._result(sentence.text, outcome)
            for place, at in waiting.pop(sentence):
                plans[place][at] = result
                open_parts[place] -= 1
                if not open_parts[place]:
                    yield place, self._assemble(sources[place].text, plans.pop(place))

    def _result(self, source: str, one: Outcome | Result) -> Result:
        if isinstance(one, Failure):
            return failed(source, one.reason)
        if not isinstance(one, Draft):
            return one
        text = Text(one.text, source, slips=one.slips)
        checked = Checker(self.gate, self.glossary).check(text, repair=True)
        return Result(
            source, checked, "model", one.attempts, one.first, one.model, "", one.constrained
        )

    def requests(self, sources: Sequence[Source]) -> list[Request]:
        """What `run` would send first."""
        parts = (part for plan in self._plans(sources) for part in plan)
        return self.drafter.requests(dict.fromkeys(p for p in parts if isinstance(p, Source)))

    def _plans(self, sources: Sequence[Source]) -> Iterator[list[Part]]:
        """Each source's parts. The gate is far quicker on many texts than on one at a time."""
        for start in range(0, len(sources), _LOOKED_UP_AT_ONCE):
            some = sources[start : start + _LOOKED_UP_AT_ONCE]
            known = self._look_up(source.text.strip() for source in some)
            yield from (self._parts(source, known) for source in some)

    def _parts(self, source: Source, known: Mapping[str, Result]) -> list[Part]:
        text = source.text
        if len(text) > LONGEST_SOURCE:
            return [failed(text, f"the text is over {LONGEST_SOURCE:,} characters long")]
        before, core, after = text.partition(text.strip() or " ")
        if core in known:
            return [before, known[core], after]
        if self.blind:
            source = replace(source, exclude=(*source.exclude, source_key(text)))
        if icu.is_message(text):
            return self._branches(source)
        parts: list[Part] = []
        pieces = split(text, self.gate.source.code)
        known = self._look_up(one.text for one in pieces if one.translate and one.text != core)
        for piece in pieces:
            if not piece.translate:
                parts.append(piece.text)
            elif len(piece.text) > LONGEST_SENTENCE:
                parts.append(
                    failed(text, f"a sentence is over {LONGEST_SENTENCE:,} characters long")
                )
            else:
                exclude = (*source.exclude, source_key(piece.text)) if self.blind else ()
                parts.append(
                    known.get(piece.text) or replace(source, text=piece.text, exclude=exclude)
                )
        return parts

    def _branches(self, source: Source) -> list[Part]:
        try:
            expanded = icu.expand(source.text, self.gate.pack.plurals)
        except InputError as error:
            return [failed(source.text, str(error))]
        parts: list[Part] = []
        for part in expanded:
            if isinstance(part, str):
                parts.append(Joint(part))
            else:
                context = "; ".join(filter(None, (source.context, part.note)))
                (plan,) = self._plans([replace(source, text=part.text, context=context)])
                parts += [Joint("", part), *plan]
        return parts

    def _look_up(self, sources: Iterable[str]) -> dict[str, Result]:
        """The results that memory or the glossary has whole."""
        stores = [("memory", self.memory), ("glossary", self.glossary.whole)]
        wanted = [source for source in sources if 0 < len(source) <= LONGEST_SOURCE]
        known: dict[str, Result] = {}
        for origin, store in stores[1:] if self.blind else stores:
            found = {one: text for one in wanted if one not in known and (text := store.find(one))}
            gated = Checker(self.gate, self.glossary).check_each(
                (Text(text, one, Author.RESOURCE) for one, text in found.items()), repair=True
            )
            for (source, text), checked in zip(found.items(), gated, strict=True):
                if not checked.problems:
                    known[source] = Result(source, checked, origin, draft=text)
        return known

    def _assemble(self, source: str, parts: Sequence[Part]) -> Result:
        results = [part for part in parts if isinstance(part, Result)]
        attempts = max((result.attempts for result in results), default=0)
        pieces: list[Checked | Joint] = []
        draft = ""
        for part in parts:
            if isinstance(part, Joint):
                pieces.append(part)
                draft += part.syntax
            elif isinstance(part, str):
                pieces.append(self._literal(part))
                draft += part
            elif isinstance(part, Result):
                if part.checked is None:
                    return replace(part, source=source, attempts=attempts)
                pieces.append(convert(part.checked, self.script))
                draft += part.draft
        origins = {result.origin for result in results} or {"copied"}
        origin = origins.pop() if len(origins) == 1 else "mixed"
        model = next((result.model for result in results if result.model), "")
        constrained = any(result.constrained for result in results)
        whole = _whole(source, pieces)
        return Result(source, whole, origin, attempts, draft, model, constrained=constrained)

    def _literal(self, text: str) -> Checked:
        return self.gate.check(text, suggest=False) if text.strip() else Checked((), (text,))


def _whole(source: str, pieces: Sequence[Checked | Joint]) -> Checked:
    """The pieces as one text. An ICU message is escaped, and then parsed again."""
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
    return replace(whole, problems=list(dict.fromkeys(problems)))


def _escaped(checked: Checked, branch: icu.Branch) -> Checked:
    pieces = [checked.gaps[0]]
    for word, gap in zip(checked.words, checked.gaps[1:], strict=True):
        pieces += [word.text, gap]
    pieces = branch.escape(pieces)
    words = [replace(w, text=text) for w, text in zip(checked.words, pieces[1::2], strict=True)]
    return replace(checked, words=words, gaps=pieces[::2])
