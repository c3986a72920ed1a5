"""A spreadsheet for a speaker who is offline, and what they wrote in it."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

from fstgate.errors import InputError
from fstgate.facts.decisions import Decision, Topic
from fstgate.files.tables import Row, read_table
from fstgate.gate import Checked
from fstgate.language.orthography import nfc
from fstgate.review import alternatives, terms, views
from fstgate.review.glossed import glossed
from fstgate.review.proposals import (
    Querying,
    Reviewer,
    SentenceAction,
    TermAction,
    WordAction,
    check_written,
)
from fstgate.review.queue import Item, Queue
from fstgate.review.spreadsheet import Sheet, as_cell, from_cell
from fstgate.review.typed import Unconfirmed

_FORMAT = 1
_MOST_TERMS = 30
_WIDTHS = {
    "Type": 10,
    "Source": 42,
    "Draft": 36,
    "Decision": 12,
    "Correction": 36,
    "Note": 22,
    "Reviewer": 14,
    "To look at": 48,
    "Code": 12,
}
_HELP = [
    "# Under Decision, write approve or reject. Write name for a word that stays as it is written.",
    "# To change a word or a sentence, write the right one under Correction. You may skip rows.",
    "# A decision on a word holds for every sentence that has it. Please leave the Code as it is.",
    "# A term will be translated one way throughout. Put ; between translations that both will do.",
]
_CODE = re.compile(r"v(\d+)/([^/]+)/([wst])/(\d+)/(.+)/([0-9a-f]{6})")
_ACTIONS: dict[str, WordAction] = {
    **dict.fromkeys(
        ("approve", "approved", "accept", "yes", "y", "ok", "okay", "✓", "✔"), "approve"
    ),
    **dict.fromkeys(("reject", "rejected", "no", "n"), "reject"),
    **dict.fromkeys(("replace", "replaced", "edit", "edited", "change", "changed"), "replace"),
    "name": "name",
}


@dataclass(frozen=True)
class _Code:
    """Ties a row to what it was made from. Its seal shows whether its letters survived."""

    pair: str
    kind: str
    """`w` for a word, `s` for a sentence, `t` for a term."""
    seen: int
    """The stamp of the last decision on it when the sheet was made."""
    subject: str
    """The word; or else the term or the sentence's identity, and then what `_sealed` gives."""

    def __str__(self) -> str:
        fields = f"v{_FORMAT}/{self.pair}/{self.kind}/{self.seen}/{self.subject}"
        return f"{fields}/{_digest(fields)}"

    @classmethod
    def read(cls, cell: str) -> Self:
        if (version := re.match(r"v(\d+)/", cell)) and int(version[1]) > _FORMAT:
            raise InputError("a newer fstgate wrote this sheet. Upgrade fstgate.")
        if (fields := _CODE.fullmatch(cell)) is None:
            raise InputError("the Code is missing or changed, so the row cannot be placed.")
        code = cls(fields[2], fields[3], int(fields[4]), fields[5])
        if str(code) != cell:
            raise InputError(
                "the Code has changed, most likely because the file was opened or saved in an "
                "encoding that damages its letters. Use .xlsx, or choose UTF-8."
            )
        return code


def sheet(queue: Queue, items: Sequence[Item], search: str = "") -> Sheet:
    """The most useful terms, the unconfirmed words, and then these sentences."""
    pair, rows = queue.facts.pair, _term_rows(queue, search)
    for word in views.held_words(queue, queue.forms(search), 1):
        (example,) = word["sentences"]
        seen = _latest(queue, Topic("word", queue.gate.vouched.key(word["word"])))
        about = [f"Holds back {word['holds']}. As in: {example['text']}"]
        about += ["Only a part of a word."] * word["fragment"]
        about += [f"Nearest: {', '.join(word['suggestions'])}"] * bool(word["suggestions"])
        about += [f"The model also offered: {text}" for text in word["alternatives"]]
        code = str(_Code(pair, "w", seen, word["word"]))
        rows.append(["word", example["source"], word["word"], *[""] * 4, "\n".join(about), code])
    for item in items:
        about = [*item.result.reasons, *terms.conflicts_of(queue, item), item.source.notes]
        about += [f"The model also offered: {one}" for one in alternatives.for_string(queue, item)]
        subject = f"{_identity(item.source.text, item.source.context)}-{_sealed(item.text)}"
        code = str(_Code(pair, "s", _latest(queue, item.topic), subject))
        shown = "\n".join(filter(None, about))
        rows.append(["sentence", item.source.text, item.text, *[""] * 4, shown, code])
    return glossed(Sheet(_HELP, _WIDTHS, rows, {"Decision": ("approve", "reject", "name")}), queue)


def _term_rows(queue: Queue, search: str) -> list[list[str]]:
    texts, rows = [item.source.text for item in terms.unread(queue.items())], []
    waiting = terms.waiting(queue.facts, texts)
    found = list(islice((t for t in waiting if search.lower() in t.source.lower()), _MOST_TERMS))
    for term, view in zip(found, views.recurring_terms(queue.facts, found), strict=True):
        draft = "".join(one["text"] for one in view["proposals"][:1])
        about = [f"Used {term.count} times.", *(f"As in: {texts[at]}" for at in term.texts[:1])]
        about += [f"From the {views.proposal_in_brief(one)}" for one in view["proposals"]]
        seen = _latest(queue, queue.in_force.terms.topic(term.source))
        code = str(_Code(queue.facts.pair, "t", seen, f"{term.source}-{_sealed(draft)}"))
        rows.append(["term", term.source, draft, *[""] * 4, "\n".join(about), code])
    return rows


def _sealed(draft: str) -> str:
    """A draft's digest, and its special letters, by which damage to them shows."""
    letters = sorted({one for one in draft if one.isalpha() and not one.isascii()})
    return f"{_digest(draft)}-{''.join(letters)}"


@dataclass
class Returned:
    """What a filled-in sheet asks for. Nothing is saved yet."""

    proposals: list[Decision] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    repeated: int = 0
    """Rows that say what is decided already, as when a sheet is imported twice."""
    notes: int = 0
    """Rows with a note and no decision, which import has nowhere to keep."""


def read_sheet(path: Path, queue: Queue, name: str) -> Returned:
    """`name` is the reviewer of the rows that name none."""
    rows = read_table(path, dict.fromkeys(_WIDTHS, ()), required=["Draft", "Decision", "Code"])
    if not rows:
        raise InputError(f"{path} has no rows. Is it the sheet that the speaker filled in?")
    rows = [Row(row.line, {k: from_cell(cell) for k, cell in row.cells.items()}) for row in rows]
    with queue.facts.held_still():
        return _returned(path, rows, _Reader(queue, name, rows))


def _returned(path: Path, rows: Sequence[Row], reader: "_Reader") -> Returned:
    returned = Returned()
    first: dict[Topic, tuple[int, Decision]] = {}
    for row in rows:
        try:
            proposals = reader.proposals(row.cells)
            returned.notes += bool(row.cells["Note"] and not proposals)
            for new in proposals:
                line, old = first.setdefault(new.topic, (row.line, new))
                if old.action != new.action or old.text.lower() != new.text.lower():
                    raise InputError(f"line {line} decides “{new.subject}” in another way.")
                if old is new and reader.is_new(new):
                    returned.proposals.append(new)
                else:
                    returned.repeated += 1
        except InputError as error:
            returned.problems.append(f"{path}, line {row.line}: {error}")
    return returned


class _Reader:
    def __init__(self, queue: Queue, name: str, rows: Sequence[Row]) -> None:
        self._queue, self._name = queue, name
        self._approving: set[str] = set()
        self._ruled_out = set(self._queue.gate.vouched.replacements)
        self._codes: dict[str, _Code] = {}
        texts = []
        for cells in (row.cells for row in rows):
            with suppress(InputError):  # it is reported in its turn
                code = self._codes[cells["Code"]] = _Code.read(cells["Code"])
                self._note_word(code, cells)
                if code.kind == "s" and any(asked := _asked(cells, code)):
                    item, draft = self._shown(code.subject, cells)
                    texts.append((item.topic.subject, nfc(asked[1] or draft).strip()))
        self._checked = check_written(queue, texts)

    @cached_property
    def _items(self) -> dict[str, Item]:
        """A sheet of release 0.1.0 names a string by its keys too."""
        return {
            _identity(item.source.text, context): item
            for item in self._queue.items()
            for context in {item.source.notes, item.source.context}
        }

    def _shown(self, subject: str, cells: dict[str, str]) -> tuple[Item, str]:
        """What the speaker saw is what they decided on, even if the queue has a newer draft."""
        identity, shown, _ = subject.split("-")
        if (item := self._items.get(identity)) is None:
            raise InputError(
                "this sentence is not in the queue. Is this the project that it came from?"
            )
        text = item.text
        return item, text if text == cells["Draft"] or _digest(text) == shown else cells["Draft"]

    def _note_word(self, code: _Code, cells: dict[str, str]) -> None:
        """Other rows depend on what the sheet says of a word, wherever it says it."""
        key = self._queue.gate.vouched.key
        if code.kind == "w":
            action, word = _ACTIONS.get(_said(cells)), key(code.subject)
            if action == "reject" or key(cells["Correction"] or cells["Draft"]) != word:
                self._ruled_out.add(word)
            elif action == "approve":
                self._approving.add(word)

    def proposals(self, cells: dict[str, str]) -> list[Decision]:
        if not (_said(cells) or cells["Correction"] or cells["Code"]):
            return []
        code = self._codes.get(cells["Code"]) or _Code.read(cells["Code"])
        if code.pair != self._queue.facts.pair:
            raise InputError(f"this row is for {code.pair}, not {self._queue.facts.pair}.")
        action, correction = _asked(cells, code)
        if not (action or correction):
            return []
        reviewer = Reviewer(self._queue, cells["Reviewer"] or self._name, self._checked)
        if code.kind == "w":
            proposals = self._word(reviewer, code.subject, action, correction, cells["Note"])
        elif code.kind == "t":
            if action == "approve" and not (correction or cells["Draft"]):
                return []  # a yes that was filled down the column says nothing here
            proposals = self._term(reviewer, code.subject, action, correction, cells)
        else:
            proposals = self._sentence(reviewer, code.subject, action, correction, cells)
        # Only now is it known whether the row differs from what was decided since the export.
        last = proposals[-1]
        in_force = self._queue.decisions.in_force(last.topic)
        if in_force and in_force[-1].stamp > code.seen and self.is_new(last):
            raise InputError(f"conflict: {in_force[-1]}, after this sheet was made.")
        return proposals

    def is_new(self, new: Decision) -> bool:
        if self._queue.decisions.rivals(new.topic):
            return True
        old = self._queue.decisions.in_force(new.topic)
        return not old or old[-1].content != new.content

    def _word(
        self, reviewer: Reviewer, word: str, action: WordAction | None, correction: str, note: str
    ) -> list[Decision]:
        key = self._queue.gate.vouched.key
        seen, vouch = self._queue.decisions.seen(Topic("word", key(word))), action == "approve"
        if not correction or key(correction) == key(word):
            return reviewer.word(word, action or "approve", seen, note=note)
        try:
            return reviewer.word(
                word, "replace", seen, correction, note=note, vouch=vouch, approving=self._approving
            )
        except Unconfirmed as error:
            raise InputError(f"{error} If it is right, write approve under Decision.") from None

    def _term(
        self,
        reviewer: Reviewer,
        subject: str,
        action: WordAction | None,
        correction: str,
        cells: dict[str, str],
    ) -> list[Decision]:
        source = subject.rsplit("-", 2)[0]
        targets = [one.strip() for one in (correction or cells["Draft"]).split(";") if one.strip()]
        if action == "name" and correction not in ("", source):
            raise InputError("a name stays as it is written. Clear the Correction or the Decision.")
        verb: TermAction = "name" if action == "name" else "approve"
        verb = "reject" if action == "reject" and not correction else verb
        topic = self._queue.in_force.terms.topic(source, name=verb == "name" or targets == [source])
        seen = self._queue.decisions.seen(topic)
        return reviewer.term(source, verb, seen, targets, note=cells["Note"])

    def _sentence(
        self,
        reviewer: Reviewer,
        subject: str,
        action: WordAction | None,
        correction: str,
        cells: dict[str, str],
    ) -> list[Decision]:
        item, draft = self._shown(subject, cells)
        if action == "name":
            raise InputError("only a word can be a name. Write approve or reject.")
        verb: SentenceAction = "reject" if action == "reject" and not correction else "approve"
        source, context = item.source.text, item.source.context
        seen = self._queue.decisions.seen(item.topic)
        querying: Querying = "slips" if correction and action != "approve" else "none"
        how = source, context, verb, correction or draft, seen, cells["Note"]
        try:
            made = reviewer.sentence(*how, querying=querying)
        except Unconfirmed as error:
            raise InputError(f"{error} If it is right, write approve under Decision.") from None
        if verb == "approve" and not correction and self.is_new(made[0]):
            self._refuse_ruled_out(self._checked[item.topic.subject, nfc(draft).strip()])
        return made

    def _refuse_ruled_out(self, draft: Checked) -> None:
        """The speaker may think that the word is mended, but an approved text is never changed."""
        gate = self._queue.gate
        for word in draft.words if self._ruled_out else ():
            written = word.original or word.text
            if word.status != "exempt" and gate.vouched.key(written) in self._ruled_out:
                raise InputError(
                    f"this approves a sentence with “{written}”, which is replaced or rejected. "
                    "Write the whole sentence under Correction, or clear the Decision."
                )


def _asked(cells: dict[str, str], code: _Code) -> tuple[WordAction | None, str]:
    """A row's action and its new text. A speaker may also correct the Draft where it stands."""
    said, correction = _said(cells), cells["Correction"]
    if said and said not in _ACTIONS:
        raise InputError(f"“{cells['Decision']}” is no decision. Write approve, reject or name.")
    action = _ACTIONS.get(said)
    shown = _digest(code.subject) if code.kind == "w" else code.subject.split("-")[-2]
    if not correction and _digest(cells["Draft"]) != shown:
        if action not in ("approve", "replace"):
            raise InputError("the Draft was changed. To use it, write approve under Decision.")
        correction = cells["Draft"]
    if action == "replace" and not correction:
        raise InputError("write the new text under Correction.")
    return action, correction


def _said(cells: dict[str, str]) -> str:
    return cells["Decision"].lower().strip(" .!")


def _identity(source: str, context: str) -> str:
    return hashlib.sha256(f"{source}\0{context}".encode()).hexdigest()[:12]


def _latest(queue: Queue, topic: Topic) -> int:
    return max((one.stamp for one in queue.decisions.history(topic)), default=0)


def _digest(text: str) -> str:
    """Equal for a text and for its cell after a spreadsheet program has saved it."""
    return hashlib.sha256(" ".join(nfc(as_cell(text)).split()).encode()).hexdigest()[:6]
