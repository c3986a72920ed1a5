"""Checks that a translation has the numbers of its source."""

from fstgate.checks.case import Case
from fstgate.messages.problems import Kind, Problem
from fstgate.messages.structure import number_changes


def changed(case: Case) -> list[Problem]:
    return [Problem(Kind.NUMBER, one) for one in number_changes(case.source, case.text)]
