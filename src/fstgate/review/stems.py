"""Stems as a speaker meets them: a known word to follow, and a few forms to confirm. No tags."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from fstgate.errors import InputError
from fstgate.gate import Gate
from fstgate.language.analogy import shared_end
from fstgate.language.morphology import Morphology
from fstgate.language.stem import Stem
from fstgate.pipeline.inflection import read_inflection

_SHOWN = 5
_inflection = lru_cache(8)(read_inflection)


class Example(NamedTuple):
    form: str
    meaning: str
    """Such as "plural" or "my …". Empty where the pack does not say."""


class Likeness(NamedTuple):
    """A proposal: approve `lemma`, like `like`."""

    lemma: str
    like: str
    examples: tuple[Example, ...]
    settles: tuple[str, ...]
    """Those of the words asked about that are its forms."""


def likely_models(gate: Gate, words: Sequence[str], most: int = 3) -> list[Likeness]:
    """For words that seem to be forms of one stem, the likeliest first. It may find none.

    Every proposal settles the first word, and no two show the same forms.
    """
    morphology, keys = gate.morphology, {gate.vouched.key(word): word for word in words}
    found: dict[tuple[Example, ...], Likeness] = {}
    for lemma, like, forms in morphology.guesser.guesses(list(keys), 2 * most):
        shown = examples(morphology, lemma, like)
        found.setdefault(shown, Likeness(lemma, like, shown, tuple(map(keys.__getitem__, forms))))
    return list(found.values())[:most]


def examples(morphology: Morphology, lemma: str, like: str) -> tuple[Example, ...]:
    """A few forms that would pass, by which a speaker can tell whether the model is right."""
    stem, shown = morphology.stems.stem(lemma, like), {lemma: ""}
    for form, meaning in _described(morphology, stem):
        shown.setdefault(form, meaning)
    if len(shown) == 1:
        forms = list(dict.fromkeys(form for _, form in stem.paradigm() if form != lemma))
        shown |= dict.fromkeys(forms[:: max(len(forms) // _SHOWN, 1)], "")
    return tuple(map(Example._make, shown.items()))[1 : _SHOWN + 1]


def _described(morphology: Morphology, stem: Stem) -> Iterator[tuple[str, str]]:
    classes = _inflection(morphology.pack.folder).classes
    for _, tags in morphology.known.entries(stem.like):
        name = max(filter(tags.startswith, classes), key=len, default="")
        for pattern, meaning in classes[name].forms.items() if name else ():
            before, _, after = pattern.partition("*")
            for form in stem.forms(before, name + after, morphology.known_forms)[:1]:
                yield form, meaning


def settled(gate: Gate, word: str, like: str) -> tuple[str, str]:
    """The lemma and the model that a reviewer means, who may have given any form of either."""
    morphology, word, key = gate.morphology, gate.vouched.key(word), gate.vouched.key(like)
    known = morphology.known
    if not known.entries(key):
        lemmas = sorted(filter(known.entries, morphology.lemmas(key)))
        if len(lemmas) != 1:
            what = f"a form of {' or '.join(lemmas)}" if lemmas else "no lemma of the analyzer"
            raise InputError(f"“{like}” is {what}.{_advice(gate, word)}")
        (key,) = lemmas
    for lemma in _lemmas(morphology, word, key):
        stem = morphology.stems.stem(lemma, key)
        if stem.readings(word) and stem.readings(lemma) and _follows(morphology, stem):
            return lemma, key
    raise InputError(f"“{word}” does not end as any form of “{like}” does.{_advice(gate, word)}")


def _lemmas(morphology: Morphology, word: str, like: str) -> list[str]:
    """The word itself, unless it ends more like another form of the model than like its lemma."""
    known = morphology.known
    if like in morphology.lemmas(word):
        return [like]
    best, lemmas = shared_end(word, like), {word}
    for cut, after in {(one.cut, one.after) for one in known.affixes(like)}:
        lemma = word.removesuffix(after) + cut
        if word.endswith(after) and (common := shared_end(lemma, like) - len(cut)) > 0:
            if common + len(after) > best:
                best, lemmas = common + len(after), set()
            if common + len(after) == best:
                lemmas.add(lemma)
    if word in lemmas:
        return [word]
    # An inflected word may have prefixes too.
    guessed = morphology.guesser.ranked([word])
    return [*(one for one in guessed if any(x.endswith(one) for x in lemmas)), *sorted(lemmas)]


def _follows(morphology: Morphology, stem: Stem) -> bool:
    """Whether it has what most of the model's forms take off their lemma."""
    cuts = [one.cut for one in morphology.known.affixes(stem.like)]
    return 2 * sum(map(stem.lemma.endswith, cuts)) >= len(cuts)


def _advice(gate: Gate, word: str) -> str:
    likes = dict.fromkeys(one.like for one in likely_models(gate, [word]))
    return f" It may inflect like {' or '.join(likes)}." if likes else ""
