"""Finds the lines of a long text that need no closer look. It never finds a problem itself.

For each check that needs no source, a screen gives the places at which that check may object.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from fstgate.checks import agreement, answers, syntax
from fstgate.checks.case import Case
from fstgate.checks.checker import CHECKS, Checker, Faults, GivenText
from fstgate.checks.readings import Read, Reader, reader_of
from fstgate.gate import Checked
from fstgate.gate.corpus import Flags, NumberedLines, Numbers, flags, numbered
from fstgate.language.orthography import skeleton
from fstgate.messages.problems import Problem


def faults(checker: Checker, texts: Sequence[str]) -> Iterator[Faults]:
    """As `Checker.check_each` without sources, repair or suggestions, for each text."""
    corpus = NumberedLines(checker.gate, texts)
    doubted = _doubted(corpus).tolist()
    closely = checker.check_each(map(GivenText, compress(texts, doubted)), suggest=False)
    rejected = list(map(corpus.words.__getitem__, corpus.ids[corpus.rejected].tolist()))
    bounds = np.searchsorted(corpus.lines[corpus.rejected], np.arange(len(texts) + 1)).tolist()
    for doubt, start, end in zip(doubted, bounds, bounds[1:], strict=False):
        yield (
            ((one := next(closely)).problems, one.rejected) if doubt else ((), rejected[start:end])
        )


def checked(checker: Checker, texts: Sequence[str], *, suggest: bool) -> Iterator[Checked]:
    """As `Checker.check_each` without sources or repair."""
    gate, corpus = checker.gate, NumberedLines(checker.gate, texts)
    doubted = _doubted(corpus).tolist()
    closely = list(checker.check_each(map(GivenText, compress(texts, doubted)), suggest=False))
    words = corpus.words
    if suggest:
        shown = np.unique(corpus.ids[corpus.rejected]).tolist()
        # One search for all, so that no word is looked for twice.
        alone = Checked([words[number] for number in shown], ())
        alone, *closely = gate.with_suggestions([alone, *closely])
        for number, word in zip(shown, alone.words, strict=True):
            words[number] = word
    bounds = np.searchsorted(corpus.lines, np.arange(len(texts) + 1)).tolist()
    in_order, rest = list(map(words.__getitem__, corpus.ids.tolist())), iter(closely)
    for text, doubt, start, end in zip(texts, doubted, bounds, bounds[1:], strict=False):
        yield next(rest) if doubt else Checked(in_order[start:end], gate.tokenizer.split(text)[::2])


def _doubted(corpus: NumberedLines) -> Flags:
    doubted = corpus.needs_context.copy()
    for check in CHECKS:
        if check.needs_source:
            continue
        if check.find not in _SCREENS:
            return np.ones_like(doubted)
        for places in _SCREENS[check.find](corpus):
            doubted[corpus.lines[places]] = True
    return doubted


def _nowhere(corpus: NumberedLines) -> Iterable[Numbers]:
    """A line with a message's syntax is read in context anyway."""
    return ()


def _repeats(corpus: NumberedLines) -> Iterator[Numbers]:
    """Three words running that each repeat an earlier one, at one distance."""
    language = corpus.gate.source
    words = [
        skeleton(token.lower())
        if word.form and token.replace("-", "").isalpha()
        else " ".join(answers.bare_words(piece, language))
        for piece, token, word in zip(corpus.pieces, corpus.tokens, corpus.words, strict=True)
    ]
    yield np.flatnonzero(flags(" " in word for word in words)[corpus.ids])
    places = np.flatnonzero(flags(words)[corpus.ids])
    keys = numbered(words)[0][corpus.ids[places]] + len(words) * corpus.lines[places]
    for size in range(1, answers.LONGEST_LOOP + 1):
        same = keys[size:] == keys[:-size]
        yield places[np.flatnonzero(same[:-2] & same[1:-1] & same[2:])]


def _disagreements(corpus: NumberedLines) -> Iterator[Numbers]:
    """Words that have to agree, with a noun near that does not suit them."""
    if not (reader := reader_of(corpus.gate.morphology)):
        return
    rules, ids = reader.rules, corpus.ids
    pointing = reader.may_match(corpus.words, [r.word for r in rules.agreements if not r.as_object])
    points = flags(pointing)[ids]
    for rule in rules.agreements:
        places = np.flatnonzero(
            _in_short_clause(corpus, reader, points) if rule.as_object else points
        )
        reads = _reads(corpus, reader, ids[places])
        bound = flags(n in reads and rule in reads[n].has_to_agree for n in range(len(pointing)))
        places = places[bound[ids[places]]]
        for step in agreement.steps(reader, rule):
            near = places[corpus.reaching(places, step, corpus.lines)]
            numbers, pairs = corpus.pairs(ids[near], ids[near + step])
            nouns = _reads(corpus, reader, ids[near + step])
            suit = (agreement.suits(rules, rule, reads[word], nouns[noun]) for word, noun in pairs)
            yield near[flags(one is False for one in suit)[numbers]]


def _in_short_clause(corpus: NumberedLines, reader: Reader, points: Flags) -> Flags:
    """An object is only plain in a clause of two words, apart from determiners and asides."""
    small = (
        points
        | flags(word.form.lower() in reader.rules.asides for word in corpus.words)[corpus.ids]
    )
    runs, size = corpus.runs, corpus.runs.max(initial=0) + 1
    weighty, light = (np.bincount(runs[some], minlength=size) for some in (~small, small))
    # Only so much of a clause is read, and small words may fill that.
    short: Flags = (weighty <= 2) | (light >= agreement.LONGEST_CLAUSE - 1)
    return short[runs]


def _reads(corpus: NumberedLines, reader: Reader, ids: Numbers) -> dict[int, Read]:
    numbers = np.flatnonzero(np.bincount(ids)).tolist()
    return dict(zip(numbers, reader.alone([corpus.words[n] for n in numbers]), strict=True))


_SCREENS: dict[
    Callable[[Case], Iterable[Problem]], Callable[[NumberedLines], Iterable[Numbers]]
] = {
    answers.loop: _repeats,
    syntax.plural_forms: _nowhere,
    agreement.clashes: _disagreements,
}
