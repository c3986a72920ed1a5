"""The Python API. The command line is a thin layer over it."""

import copy
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack, overload

from fstgate.checks import Checker, Text
from fstgate.errors import FstgateError, InputError
from fstgate.gate import Checked
from fstgate.gate.convert import convert
from fstgate.llm import Meter, Request, RunStopped, Usage
from fstgate.pipeline.result import Placed, Result, Source
from fstgate.project.config import load_settings
from fstgate.project.project import Project
from fstgate.project.reviewing import local_only, open_reviews
from fstgate.project.settings import Options

if TYPE_CHECKING:
    from fstgate.pipeline.pipeline import Pipeline


class Incomplete(FstgateError):
    """A run stopped early: a bad key, no credit, the cost limit, or a model that is down."""

    def __init__(self, reason: str, results: list[Result]) -> None:
        super().__init__(reason)
        self.results = results
        """One for each text. Those that were finished are whole, and the rest are `failed`."""


class Translator:
    """Translates and checks text. Options override `FSTGATE_*` variables and `fstgate.toml`."""

    def __init__(
        self,
        *,
        config: str | os.PathLike[str] | None = None,
        blind: bool = False,
        **options: Unpack[Options],
    ) -> None:
        """`blind` is for scoring: no text is helped by a translation of itself, or by reviews."""
        self.project = Project(load_settings(options, config), blind=blind)
        self.meter = Meter(self.project.settings.max_cost)
        self.reviews = open_reviews(self.project)

    def blinded(self) -> Self:
        """A blind translator with these settings, which spends from this one's budget."""
        twin = copy.copy(self)
        twin.project, twin.reviews = Project(self.project.settings, blind=True), None
        return twin

    @property
    def usage(self) -> Usage:
        """Requests, tokens and cost since this translator was made."""
        return self.meter.total

    @overload
    def translate(self, texts: str | Source, /) -> Result: ...  # type: ignore[overload-overlap]
    @overload
    def translate(self, texts: Iterable[str | Source], /) -> list[Result]: ...

    def translate(self, texts: str | Source | Iterable[str | Source], /) -> Result | list[Result]:
        """One result for one text, or a list in the order of many."""
        if isinstance(texts, str | Source):
            return self.translate([texts])[0]
        results: list[Result] = []
        try:
            for result in in_order(self.as_ready(texts)):
                results.append(result)
        except RunStopped as error:
            raise Incomplete(str(error), results) from None
        return results

    def as_ready(
        self, texts: Iterable[str | Source], *, meter: Meter | None = None
    ) -> Iterator[tuple[int, Result]]:
        """Each text's place and result as soon as it is ready.

        If the run is stopped, every text still gets a result, and then RunStopped is raised.
        To count one run's cost apart, or to stop it, pass `Meter(parent=translator.meter)`.
        """
        sources, reviews = _sources(texts), self.reviews
        settled = self._settled(sources)
        yield from settled.items()
        places = [place for place in range(len(sources)) if place not in settled]
        rest = [sources[place] for place in places]
        try:
            for at, result in self._pipeline().run(rest, meter or Meter(parent=self.meter)):
                yield places[at], reviews.passed(rest[at], result) if reviews else result
        finally:
            if reviews:
                reviews.recorder.flush()

    def preview(self, texts: Iterable[str | Source]) -> list[Request]:
        """The requests that translating would start with. Nothing is sent or written."""
        sources = _sources(texts)
        settled = self._settled(sources)
        rest = [source for place, source in enumerate(sources) if place not in settled]
        return self._pipeline().requests(rest)

    def place(self, source: Path, target: Path, strings: Iterable[Placed]) -> None:
        """Says which strings a target has now, for the queue."""

    def approval(self, source: Source) -> str | None:
        """The text that a reviewer approved for a string."""
        found = self.reviews and self.reviews.rulings.approval(source.text, source.context)
        return found.text if found else None

    def keep_local(self, name: str) -> None:
        """From now on, treats what is translated as data that must stay on this machine."""
        self.project.drafters.refuse_to_leak([name])

    def _pipeline(self) -> "Pipeline":
        pipeline = self.project.pipeline
        return replace(pipeline, gate=self.reviews.gate) if self.reviews else pipeline

    def _settled(self, sources: list[Source]) -> dict[int, Result]:
        if not self.reviews:
            return {}
        # Approved sentences are shown to the model as examples.
        self.project.drafters.refuse_to_leak(local_only(self.project))
        model = self.project.model
        return self.reviews.settled(sources, model.name if model else "")

    def check(self, text: str, *, source: str | None = None, fix: bool = False) -> Checked:
        """Gates target-language text. With its `source`, names pass and placeholders must match."""
        return next(self.check_each([text], sources=[source], fix=fix))

    def check_each(
        self,
        texts: Iterable[str],
        *,
        sources: Iterable[str | None] | None = None,
        fix: bool = False,
        suggest: bool = True,
    ) -> Iterator[Checked]:
        """Far quicker than `check` in a loop, the more so without suggestions."""
        script = self.project.script
        gate = self.reviews.gate if self.reviews else self.project.gate
        checker = Checker(gate, self.project.lexicon.glossary)
        pairs = map(Text, texts, repeat(None) if sources is None else sources)
        results = checker.check_each(pairs, repair=fix, suggest=suggest)
        return (convert(checked, script) for checked in results) if script else results

    def close(self) -> None:
        self.project.close()
        if self.reviews:
            self.reviews.recorder.flush(last=True)
            self.reviews.rulings.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def in_order(placed: Iterable[tuple[int, Result]]) -> Iterator[Result]:
    early: dict[int, Result] = {}
    due = 0
    for place, result in placed:
        early[place] = result
        while due in early:
            yield early.pop(due)
            due += 1


def _sources(texts: Iterable[str | Source]) -> list[Source]:
    sources = [text if isinstance(text, Source) else Source(text) for text in texts]
    for number, source in enumerate(sources, start=1):
        if not isinstance(source.text, str):
            raise InputError(f"Text {number} is {type(source.text).__name__}, not a string.")
        try:
            (source.text + source.context).encode()
        except UnicodeEncodeError:
            raise InputError(f"Text {number} is not valid Unicode.") from None
    return sources
