"""Gathers what a gloss and a back-translation are made from: tags, meanings and models."""

from collections.abc import Sequence
from functools import cached_property

from fstgate.asking import Asker, Route
from fstgate.errors import SetupError
from fstgate.facts.facts import Facts
from fstgate.gate import Checked
from fstgate.gloss import Glosser, Meanings, read_tags
from fstgate.gloss.back import BackTranslation, ReadingBack
from fstgate.llm import Meter, RunStopped
from fstgate.packs.catalog import starter
from fstgate.pipeline.result import Result
from fstgate.project.project import Project
from fstgate.project.vocabulary import read_all
from fstgate.retrieval.entry import Entry
from fstgate.retrieval.glossary import Term


class Glossing:
    def __init__(self, project: Project, facts: Facts) -> None:
        self._project, self._facts = project, facts
        self._tags = read_tags(project.pack.folder)
        self._decided: tuple[list[Term], Meanings] = [], Meanings((), "term", project.gate)

    def glosser(self) -> Glosser:
        """For one pass, with the decisions as they now stand."""
        self._facts.refresh(decisions_only=True)
        gate, terms = self._project.gate, self._project.lexicon.glossary.decided
        known, meanings = self._decided
        if terms != known:
            settled = (term for term in terms if not term.disputed)
            entries = (Entry(one.source, target) for one in settled for target in one.targets)
            self._decided = known, meanings = terms, Meanings(entries, "term", gate)
        return Glosser(gate, self._tags, [meanings, *self._from_files])

    def back_routes(self) -> list[Route]:
        """A fine-tuned translator goes one way only. A second model is a fresher reader."""
        chain = self._project.drafters.chain
        routes = [*chain.retries, *chain.drafts] if chain else []
        models = dict.fromkeys(route.model for route in routes if not route.plain)
        if not models:
            raise SetupError(
                "Translating back needs a chat model. Name one with --model or, beside a "
                "--one-string or hf: model, with --retry-model."
            )
        return list(map(Route, models))

    def back(
        self,
        texts: Sequence[Checked | Result],
        sources: Sequence[str | None],
        local_only: Sequence[str],
        meter: Meter,
    ) -> tuple[list[BackTranslation], RunStopped | None]:
        """`local_only` names the data in use that must stay on this machine."""
        project, routes = self._project, self.back_routes()
        marked = any(isinstance(one, Result) and one.local_only for one in texts)
        project.drafters.refuse_to_leak([*local_only] or ["A local_only translation"] * marked)
        topic = ReadingBack(project.gate, self.glosser(), routes)
        asker = Asker(
            topic,
            routes,
            project.drafters.answers,
            meter,
            batch_size=project.settings.batch_size,
            concurrency=project.settings.concurrency,
        )
        pairs = (
            (one.checked, one.source) if isinstance(one, Result) else (one, source)
            for one, source in zip(texts, sources, strict=True)
        )
        return topic.read(pairs, asker)

    @cached_property
    def _from_files(self) -> list[Meanings]:
        project, gate = self._project, self._project.gate
        lists = [
            Meanings(project.lexicon.glossary.entries, "glossary", gate),
            Meanings(project.lexicon.dictionary.entries, "dictionary", gate),
        ]
        # A model wrote these meanings, so they go only with the analyzer that warns of that.
        if project.resources.on_starter and gate.source.code == gate.pack.source:
            entries = read_all([starter(gate.pack, "dictionary")], gate)
            lists.append(Meanings(entries, "starter", gate))
        return lists
