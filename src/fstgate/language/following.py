"""Works out the stem that someone means by "this word inflects like that one"."""

from collections.abc import Sequence

from fstgate.errors import InputError
from fstgate.language.analogy import shared_end
from fstgate.language.morphology import Morphology
from fstgate.language.stem import Stem


def stem_of(morphology: Morphology, word: str, like: str) -> Stem:
    """Both are keys, and either may be an inflected form. InputError says why there is none."""
    known = morphology.known
    if not known.entries(like):
        lemmas = sorted(filter(known.entries, morphology.lemmas(like)))
        if len(lemmas) != 1:
            what = f"a form of {' or '.join(lemmas)}" if lemmas else "no lemma of the analyzer"
            raise InputError(f"“{like}” is {what}.")
        (like,) = lemmas
    for lemma in _lemmas(morphology, word, like):
        stem = morphology.stems.stem(lemma, like)
        if _follows(morphology, stem) and (lemma == word or stem.readings(word)):
            return stem
    raise InputError(f"“{word}” does not end as any form of “{like}” does.")


def stem_in(morphology: Morphology, words: Sequence[str], like: str) -> Stem | None:
    """For a term of one or more words. None if the analyzer has them all."""
    verdicts = zip(words, morphology.analyzed_forms(words), strict=True)
    unknown = [word for word, form in verdicts if not form]
    if len(unknown) > 1:
        raise InputError(f"Only one word can inflect like “{like}”, not {' and '.join(unknown)}.")
    return stem_of(morphology, unknown[0], like) if unknown else None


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
