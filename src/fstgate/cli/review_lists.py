"""The actions of `fstgate review` that only show what waits."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from fstgate.cli import stems
from fstgate.cli.terms import proposals_in_brief

if TYPE_CHECKING:
    from fstgate.review.queue import Queue
    from fstgate.translator import Translator


def show_list(queue: "Queue", arguments: argparse.Namespace) -> None:
    from fstgate.cli.output import print_json, printable, say
    from fstgate.review import terms, views

    if arguments.action in ("sentences", "conflicts"):
        state = None if arguments.state == "all" else arguments.state
        if arguments.action == "conflicts":
            items = terms.in_conflict(queue, arguments.search)
        else:
            items = queue.items(state, arguments.search)
        rows = [views.sentence(queue, item) for item in items]
        lines = [
            (row["id"], row["state"], row["source"], row["text"], _faults(row)) for row in rows
        ]
    elif arguments.action in ("history", "terms"):
        log = queue.history(arguments.search)
        if arguments.action == "terms":
            log = [one for one in log if queue.in_force.terms.latest.get(one.topic) == one]
        rows = [views.decision(queue, one) for one in log]
        lines = [
            (
                row["id"],
                one.at,
                one.reviewer,
                _did(row),
                " → ".join(
                    filter(None, dict.fromkeys((one.subject, " or ".join((one.text, *one.others)))))
                ),
            )
            for one, row in zip(log, rows, strict=True)
        ]
    else:
        rows = views.held_words(queue, queue.words(arguments.search), 5 if arguments.json else 1)
        lines = [
            (row["holds"], row["word"], _nearest(row), example["source"], example["text"])
            for row in rows
            for example in row["sentences"][:1]
        ]
    for row, line in zip(rows, lines, strict=True):
        if arguments.json:
            print_json(row)
        else:
            print("\t".join(printable(str(cell)) for cell in line))
    counts = views.counts(queue)
    words = counts.pop("words")
    strings = ", ".join(f"{count:,} {state}" for state, count in counts.items())
    say(f"Words to decide: {words:,}. Strings: {strings}.")


def show_next(translator: "Translator", arguments: argparse.Namespace) -> None:
    from fstgate.cli.output import print_json, printable, say
    from fstgate.localize.terms import enqueue
    from fstgate.review import views
    from fstgate.review.next import next_steps

    enqueue(translator, list(map(Path, arguments.values)))
    queue = translator.queue
    rows = views.steps(queue, next_steps(queue, arguments.limit))
    for row in rows:
        if arguments.json:
            print_json(row)
            continue
        if row["kind"] == "term":
            cells = [row["source"], proposals_in_brief(row)]
        elif row["kind"] == "word":
            cells = [row["word"], _nearest(row)]
        else:
            cells = [f"{row['id']}: {row['source']}", row["text"]]
        print("\t".join(map(printable, [row["kind"], *cells, row["why"]])))
    if rows:
        say("Answer with `fstgate review term`, `edit`, `approve` or `replace`.")
    else:
        say("Nothing waits. To start on a new text, run `fstgate review next FILE`.")


def _faults(sentence: dict[str, list[str]]) -> str:
    return _noted(sentence, *sentence["reasons"], *sentence["conflicts"])


def _did(decision: dict[str, object]) -> str:
    undone = decision["action"] != "undo" and not decision["standing"]
    return f"{decision['action']}{' (undone)' * undone}"


def _nearest(word: dict[str, list[str]]) -> str:
    if word["fragment"]:
        return "only a part of a word"
    return _noted(
        word, *stems.in_brief(word), f"nearest: {', '.join(word['suggestions']) or 'none'}"
    )


def _noted(row: dict[str, list[str]], *notes: str) -> str:
    return "; ".join([*notes, *(f"the model also offered: {one}" for one in row["alternatives"])])
