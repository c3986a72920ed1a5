"""The format strings that Apple's three formats share."""

import re

from fstgate.messages.syntax import find

# Syntax that only Apple has: a substitution's own number, a numbered argument with a name, and
# the frame of automatic grammar agreement. Double braces make each a placeholder.
_OWN = r"%arg\b|%\d+\$\(\w+\)(?:l{0,2}[a-z]|@)"
_OWN += r"|\^\[|\]\((?:inflect|morphology|agreeWith\w+): *[^(){}]*\)"
_BARE, _WRAPPED = re.compile(_OWN), re.compile(rf"\{{\{{({_OWN})\}}\}}")
_NO_COMMENT = "No comment provided by engineer."


def shown(text: str) -> str:
    return _BARE.sub(r"{{\g<0>}}", text)


def meant(text: str) -> str:
    return _WRAPPED.sub(r"\1", text)


def fitted(source: str, text: str) -> str | None:
    """In a format string, one more percent sign would read an argument that is not there."""
    formats = any("%" in match[0] for match in find(source))
    return None if formats and text.count("%") > source.count("%") else shown(meant(text))


def note(comment: str) -> str:
    return " ".join(comment.replace(_NO_COMMENT, "").split())


def part_of(frame: str, name: str) -> str:
    """A note for the forms of a substitution, where the string around it has more to it."""
    alone = not frame or re.fullmatch(r"%(?:\d+\$)?#@\w+@", frame)
    return "" if alone else f'it stands for %#@{name}@ in "{frame}"'
