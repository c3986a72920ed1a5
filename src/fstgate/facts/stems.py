"""What a decision on a word says of its stem."""

from fstgate.facts.decisions import Decision
from fstgate.language.notes import Note
from fstgate.language.stems import StemVerdict


def said_by(decision: Decision | None) -> StemVerdict | None:
    if decision is None or not decision.like:
        return None
    if decision.action == "approve":
        return StemVerdict(decision.subject, decision.like, Note.APPROVED)
    return StemVerdict(
        decision.subject, decision.like, Note.NONE, decision.text * (decision.action == "replace")
    )
