"""Gathers what a gloss is made from: the pack's tags, and every list of meanings in use."""

from functools import cached_property

from fstgate.facts.facts import Facts
from fstgate.gloss import Glosser, Meanings, read_tags
from fstgate.packs.catalog import starter
from fstgate.project.project import Project
from fstgate.project.vocabulary import read_all


class Glossing:
    def __init__(self, project: Project, facts: Facts) -> None:
        self._project, self._facts = project, facts
        self._tags = read_tags(project.pack.folder)

    def glosser(self) -> Glosser:
        """For one pass, with the decisions as they now stand."""
        return Glosser(self._project.gate, self._tags, self._from_files)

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
