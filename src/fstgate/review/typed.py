"""Reads the words that a reviewer types as the gate reads them, so that the two never disagree."""

from collections.abc import Iterable, Sequence

from fstgate.errors import InputError
from fstgate.gate import Gate, Word
from fstgate.language.notes import Note
from fstgate.language.orthography import nfc
from fstgate.language.tokens import is_word


class Unconfirmed(InputError):
    """Words that the analyzer does not know, and that nobody has said are right."""

    def __init__(self, words: Sequence[Word], message: str = "") -> None:
        self.words = words
        said = (
            f"“{word.text}”" + "".join(f" (nearest: {near})" for near in word.suggestions[:1])
            for word in words
        )
        super().__init__(message or f"The analyzer does not know {', '.join(said)}.")


def typed_words(gate: Gate, text: str, most: int) -> list[str]:
    """In the analyzer's spelling, with the hyphens that another script does not show."""
    letters = gate.pack.orthography
    # A sheet has thousands, and one word that is in the analyzer's letters needs no lookup.
    is_one = text.replace("-", "").isalpha() and gate.tokenizer.tokens(text) == [text]
    if is_one and letters.intended(gate.pack.standard(nfc(text))) == text:
        return [text]
    checked = gate.check(gate.respelled([nfc(text).strip()], [None])[0], suggest=False)
    words = [
        word.form if word.form and word.note != Note.REPLACED else gate.pack.standard(word.text)
        for word in checked.words
    ]
    plain = all(is_word(word.text.split()[0]) for word in checked.words)
    parts = " ".join(words).split()
    if not plain or "".join(checked.spacing).strip() or not 0 < len(parts) <= most:
        wanted = "one word" if most == 1 else f"one to {most} words"
        raise InputError(f"“{text.strip()}” is not {wanted}. Leave out numbers and punctuation.")
    return parts


def in_own_case(gate: Gate, word: str, sources: Iterable[str]) -> str:
    """A phone or a spreadsheet adds a capital, which must not land in the middle of sentences."""
    if word == (lower := word.lower()) or gate.vouched.origin(word) == Note.NAME:
        return word
    as_typed, lowered = (gate.check(one, suggest=False) for one in (word, lower))
    if not lowered.rejected:
        return lower
    is_name = not as_typed.rejected or any(word in source for source in sources)
    return word if is_name else lower


def slips(gate: Gate, unknown: Sequence[Word]) -> list[Word]:
    """Those that are one clear mend, such as a missing accent, away from a known word."""
    mended = gate.speller.repairs([word.form or word.text for word in unknown])
    return [word for word, near in zip(unknown, mended, strict=True) if near]
