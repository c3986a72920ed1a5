"""Terms that must be translated one way."""

from collections.abc import Iterable
from dataclasses import dataclass

from fstgate.language.source import SourceLanguage
from fstgate.retrieval.capitals import Capitals, Reading, agree
from fstgate.retrieval.entry import Entry
from fstgate.retrieval.memory import Memory
from fstgate.retrieval.phrases import Phrase, Phrases, base_forms, tokens


@dataclass(frozen=True)
class Term:
    source: str
    targets: tuple[str, ...]
    """Any one of these will do."""


class Glossary:
    def __init__(self, entries: Iterable[Entry], language: SourceLanguage) -> None:
        self.entries = list(entries)
        self._language = language
        # Of a term's several translations, the first is the one preferred.
        self.whole = Memory(reversed(self.entries), language)
        self._rows: dict[Phrase, list[Entry]] = {}
        for entry in self.entries:
            self._rows.setdefault(tuple(tokens(entry.source, language)), []).append(entry)
        self._phrases = Phrases(self._rows)
        self._readings: dict[Entry, list[Reading]] = {}

    def find(self, text: str) -> list[Term]:
        """The terms in a text, in any inflection. Where two overlap, the longer one counts."""
        if not self._rows:
            return []
        capitals = Capitals(text, self._language)
        forms = [base_forms(token.lower(), self._language) for token in capitals.tokens]
        matches = self._phrases.matches(forms)
        taken: set[int] = set()
        found: dict[int, Term] = {}
        for start, words in sorted(matches, key=lambda match: -len(match[1])):
            places = range(start, start + len(words))
            if taken.isdisjoint(places):
                readings = capitals.readings(places.start, places.stop)
                if rows := [row for row in self._rows[words] if agree(self._read(row), readings)]:
                    taken.update(places)
                    found[start] = Term(rows[0].source, tuple(row.target for row in rows))
        return list(dict.fromkeys(found[start] for start in sorted(found)))

    def _read(self, row: Entry) -> list[Reading]:
        if row not in self._readings:
            self._readings[row] = Capitals(row.source, self._language, row.target).readings()
        return self._readings[row]
