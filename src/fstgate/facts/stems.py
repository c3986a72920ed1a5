"""What a decision on a word says of its stem."""

from fstgate.facts.decisions import Decision
from fstgate.gate.vouched import APPROVED
from fstgate.language.stems import Said


def said_by(decision: Decision | None) -> Said | None:
    if decision is None or not decision.like:
        return None
    if decision.action == "approve":
        return Said(decision.subject, decision.like, APPROVED)
    return Said(decision.subject, decision.like, "", decision.text * (decision.action == "replace"))
