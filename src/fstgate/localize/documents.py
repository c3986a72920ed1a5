"""Brings a translated document up to date."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile, zip_longest
from pathlib import Path

from fstgate.formats.prose import Block, Passage, Prose
from fstgate.formats.registry import read_prose
from fstgate.formats.saved import Saved
from fstgate.localize.answers import (
    NOT_SENT,
    UNWRITABLE,
    Answer,
    Use,
    Wanted,
    is_accounted_for,
    owner_of,
)
from fstgate.localize.matching import Matcher, Pair, Part, filled_lines, line_hashes
from fstgate.localize.record import (
    APPROVED,
    CHECKED,
    HELD,
    MACHINE,
    MEMORY,
    NOTHING,
    OURS,
    OUTDATED,
    PERSON,
    Row,
    digest,
)
from fstgate.localize.summary import NO_RECORD, Summary

_LINK_IN_PAGE = re.compile(r"""[(<:"']\s*#\S""")


class DocumentUpdate:
    def __init__(
        self,
        source: tuple[Prose, Saved],
        path: Path,
        data: bytes | None,
        rows: list[Row] | None,
    ) -> None:
        (self._prose, self._saved), self._path, self._data = source, path, data
        self._blocks = list(self._prose.blocks())
        self._hashes = [digest(self._prose.text[b.start : b.end]) for b in self._blocks]
        self._target = Saved.read(data, str(path)) if data and data.strip() else None
        matcher = Matcher(
            self._blocks, self._hashes, path, self._target.text if self._target else ""
        )
        self._lines, self._pairs = matcher.lines, matcher.pairs(rows)
        self._unrecorded = bool(self._target and rows is None)
        self.has_text = bool(self._prose.passages)

    def strings(self) -> Iterator[Use]:
        """Every passage of the source, and what the target has for it."""
        for place, part in self._pairs or ():
            if place is None or not (block := self._blocks[place]).passages:
                continue
            current = bool(part and (part.source == self._hashes[place] or part.owner == CHECKED))
            derived, found = self._is_derived(place, part), self._found(place, part)
            for passage, written in zip(block.passages, found, strict=True):
                wanted, text = _wanted(passage), passage.read(written) if written else ""
                if not derived:
                    finished = current and bool(text)
                    yield Use(wanted, passage.note, None, text, finished, _where(block))
                elif not (part and current) or self._is_filler(part, passage, written):
                    yield Use(wanted, passage.note, shipped="")
                else:
                    exact = part.owner in MACHINE and self._prose.written(passage, text) == written
                    yield Use(wanted, passage.note, shipped=text if exact and text else None)

    def finish(
        self, answers: Mapping[Wanted, Answer], summary: Summary
    ) -> tuple[bytes, list[Row] | None]:
        name = str(self._path)
        if self._pairs is None:
            summary.counts["kept"] += len(self._prose.passages)
            message = "it has no record, and its paragraphs are not the source's; kept as it is"
            summary.note(name, "", "note", f"{message}. Move it away to have it translated")
            return self._data or b"", None
        new = {
            place: self._translated(place, part, answers, summary)
            for place, part in self._pairs
            if place is not None and self._is_derived(place, part)
        }
        rows, shown = [], []
        for place, part in _without_repeats(self._pairs, new, name, summary):
            if place in new:
                row, text = new[place]
            elif part and self._stays(place, part, summary):
                row, text = Row(part.owner, part.source, ""), part.text
            else:
                continue
            hashes = ",".join(line_hashes(filled_lines(text)))
            rows.append(Row(row.owner, row.source, hashes or NOTHING))
            if text:
                shown.append((text, place, part))
        if self._unrecorded and (kept := sum(row.owner == PERSON for row in rows)):
            summary.note(name, "", "note", f"{NO_RECORD}: {kept:,}")
        text = self._joined(shown)
        if _LINK_IN_PAGE.search(text):
            for link in sorted(read_prose(self._path, text).dead_links - self._prose.dead_links):
                summary.note(name, "", "note", f"the link to {link} no longer finds its heading")
        if self._target and self._data and text == self._target.text:
            return self._data, rows
        return (self._target or self._saved).encode(text), rows

    def _is_derived(self, place: int, part: Part | None) -> bool:
        """Whether the block shows what the translator gives, and not a person's own text."""
        if part is None or part.is_ours:
            return True
        return part.owner == APPROVED and part.source == self._hashes[place]

    def _found(self, place: int, part: Part | None) -> Sequence[str | None]:
        """What the target has for each passage of a block, where that can be told."""
        block = self._blocks[place]
        found = part and block.passages and self._prose.unspliced(block, part.text)
        return found or [None] * len(block.passages)

    def _is_filler(self, part: Part, passage: Passage, written: str | None) -> bool:
        """Whether the source's own text stands in for a translation."""
        return part.owner == HELD and written == self._prose.text[passage.start : passage.end]

    def _translated(
        self, place: int, part: Part | None, answers: Mapping[Wanted, Answer], summary: Summary
    ) -> tuple[Row, str]:
        block, source, name = self._blocks[place], self._hashes[place], str(self._path)
        outcome = [self._fitted(passage, answers, summary) for passage in block.passages]
        texts = [answer.text if answer.valid else None for answer in outcome]
        found, old = self._found(place, part), part or Part(HELD, NOTHING)
        failed = any(answer.kind == "failed" for answer in outcome)
        if old.owner == APPROVED and (failed or not is_accounted_for(outcome)):
            for new, had in zip(texts, found, strict=True):
                summary.keep_approved(name, _where(block), same=new == had)
            return Row(old.owner, old.source, ""), old.text
        # Where no model answered, an earlier translation stays.
        stays = failed and bool(old.lines) and digest(old.text) != old.source
        whole = stays and (old.source != source or None in found)
        for at, (passage, answer) in enumerate(zip(block.passages, outcome, strict=True)):
            had_text = whole or found[at] != self._prose.text[passage.start : passage.end]
            stale = stays and had_text and answer.kind == "failed"
            summary.count(name, _where(block), [answer], same=texts[at] == found[at], stale=stale)
            texts[at] = found[at] if stale else texts[at]
        if whole:
            return Row(old.owner, old.source, ""), old.text
        owner, text = owner_of([a for a in outcome if a.valid]), self._prose.spliced(block, texts)
        if owner == OURS:
            owner = MEMORY if stays and old.owner == MEMORY else HELD if None in texts else OURS
        same = old.source == source and _words(old.text) == _words(text)
        return Row(owner, source, ""), old.text if same else text

    def _fitted(
        self, passage: Passage, answers: Mapping[Wanted, Answer], summary: Summary
    ) -> Answer:
        """A valid answer's text is in the document's syntax."""
        answer = answers.get(wanted := _wanted(passage), NOT_SENT)
        if not answer.valid:
            return answer
        if (text := self._prose.written(passage, answer.text)) is None:
            summary.unfit[str(self._path), wanted] = answer.text
            return answer.held(UNWRITABLE)
        return replace(answer, text=text)

    def _stays(self, place: int | None, part: Part, summary: Summary) -> bool:
        """Whether a part stays that is a person's, or has lost its block."""
        name, theirs = str(self._path), not part.is_ours
        if place is None:
            if theirs and part.lines and part.source != NOTHING:
                message = "its source has changed or gone; a person's text, so it is kept"
                summary.note(name, part.lines[0].text[:60], "target_only", message)
            summary.counts["removed"] += not theirs and part.owner != HELD
            return theirs and bool(part.lines)
        block = self._blocks[place]
        summary.counts["kept"] += len(block.passages)
        if part.owner == CHECKED or part.source == self._hashes[place]:
            part.owner, part.source = PERSON, self._hashes[place]
        else:
            part.owner = OUTDATED
            summary.note(name, _where(block), "source_changed")
        return True

    def _joined(self, shown: Sequence[tuple[str, int | None, Part | None]]) -> str:
        """Neighbours in the target keep the spacing that they have, and others get the source's."""
        source, blocks = self._prose.text, self._blocks
        ends = [*(block.start for block in blocks), len(source)]
        if self._target and self._lines:
            pieces = [self._target.text[: self._target.text.index(self._lines[0].text)]]
        else:
            pieces = [source[: ends[0]]]
        for (text, place, part), following in zip_longest(shown, shown[1:]):
            last = part.lines[-1] if part and part.lines else None
            after = following and following[2] and following[2].lines
            next_place = after[0].place if after else None if following else len(self._lines)
            if last and next_place == last.place + 1:
                gap = last.gap
            elif not following:
                gap = source[blocks[-1].end :] if blocks else "\n"
            elif following[1]:
                gap = source[blocks[following[1] - 1].end : ends[following[1]]]
            elif place is not None and place + 1 < len(blocks):
                gap = source[blocks[place].end : ends[place + 1]]
            else:
                gap = "\n\n"
            pieces += [text, gap]
        return "".join(pieces)


def _without_repeats(
    pairs: Sequence[Pair], new: Mapping[int, tuple[Row, str]], name: str, summary: Summary
) -> Iterator[Pair]:
    """A merge may bring a paragraph and its translation, but not their line of the record."""
    for at, (place, part) in enumerate(pairs):
        if part and part.source == NOTHING:
            following = (pairs[later] for later in range(at + 1, len(pairs)))
            fresh = takewhile(lambda pair: pair[1] is None, following)
            text = "\n".join(new[own][1] for own, _ in fresh if own is not None)
            if {*line_hashes(part.lines)} <= {*line_hashes(filled_lines(text))}:
                continue
            if text:
                message = "new text now follows these lines of a person's; see that it is no repeat"
                summary.note(name, part.lines[0].text[:60], "note", message)
        yield place, part


def _wanted(passage: Passage) -> Wanted:
    return Wanted(passage.text, "")


def _words(text: str) -> list[str]:
    return [line.text.strip() for line in filled_lines(text)]


def _where(block: Block) -> str:
    return f"line {block.line} of the source"
