"""An analyzer and a generator, read through a pack's tag set."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import chain, compress, islice, product
from typing import TYPE_CHECKING

from fstgate.fst import Transducer
from fstgate.language.compounds import with_compounds
from fstgate.language.lexicon import KnownLemmas
from fstgate.language.notes import Note
from fstgate.language.orthography import LONGEST_WORD, nfc
from fstgate.language.pack import Pack
from fstgate.language.stems import Stems
from fstgate.language.validators import NoValidator, Validator
from fstgate.language.validators.several import AnyOf

if TYPE_CHECKING:
    from fstgate.language.guessing import Guesser

# Apertium's dictionaries take any run of these letters for a numeral. Short ones include DVD.
_FALSE_NUMERAL = re.compile(
    r"(?=[IVXLCDM]{4,}$)(?!M*(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})$)"
)
_MOST_VARIANTS = 256


class Morphology:
    """It answers for the stems that people have approved too, except in `analyzed_forms`."""

    def __init__(
        self,
        pack: Pack,
        analyzer: Validator,
        load_generator: Callable[[], Transducer] | None = None,
        *,
        partial: bool = False,
    ) -> None:
        """`partial` marks an analyzer that knows only a small part of the language."""
        self.pack, self.analyzer, self.partial = pack, analyzer, partial
        self.checks_words = not isinstance(analyzer, NoValidator)
        self._load_generator = load_generator
        self.known = KnownLemmas(pack, analyzer)
        self.stems = Stems(self.known)

    @property
    def validator(self) -> Validator:
        """The analyzer together with the stems."""
        return AnyOf([self.analyzer, self.stems]) if self.stems.passing else self.analyzer

    @cached_property
    def guesser(self) -> "Guesser":
        from fstgate.language.guessing import Guesser

        return Guesser(self.known)

    @cached_property
    def generator(self) -> Transducer | None:
        # Most checks never generate, and should not wait for a second file.
        return self._load_generator() if self._load_generator else None

    def accepted_forms(self, words: Sequence[str]) -> list[str | None]:
        """For each word, the spelling under which it is accepted, if there is one."""
        return self._accepted_by(self.validator, words)

    def analyzed_forms(self, words: Sequence[str]) -> list[str | None]:
        """The same on the analyzer's verdict alone."""
        return self._accepted_by(self.analyzer, words)

    def stem_origins(self, words: Sequence[str]) -> dict[str, Note]:
        """For those of these words that pass as forms of a stem, who vouches for it."""
        if not self.stems.passing:
            return {}
        vouching, found = self.stems.vouching, {}
        for word, form in zip(words, self.accepted_forms(words), strict=True):
            parts = (form, *form.split("-")) if form else ()
            if said := next(filter(None, map(vouching, map(str.lower, parts))), None):
                found[word] = said.origin
        return found

    def _accepted_by(self, validator: Validator, words: Sequence[str]) -> list[str | None]:
        whole = partial(self._first_passing, test=validator.accepts)
        return with_compounds(words, whole) if self.pack.orthography.compounds else whole(words)

    def _first_passing(
        self, words: Sequence[str], test: Callable[[Sequence[str]], list[bool]]
    ) -> list[str | None]:
        spellings = self._spellings(words)
        forms = list(chain.from_iterable(spellings))
        good = set(compress(forms, test(forms))).__contains__
        return [next(filter(good, options), None) for options in spellings]

    def _spellings(self, words: Sequence[str]) -> list[list[str]]:
        """What to ask the analyzer. Every lookup of a word comes through here."""
        spellings = self.pack.orthography.spellings
        can_be_word = self.pack.tagset.can_be_word
        return [
            []
            if len(word) > LONGEST_WORD
            else spellings(word)
            if word.islower() or (can_be_word(word) and not _FALSE_NUMERAL.match(word))
            else [word.lower()]
            for word in words
        ]

    def begins_phrase(self, texts: Sequence[str]) -> list[bool]:
        """Whether each text, which has a space in it, may be the start of an entry."""
        if not self.analyzer.multiword:
            return [False] * len(texts)
        return list(map(bool, self._first_passing(texts, self.analyzer.continues)))

    def readings(self, words: Sequence[str]) -> list[list[str]]:
        """Each word's readings under any of its spellings, those with error tags too."""
        spellings = self._spellings(words)
        found = iter(self.validator.lookup([form for options in spellings for form in options]))
        return [
            list(dict.fromkeys(reading.text for _ in options for reading in next(found)))
            for options in spellings
        ]

    def with_reading(self, words: Sequence[str], patterns: Sequence[re.Pattern[str]]) -> set[str]:
        """Those words of which one of the `readings` has one of the patterns."""
        spellings = self._spellings(words)
        owners = [word for word, own in zip(words, spellings, strict=True) for _ in own]
        found = self.validator.lookup(list(chain.from_iterable(spellings)))
        return {
            word
            for search in [pattern.search for pattern in patterns]
            for word, readings in zip(owners, found, strict=True)
            for reading in readings
            if search(reading.text)
        }

    def analyses(self, word: str) -> list[str]:
        """The readings that count."""
        return self.analyses_of([word])[0]

    def analyses_of(self, words: Sequence[str]) -> list[list[str]]:
        return [[one for one in own if not self._is_error(one)] for own in self.readings(words)]

    def lemma(self, analysis: str) -> str:
        match = self.pack.tagset.lemma.search(analysis)
        return match[1] if match else analysis

    def lemmas(self, word: str) -> set[str]:
        key = self.pack.orthography.key
        return {key(self.lemma(analysis)) for analysis in self.analyses(word)}

    def generate(self, analysis: str) -> list[str]:
        """The forms of an analysis, those alone that are accepted."""
        if len(analysis) > LONGEST_WORD or self.generator is None:
            return []
        before, lemma, tags = self.known.split(nfc(analysis))
        # A generator has the lemmas of only one of several analyzers.
        several = len(self.known.automata) > 1
        forms = self.known_forms(analysis) if several else self._generated(analysis)
        return forms or self._of_stems(before, self.pack.orthography.key(lemma), tags)

    def known_forms(self, analysis: str) -> list[str]:
        """Like `generate` for the analyzer's own lemmas, but it needs no generator."""
        return self._generated(analysis) or self._read_back(analysis, self.known.automata)

    def inflect(self, before: str, lemma: str, tags: str) -> list[str]:
        """The forms of a lemma, given as a key, between these tags. It needs no generator."""
        spellings = dict(self.known.entries(lemma))
        forms = [form for one in spellings for form in self.known_forms(before + one + tags)]
        return forms or self._of_stems(before, lemma, tags)

    def _of_stems(self, before: str, lemma: str, tags: str) -> list[str]:
        each = (stem.forms(before, tags, self.known_forms) for stem in self.stems.of_lemma(lemma))
        return list(dict.fromkeys(chain.from_iterable(each)))

    def _generated(self, analysis: str) -> list[str]:
        return self._written_by(self.generator, analysis) if self.generator else []

    def _read_back(self, analysis: str, analyzers: Sequence[Transducer]) -> list[str]:
        return next(
            filter(None, (self._written_by(one.inverse, analysis) for one in analyzers)), []
        )

    def _written_by(self, generator: Transducer, analysis: str) -> list[str]:
        (found,) = generator.lookup([analysis])
        if not found:
            found = [one for some in generator.lookup(self._variants(analysis)) for one in some]
        forms = list(dict.fromkeys(nfc(reading.text) for reading in found))
        return list(compress(forms, self.analyzed_forms(forms)))

    def _variants(self, analysis: str) -> list[str]:
        """Builds of a grammar differ in which of two equivalent letters a lemma has, and where."""
        alike: dict[str, list[str]] = {}
        for written, known in self.pack.orthography.equivalent.items():
            alike[written] = alike.setdefault(known, [known])
            alike[known].append(written)
        if not alike:
            return []
        letters = "|".join(map(re.escape, sorted(alike, key=len, reverse=True)))
        choices = [alike.get(part, [part]) for part in re.split(f"({letters})", nfc(analysis))]
        return list(map("".join, islice(product(*choices), _MOST_VARIANTS)))

    def is_fragment(self, word: str, *, every_reading: bool = True) -> bool:
        """Whether the analyzer knows a word only as a part of one, or at least as that too."""
        tags = self.pack.tagset.fragments
        marked = [any(tag in reading for tag in tags) for reading in self.readings([word])[0]]
        return any(marked) and (all(marked) or not every_reading)

    def standard_forms(self, readings: Sequence[str]) -> list[str]:
        """How to spell a word whose readings the analyzer marks as misspelt."""
        forms: list[str] = []
        for reading in readings:
            mended = reading
            for tag in self.pack.tagset.misspellings:
                mended = mended.replace(tag, "")
            if mended != reading and not self._is_error(mended):
                forms += self.generate(mended)
        return list(dict.fromkeys(forms))

    def _is_error(self, reading: str) -> bool:
        return any(tag in reading for tag in self.pack.tagset.errors)
