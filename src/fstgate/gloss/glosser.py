"""Gives each word of a checked text its readings, with their meanings and grammar."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice, product

from fstgate.gate import Gate, Word
from fstgate.gloss.meanings import Meanings
from fstgate.gloss.tags import Tags, tags_in
from fstgate.gloss.words import NO_MEANING, Definition, Gloss, GlossedPart, GlossedReading
from fstgate.language.building import coinages

_MOST_COMBINATIONS = 16
_COINED = "a new word, read by its parts alone"


class Glosser:
    """Remembers its glosses, so it lives for one pass over some texts and no longer."""

    def __init__(self, gate: Gate, tags: Tags, lists: Sequence[Meanings]) -> None:
        """Of `lists`, the most trusted comes first."""
        self._gate, self._tags, self._lists = gate, tags, lists
        self._morphology, self._key = gate.morphology, cache(gate.pack.orthography.key)
        self._known_tags, self._describe = tags.known(), cache(tags.describe)
        self._word = cache(self._gloss)

    def __call__(self, words: Sequence[Word]) -> list[Gloss]:
        """One for each word."""
        glosses = list(map(self._word, words))
        keys = [
            list(map(self._key, (word.form or word.text, *(one.lemma for one in gloss.readings))))
            for word, gloss in zip(words, glosses, strict=True)
        ]
        for meanings in self._lists:
            for places, meaning in meanings.phrases(keys):
                for place in places:
                    phrases = _distinct([*glosses[place].phrases, meaning])
                    glosses[place] = replace(glosses[place], phrases=phrases)
        return glosses

    def _gloss(self, word: Word) -> Gloss:
        if word.status == "exempt":
            return Gloss(word.text, note=word.note.value)
        form = word.form or self._gate.pack.standard(word.text)
        analyses = self._morphology.analyses(form)
        readings = self._ranked(analyses) or self._hyphenated(form) or self._coined(form)
        readings = self._with_own_entry(form, readings)
        seen = self._morphology.checks_words
        note = f"not known to the analyzer; {NO_MEANING}" if seen else NO_MEANING
        return Gloss(word.text, tuple(readings), tuple(analyses), "" if readings else note)

    def _ranked(self, analyses: Iterable[str]) -> list[GlossedReading]:
        """A word that the user's files have is likelier, and so is a plain build and form."""

        def doubt(pair: tuple[GlossedReading, str]) -> tuple[bool, int, int]:
            parts, tags = pair[0].parts, tags_in(pair[1])
            listed = any(part.meanings or not part.lexical for part in parts)
            return not listed, len(self._tags.rare.intersection(tags)), len(parts)

        distinct: dict[str, GlossedReading] = {}
        for reading, _ in sorted(((self._reading(one), one) for one in analyses), key=doubt):
            distinct.setdefault(str(reading), reading)
        return list(distinct.values())

    def _reading(self, analysis: str) -> GlossedReading:
        tail, rest = self._tags.tail and self._tags.tail.search(analysis), ""
        if tail:
            analysis, rest = analysis[: tail.start()] + analysis[tail.end() :], tail[1]
        first, *others = self._tags.joint.split(analysis) if self._tags.joint else [analysis]
        built = [self._parts(first, rest), *(self._parts(one, "") for one in others if one)]
        lemma = " + ".join(parts[-1].lemma for parts in built)
        return GlossedReading(lemma, tuple(part for parts in built for part in parts))

    def _parts(self, analysis: str, tail: str) -> list[GlossedPart]:
        """Its affixes that have a meaning of their own, and then its stem."""
        match = self._gate.pack.tagset.lemma.search(analysis)
        start, end = match.span(1) if match else (0, len(analysis))
        lemma = analysis[start:end] + tail
        tags = tuple(tags_in(f"{analysis[:start]} {analysis[end:]}"))
        grammar, unexplained, is_grammar = self._describe(lemma, tags)
        affixes, raw = [], []
        for tag in unexplained:
            if affix := self._tags.affix and self._tags.affix.fullmatch(tag):
                found = (one for own in self._lists for one in own.of_affix(affix[1]))
                affixes.append(GlossedPart(f"{affix[1]}-", _distinct(found)))
            else:
                raw.append(tag)
        said = (*grammar, f"tags: {' '.join(raw)}") if raw else tuple(grammar)
        # One lemma may serve a whole set of pronouns, and its entry would fit only one of them.
        meanings = () if is_grammar else self.meanings(lemma, tags)
        return [*affixes, GlossedPart(lemma, meanings, said, lexical=not is_grammar)]

    def meanings(self, text: str, tags: Collection[str] | None = None) -> tuple[Definition, ...]:
        """An entry whose class is written in the analyzer's tags serves that class alone."""
        words = tuple(map(self._key, self._gate.tokenizer.tokens(text)))
        return _distinct(
            sense.meaning
            for meanings in (self._lists if words else ())
            for sense in meanings.of(words)
            if tags is None
            or not sense.word_class <= self._known_tags
            or sense.word_class.issubset(tags)
        )

    def _hyphenated(self, form: str) -> list[GlossedReading]:
        """A compound that the analyzer knows only part by part."""
        if not self._gate.pack.orthography.compounds or "-" not in form:
            return []
        (accepted,) = self._morphology.accepted_forms([form])
        pieces = accepted.split("-") if accepted else [form]
        options = [self._ranked(self._morphology.analyses(piece)) for piece in pieces]
        return [
            GlossedReading(
                " + ".join(one.lemma for one in some), sum((one.parts for one in some), ())
            )
            for some in islice(product(*options), _MOST_COMBINATIONS)
        ]

    def _coined(self, form: str) -> list[GlossedReading]:
        """A new word that is regularly built. Its parts need not add up to its meaning."""
        if not (pieces := coinages(self._morphology, [form]).get(form)):
            return []
        base, suffix, *second = pieces
        # The base stands in its dictionary form, whose person is no part of the new word.
        *affixes, stem = self._ranked(self._morphology.analyses(base))[0].parts
        said = self._tags.suffixes.get(frozenset([suffix]), suffix)
        ending = GlossedPart(suffix, (), tuple(filter(None, (said, _COINED))), lexical=False)
        rest = (self._ranked(self._morphology.analyses(one))[0].parts for one in second)
        return [GlossedReading(form, (*affixes, replace(stem, grammar=()), ending, *chain(*rest)))]

    def _with_own_entry(self, form: str, readings: list[GlossedReading]) -> list[GlossedReading]:
        """An entry for the very form, such as "my name", says nothing of its lemma's others."""
        given = {one for reading in readings for part in reading.parts for one in part.meanings}
        is_lemma = any(self._key(reading.lemma) == self._key(form) for reading in readings)
        own = tuple(one for one in self.meanings(form) if one not in given)
        if not own or (is_lemma and given):
            return readings
        return [
            GlossedReading(readings[0].lemma if readings else form, (GlossedPart(form, own),)),
            *readings,
        ]


def _distinct(meanings: Iterable[Definition]) -> tuple[Definition, ...]:
    first: dict[str, Definition] = {}
    for meaning in meanings:
        first.setdefault(meaning.text, meaning)
    return tuple(first.values())
