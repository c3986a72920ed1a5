"""Guesses the lemma of words that the analyzer lacks, and which known lemmas it inflects like."""

import json
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from fstgate.fst.store import remembered
from fstgate.home import cache_folder
from fstgate.language.analogy import shared_end
from fstgate.language.lexicon import Endings, KnownLemmas
from fstgate.language.stem import Stem

_SHORTEST_ROOT, _LONGEST_WORD = 3, 60
_ORDER, _SMOOTHING = 5, 4.0
_INFLECTED = 3.0
"""How much less likely an affix makes a guess than the word as it stands, as a logarithm."""
_NEIGHBOURS, _WINDOW, _NEARER = 12, 150, 4
"""So many lemmas vote on a model, and each shared letter multiplies a vote by this much."""
_LEMMAS_TRIED = 4
_SAMPLED_END, _LEAST_GROUP = 3, 4


class Guess(NamedTuple):
    lemma: str
    like: str
    forms: tuple[str, ...]
    """Those of the words that are its forms."""


class _Affixes(NamedTuple):
    before: list[str]
    cuts: dict[str, list[str]]
    """For what a form may end in, what its lemma may have in that place."""


_affixes: dict[str, _Affixes] = {}


class Guesser:
    """Words go in and come out as keys."""

    def __init__(self, known: KnownLemmas) -> None:
        self._known, self._rules = known, known.pack.stems
        self.lemmas = lru_cache(20_000)(self._lemmas)
        self._guess = lru_cache(5000)(self._find)
        self._surprise = lru_cache(200_000)(self._find_surprise)

    def guesses(self, words: Sequence[str], most: int = 3) -> list[Guess]:
        """The likeliest first. Each has the first word among its forms."""
        return self._guess(tuple(words), most) if self._known.automata else []

    def ranked(self, words: Sequence[str]) -> list[str]:
        """What the first word's lemma may be. Those that more of the words may have come first."""
        each = list(map(self.lemmas, words))

        def rank(lemma: str) -> tuple[int, float]:
            costs = [one[lemma] for one in each if lemma in one]
            return -len(costs), self._unlikeliness(lemma) + sum(costs)

        return sorted(each[0], key=rank)

    def _find(self, words: tuple[str, ...], most: int) -> list[Guess]:
        found: list[Guess] = []
        for lemma in self.ranked(words)[:_LEMMAS_TRIED]:
            possible = [word for word in words if lemma in self.lemmas(word)]
            if sum(len(one.forms) >= len(possible) for one in found) < most:
                found += self.models(lemma, possible, most)
        return sorted(found, key=lambda one: -len(one.forms))[:most]

    def models(self, lemma: str, words: Sequence[str], most: int) -> list[Guess]:
        """Lemmas that end alike mostly inflect alike, so the nearest vote."""
        known, votes, first = self._known, Counter[Endings](), dict[Endings, str]()
        for other in [lemma] if known.entries(lemma) else self._neighbours(lemma):
            first.setdefault(endings := known.endings(other), other)
            votes[endings] += _NEARER ** shared_end(lemma, other)
        fits = {like: sum(self._may_fit(lemma, like, w) for w in words) for like in first.values()}
        likes = sorted((first[one] for one, _ in votes.most_common()), key=lambda x: -fits[x])
        found = []
        for like in filter(fits.__getitem__, likes):
            stem = Stem(known, lemma, like)
            forms = tuple(filter(stem.readings, words))
            if words[0] in forms and stem.readings(lemma):
                found.append(Guess(lemma, like, forms))
            if len(found) == most:
                break
        return found

    def _may_fit(self, lemma: str, like: str, word: str) -> bool:
        rest = lemma[len(self._rules.start_of(lemma)) :]
        return any(
            rest.endswith(cut)
            and word.endswith(self._rules.changed(rest.removesuffix(cut), tags) + after)
            for tags, cut, after in self._known.endings(like)
            if word.endswith(after)
        )

    def _neighbours(self, lemma: str) -> list[str]:
        """The lemmas that share most of its ending, and the nearest of each other word class."""
        backwards, known = self._backwards, self._known
        place = bisect_left(backwards, lemma[::-1])
        window = [one[::-1] for one in backwards[max(place - _WINDOW, 0) : place + _WINDOW]]
        found, classes = list[str](), set[frozenset[str]]()
        shared = {one: shared_end(one, lemma) for one in window if one[-1] == lemma[-1]}
        for other in sorted(shared, key=lambda one: (-shared[one], len(one))):
            word_class = known.word_class(other)
            wanted = len(found) < _NEIGHBOURS or (
                len(word_class) == 1 and word_class not in classes
            )
            if word_class and wanted:
                found.append(other)
                classes.add(word_class)
        return [other for other in found if self._can_lead(lemma, other)]

    def _can_lead(self, lemma: str, model: str) -> bool:
        """Whether a model inflects, and the two share more than most of its forms take off."""
        shared, endings = shared_end(lemma, model), self._known.endings(model)
        fitting = sum(len(cut) < shared for _, cut, _ in endings)
        return len(endings) > 1 and 2 * fitting > len(endings)

    def _lemmas(self, word: str) -> dict[str, float]:
        """What a word's lemma may be, each with the cost of the affixes that it would have."""
        if len(word) > _LONGEST_WORD:
            return {}
        found = {word: 0.0}
        for rest, cost in self._unprefixed(word):
            for size in range(_SHORTEST_ROOT, len(rest) + 1):
                root, after = rest[:size], rest[size:]
                for cut in self._affixes.cuts.get(after, ()):
                    total = cost + _INFLECTED * bool(cut or after)
                    found[root + cut] = min(total, found.get(root + cut, total))
        return found

    def _unprefixed(self, word: str) -> Iterator[tuple[str, float]]:
        yield word, 0.0
        for prefix in filter(word.startswith, self._affixes.before):
            yield word[len(prefix) :], _INFLECTED
        if joiner := self._known.pack.orthography.joiner:
            starts = [
                word[: n + len(joiner)] for n in range(len(word)) if word.startswith(joiner, n)
            ]
            for start, is_prefix in zip(
                starts, self._known.analyzer.continues(starts), strict=True
            ):
                if is_prefix:
                    yield word[len(start) :], _INFLECTED

    @cached_property
    def _backwards(self) -> list[str]:
        return sorted(lemma[::-1] for lemma in self._known.listed)

    @cached_property
    def _grams(self) -> Counter[str]:
        text = " " + " ".join(self._known.listed) + " "
        grams = Counter(text[n : n + _ORDER] for n in range(len(text)))
        for size in range(_ORDER, 0, -1):
            for gram, count in list(grams.items()):
                if len(gram) == size:
                    grams[gram[:-1]] += count
        return grams

    def _unlikeliness(self, lemma: str) -> float:
        """How little it looks like the analyzer's lemmas, letter by letter."""
        text = f" {lemma} "
        return sum(self._surprise(text[max(n - _ORDER, 0) : n]) for n in range(2, len(text) + 1))

    def _find_surprise(self, gram: str) -> float:
        grams, chance = self._grams, 0.01
        for size in range(1, len(gram) + 1):
            seen, context = grams[gram[-size:]], grams[gram[-size:-1]]
            chance = (seen + _SMOOTHING * chance) / (context + _SMOOTHING)
        return -math.log(chance)

    @cached_property
    def _affixes(self) -> _Affixes:
        pack = self._known.pack
        rules = (pack.tagset, pack.orthography, pack.stems.start, list(pack.stems.changes))
        key = f"affixes 1 {[one.identity for one in self._known.automata]} {rules}"
        if key not in _affixes:
            data = remembered(key, [cache_folder() / "automata"], self._sample_affixes)
            _affixes[key] = _Affixes(*json.loads(data))
        return _affixes[key]

    def _sample_affixes(self) -> bytes:
        """From one lemma for each word class and common ending."""
        known, groups = self._known, dict[object, list[str]]()
        for lemma in known.listed:
            groups.setdefault(lemma[-_SAMPLED_END:], []).append(lemma)
        least = _LEAST_GROUP if len(known.listed) > 5000 else 1
        samples = {
            (end, known.word_class(lemma)): lemma
            for end, lemmas in groups.items()
            if len(lemmas) >= least
            for lemma in lemmas[:: 1 + len(lemmas) // 12]
        }
        before, cuts = Counter[str](), {"": {""}}
        for lemma in samples.values():
            before.update({one.before for one in known.affixes(lemma)})
            for one in known.affixes(lemma):
                if len(one.cut) <= _SAMPLED_END + 1:
                    cuts.setdefault(one.after, set()).add(one.cut)
        common = [text for text, count in before.items() if text and 50 * count > len(samples)]
        return json.dumps(
            [sorted(common), {end: sorted(own) for end, own in cuts.items()}]
        ).encode()
