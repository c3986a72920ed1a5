"""Carries the forms of a known word over to a new one, by putting one root in the other's place.

The two words share an ending, and in a language with prefixes a start too. Only what lies between
is swapped, so whatever inflection does to the ending or the start is the analyzer's own work.
"""

from collections.abc import Iterator

from fstgate.language.pack import Pack


def shared_start(one: str, other: str) -> int:
    if one.startswith(other):
        return len(other)
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), len(one))


def shared_end(one: str, other: str) -> int:
    return shared_start(one[::-1], other[::-1])


def places(part: str, word: str) -> Iterator[int]:
    place = word.find(part)
    while place >= 0:
        yield place
        place = word.find(part, place + 1)


def locate(form: str, start: str, rest: str, root: str) -> int | None:
    """Where a lemma's `rest` stands in a form of it. `root` is as much of it as must be there."""
    if form.startswith(start + rest):
        return len(start)
    found = list(places(root, form))
    if len(found) < 2:
        return found[0] if found else None
    return max(found, key=lambda n: shared_start(form[n:], rest) + shared_end(form[:n], start))


class Analogy:
    """`lemma` inflects as `model` does. Both are keys. `ending` limits the letters they share."""

    def __init__(self, pack: Pack, lemma: str, model: str, ending: int | None = None) -> None:
        self.lemma, self.model = lemma, model
        rules = pack.stems
        self._rules, self._joiner = rules, pack.orthography.joiner
        start = rules.start_of(lemma)
        self.same_start = start == rules.start_of(model)
        self._same_kind = rules.kind_of(lemma) == rules.kind_of(model)
        self._start = start if self.same_start else ""
        skip = len(self._start)
        shared = shared_end(lemma[len(start) + 1 :], model[skip + bool(skip) :])
        self.ending = shared if ending is None else min(shared, ending)
        self._new = lemma[skip : len(lemma) - self.ending]
        self._old = model[skip : len(model) - self.ending]
        self.swaps = set(zip(rules.variants(self._new), rules.variants(self._old), strict=True))
        """The new root and the model's, as they stand in forms."""

    def carried(self, form: str, reading: str) -> str | None:
        """The new word's form for one of the model's. None if the model cannot show it."""
        rules = self._rules
        if not self.same_start and any(tag in reading for tag in rules.start_tags):
            return None
        start, rest = self._start, self.model[len(self._start) :]
        start, rest, old, new = (
            rules.changed(x, reading) for x in (start, rest, self._old, self._new)
        )
        if (place := locate(form, start, rest, old)) is None:
            return None
        before = form[:place]
        # A prefix that is written on to the root depends on the sound that follows it.
        if before and not self._same_kind and not (self._joiner and before.endswith(self._joiner)):
            return None
        return before + new + form[place + len(old) :]

    def originals(self, word: str) -> list[str]:
        """What the model's form would be, if a word is a form of the new one."""
        return sorted(
            {
                word[:place] + old + word[place + len(new) :]
                for new, old in self.swaps
                for place in places(new, word)
            }
        )
