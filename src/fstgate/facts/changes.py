"""Which facts have changed, for whoever remembers what was derived from them."""

from dataclasses import dataclass, field

ANY_APPROVAL = ""
"""Stands among the sources whenever a sentence or a term is decided."""


@dataclass
class Changes:
    sources: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    terms: set[str] = field(default_factory=set)
    everything: bool = False

    def __bool__(self) -> bool:
        return bool(self.sources or self.words or self.terms or self.everything)

    def clear(self) -> None:
        self.sources, self.words, self.terms, self.everything = set(), set(), set(), False
