"""Why a word has its status."""

from enum import StrEnum


class Note(StrEnum):
    """The values are what the API and the JSON show."""

    NONE = ""

    # Who vouches for it.
    GLOSSARY = "glossary"
    DICTIONARY = "dictionary"
    MEMORY = "memory"
    GAP = "known gap"
    APPROVED = "approved by a person"

    # Why it is exempt.
    NAME = "name"
    """It stays as it is in every script, as a brand in a glossary does."""
    NUMBER = "number"
    PLACEHOLDER = "placeholder"
    ENDING = "ending"
    """A name's ending, on a placeholder."""

    # Why it does not stand.
    FRAGMENT = "fragment"
    REPLACED = "replaced by a person"
    REFUSED = "rejected by a person"
