"""Checks that a translation uses the terms that the glossary requires."""

from fstgate.checks.case import Case
from fstgate.gate import Gate
from fstgate.messages.problems import Kind, Problem


def missing(case: Case) -> list[Problem]:
    if not (terms := case.glossary.find(case.source)):
        return []
    gate = case.gate
    present: set[str] = set()
    for word in case.checked.words:
        for part in (word.form or word.text).split(" "):
            present |= _identities(gate, part)

    def is_there(target: str) -> bool:
        tokens = gate.tokenizer.tokens(target)
        return all(not present.isdisjoint(_identities(gate, token)) for token in tokens)

    return [
        Problem(Kind.TERM, f'"{one.source}" must be translated with {one.targets[0]}', one.source)
        for one in terms
        if not any(map(is_there, one.targets))
    ]


def _identities(gate: Gate, word: str) -> set[str]:
    """A term may stand in any inflection."""
    form = gate.pack.standard(word)
    return {gate.pack.orthography.key(form), *gate.morphology.lemmas(form)}
