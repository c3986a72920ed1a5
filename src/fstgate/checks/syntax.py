"""Checks that a translation will not break the program that shows it."""

from fstgate.checks.case import Case
from fstgate.language.plurals import plurals_of
from fstgate.messages import icu
from fstgate.messages.problems import Kind, Problem
from fstgate.messages.structure import structure_problems


def structure(case: Case) -> list[Problem]:
    return [Problem(Kind.STRUCTURE, one) for one in structure_problems(case.source, case.text)]


def plural_forms(case: Case) -> list[Problem]:
    if not icu.is_message(case.text):
        return []
    lacks = icu.category_problems(case.text, plurals_of(case.gate.pack).counted)
    return [Problem(Kind.STRUCTURE, one) for one in lacks]
