"""Adds to a review sheet what each draft says, word by word."""

from dataclasses import replace

from fstgate.gloss import in_one_text
from fstgate.review.queue import Queue
from fstgate.review.spreadsheet import Sheet

_WIDTH = 60


def glossed(sheet: Sheet, queue: Queue) -> Sheet:
    """The new column comes last, and import passes over it."""
    source, draft = map(list(sheet.widths).index, ("Source", "Draft"))
    drafts, sources = ([row[at] for row in sheet.rows] for at in (draft, source))
    glosser = queue.glosser()
    rows = [
        [*row, in_one_text(glosser([word for word in checked.words if word.status != "exempt"]))]
        for row, checked in zip(
            sheet.rows, queue.gate.check_each(drafts, sources, suggest=False), strict=True
        )
    ]
    return replace(sheet, widths={**sheet.widths, "Gloss": _WIDTH}, rows=rows)
