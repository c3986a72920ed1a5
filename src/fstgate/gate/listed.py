"""Lets the word of a glossary entry or a term inflect, where someone has said how."""

from fstgate.gate.gate import Gate
from fstgate.language.following import stem_in
from fstgate.language.notes import Note
from fstgate.language.stems import StemVerdict
from fstgate.language.tokens import is_word


def inflecting(gate: Gate, source: str, target: str, like: str, origin: Note) -> StemVerdict | None:
    """None if the analyzer needs no help. InputError says why the word cannot follow `like`."""
    tokens, key = gate.tokenizer.tokens, gate.vouched.key
    names = {one for one in tokens(source) if not one.islower()}
    words = [key(one) for one in tokens(target) if is_word(one) and one not in names]
    if not gate.morphology.checks_words:
        return None
    stem = stem_in(gate.morphology, words, key(like.strip()))
    return StemVerdict(stem.lemma, stem.like, origin) if stem else None
