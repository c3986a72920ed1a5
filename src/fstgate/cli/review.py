"""`fstgate review`"""

import argparse
import getpass
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fstgate.cli import stems
from fstgate.cli.brief import keep_help_brief
from fstgate.cli.options import add_settings, translator_for
from fstgate.cli.terms import after_term, at_least_one, proposals_in_brief, unknown_in_terms
from fstgate.errors import InputError

if TYPE_CHECKING:
    from fstgate.facts.decisions import Decision
    from fstgate.review.proposals import Reviewer, SentenceAction, TermAction
    from fstgate.review.queue import Queue
    from fstgate.translator import Translator

_ACTIONS = """\
actions:
  next [FILE...]           What to answer next, and what each answer would teach or release
  words                    Unconfirmed words, by how much they hold back (the default)
  sentences                Strings in the queue, with their numbers
  terms                    Decided terms
  conflicts                People's texts that go against a term
  history                  Who decided what, and when
  approve WORD|NUMBER...   Approve words, or sentences as they stand
  like WORD...             Known words that these forms of one word may inflect like
  reject WORD|NUMBER...    Never release them
  name NAME...             Keep names, of one word or several, as they are written
  replace WORD NEW         Put NEW in the place of WORD everywhere
  term SOURCE TARGET...    Decide a term; any of the targets will do. Or --name, or --free
  edit NUMBER TEXT         Approve TEXT as the translation of a sentence
  undo DECISION...         Take decisions back, by their numbers in the history
  export FILE              A spreadsheet (.xlsx, .csv), or what is approved (.tmx, .jsonl)
  import FILE              Take the decisions in a filled-in spreadsheet, or the reviews of 0.1.0
  gaps FILE                Approved words that the analyzer lacks (.tsv, .csv, .xlsx, .lexc)"""
_LOCAL_ONLY = "# This holds local_only text. Do not pass it on unless its owners agree."
_LISTS = ("words", "list", "sentences", "conflicts", "terms", "history")
_FOR_STEMS = ("approve", "reject", "replace", "term")
_TAKES = {
    **dict.fromkeys(_LISTS, ""),
    **dict.fromkeys(("approve", "reject", "name", "undo", "like"), "..."),
    "next": "[FILE...]",
    "term": "SOURCE TARGET...",
    "replace": "WORD NEW",
    "edit": "NUMBER TEXT",
    **dict.fromkeys(("export", "import", "gaps"), "FILE"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", default="words", choices=_TAKES, metavar="ACTION", help="See below"
    )
    parser.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    _add_options(parser)


def _read_rest(arguments: argparse.Namespace) -> None:
    """A subcommand's own parser cannot take values that follow an option."""
    parser = argparse.ArgumentParser(f"fstgate review {arguments.action}", allow_abbrev=False)
    parser.add_argument("values", nargs="*", help=argparse.SUPPRESS)
    _add_options(parser)
    parser.parse_intermixed_args(arguments.rest, arguments)


def _add_options(parser: argparse.ArgumentParser) -> None:
    lists = parser.add_argument_group("listing and exporting")
    lists.add_argument(
        "--state",
        choices=("held", "valid", "approved", "rejected", "all"),
        default="held",
        help="Which sentences (default: held)",
    )
    lists.add_argument("--search", default="", metavar="TEXT", help="Only what has this text")
    lists.add_argument("--json", action="store_true", help="Print one line of JSON for each")
    lists.add_argument(
        "--include-local-only", action="store_true", help="Put local_only pairs in a .jsonl too"
    )
    lists.add_argument(
        "--limit", type=at_least_one, default=30, metavar="N", help="Most steps (default: 30)"
    )
    deciding = parser.add_argument_group("deciding")
    deciding.add_argument(
        "--reviewer", metavar="NAME", help="Who decides (default: FSTGATE_REVIEWER, or your login)"
    )
    deciding.add_argument("--note", default="", metavar="TEXT", help="Kept with the decision")
    deciding.add_argument(
        "--change", action="store_true", help="Decide again what someone has decided"
    )
    deciding.add_argument(
        "--vouch", action="store_true", help="Approve a typed word that the analyzer lacks"
    )
    deciding.add_argument(
        "--like", default="", metavar="LEMMA", help="Decide every form: it inflects as LEMMA does"
    )
    instead = deciding.add_mutually_exclusive_group()
    instead.add_argument("--name", action="store_true", help="Keep a term as it is written")
    instead.add_argument("--free", action="store_true", help="A term has no one translation")
    deciding.add_argument(
        "--partial", action="store_true", help="Import the sound rows of a sheet with faulty ones"
    )
    add_settings(parser, "language")
    parser.epilog = _ACTIONS
    usage = "fstgate review [ACTION [VALUE ...]] [options]"
    keep_help_brief(parser, usage, "lang", "analyzer", "reviews")


def main(arguments: argparse.Namespace) -> int:
    _read_rest(arguments)
    action, takes = arguments.action, _TAKES[arguments.action]
    if action == "term" and (arguments.name or arguments.free):
        takes = "SOURCE"
    given, least = len(arguments.values), 0 if takes.startswith("[") else len(takes.split())
    if given < least or (given > least and "..." not in takes):
        wanted = {"...": "one or more values", "": "no value"}.get(takes, takes)
        raise InputError(f"`fstgate review {action}` takes {wanted}. See `fstgate review --help`.")
    if arguments.like and (action not in _FOR_STEMS or arguments.values[0].isdecimal()):
        raise InputError(f"--like goes with a word, after {' or '.join(_FOR_STEMS)}.")
    try:
        "".join([*arguments.values, arguments.note, arguments.like, _name(arguments)]).encode()
    except UnicodeEncodeError:
        raise InputError("An argument is not valid UTF-8.") from None
    with translator_for(arguments) as translator:
        queue = translator.queue
        if action in _LISTS:
            _list(queue, arguments)
        elif action == "export" and arguments.values[0].lower().endswith(".jsonl"):
            from fstgate.cli.training import export_examples

            path = Path(arguments.values[0])
            export_examples(translator, path, local=arguments.include_local_only)
        elif action == "like":
            stems.list_models(queue, arguments.values, as_json=arguments.json)
        elif action == "next":
            _next(translator, arguments)
        elif action in ("export", "gaps"):
            _export(queue, arguments, Path(arguments.values[0]))
        elif action == "import":
            return _import(queue, arguments, Path(arguments.values[0]))
        else:
            _decide(queue, arguments)
    return 0


def _name(arguments: argparse.Namespace) -> str:
    name: str = arguments.reviewer or os.environ.get("FSTGATE_REVIEWER", "")
    with suppress(KeyError, OSError):  # a container's user may have no name
        return name or getpass.getuser()
    return name


def _list(queue: "Queue", arguments: argparse.Namespace) -> None:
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
            log = [one for one in log if queue.standing.terms.standing.get(one.topic) == one]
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


def _next(translator: "Translator", arguments: argparse.Namespace) -> None:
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


def _decide(queue: "Queue", arguments: argparse.Namespace) -> None:
    from fstgate.facts.decisions import Conflict
    from fstgate.review.proposals import Reviewer
    from fstgate.review.typed import Unconfirmed

    reviewer, values = Reviewer(queue, _name(arguments)), arguments.values
    if arguments.action == "name" and len(values) > 1:
        # Words that stand together in a source are one name, typed without quotes.
        whole = " ".join(values)
        values = [whole] if any(whole in item.source.text for item in queue.items()) else values
    subjects = (
        values[:1] if arguments.action in ("replace", "edit", "term") else dict.fromkeys(values)
    )
    try:
        proposals = [one for each in subjects for one in _propose(queue, reviewer, each, arguments)]
    except Conflict as error:
        remedy = (
            "Undo that first." if arguments.action == "undo" else "To overrule it, add --change."
        )
        raise InputError(f"{error} {remedy}") from None
    except Unconfirmed as error:
        raise InputError(f"{error} If it is right, add --vouch.") from None
    unknown = unknown_in_terms(queue, proposals)
    _save(queue, proposals, as_json=arguments.json)
    if arguments.action == "term":
        after_term(queue, unknown)


def _propose(
    queue: "Queue", reviewer: "Reviewer", value: str, arguments: argparse.Namespace
) -> list["Decision"]:
    from fstgate.facts.decisions import Topic

    action, note, decisions = arguments.action, arguments.note, queue.decisions
    new = arguments.values[-1]

    def seen(topic: Topic) -> int:
        """Whoever types a command is taken to know of no decision, unless they say so."""
        known = arguments.change or not decisions.standing(topic) or decisions.rivals(topic)
        return decisions.seen(topic) if known else 0

    if action == "term":
        targets = arguments.values[1:]
        ruling: TermAction = "name" if arguments.name else "reject" if arguments.free else "approve"
        topic = queue.standing.terms.topic(value, name=arguments.name or targets == [value])
        return reviewer.term(
            value,
            ruling,
            seen(topic),
            targets,
            note=note,
            like=arguments.like,
            vouch=arguments.vouch,
        )
    if not value.isdecimal():
        if action in ("edit", "undo"):
            raise InputError(f"`fstgate review {action}` takes a number, not {value!r}.")
        version = seen(Topic("word", queue.gate.vouched.key(value)))
        return reviewer.word(
            value, action, version, new, note=note, vouch=arguments.vouch, like=arguments.like
        )
    if action == "undo":
        return reviewer.undo(int(value))
    if action == "name":
        raise InputError("Only a word can be a name.")
    item = queue.item(int(value))
    text = new if action in ("edit", "replace") else item.text
    verb: SentenceAction = "reject" if action == "reject" else "approve"
    how = item.source.text, item.source.context, verb, text, seen(item.topic), note
    return reviewer.sentence(*how, querying="none" if arguments.vouch else "slips")


def _save(queue: "Queue", proposals: Sequence["Decision"], *, as_json: bool) -> None:
    from fstgate.cli.output import print_json, printable, say
    from fstgate.review import views

    saved, released = queue.commit(proposals)
    for decision in saved:
        if as_json:
            print_json(views.decision(queue, decision))
        else:
            print(f"{queue.decisions.number(decision)}\t{printable(str(decision))}")
    stems.tell_reach(queue, saved)
    held = len(queue.items("held"))
    say(f"Decisions saved: {len(saved):,}. Strings released: {released:,}. Still held: {held:,}.")
    if any(decision.local_only for decision in saved):
        say("These draw on local_only data, so git leaves them out. Back up the reviews' folder.")


def _export(queue: "Queue", arguments: argparse.Namespace, path: Path) -> None:
    from fstgate.cli.output import say
    from fstgate.review import exports, gaps, sheets
    from fstgate.review.outputs import hand_out

    local_only, spent = queue.facts.local_only, False
    if arguments.action == "export" and path.suffix.lower() == ".tmx":
        data, count = exports.tmx(queue)
        spent = path.is_file() and exports.is_own_tmx(path, queue)
        what = f"{count:,} of {len(exports.pairs(queue)):,} approved sentences and terms"
    elif arguments.action == "gaps" and path.suffix.lower() == ".lexc":
        data, count = gaps.lexc(queue, _LOCAL_ONLY.lstrip("# ") * local_only)
        what = f"{count:,} words"
    else:
        if arguments.action == "gaps":
            sheet = gaps.report(queue)
        else:
            state = None if arguments.state == "all" else arguments.state
            items = queue.items(state, arguments.search)
            sheet = sheets.sheet(queue, items, arguments.search)
            local_only |= any(item.local_only for item in (*items, *queue.items("held")))
        if local_only:
            sheet = replace(sheet, titles=[_LOCAL_ONLY, *sheet.titles])
        data, what = sheet.data(path), f"{len(sheet.rows):,} rows"
    hand_out(queue.facts, path, data, local_only=local_only, spent=spent)
    say(f"Wrote {path}: {what}." + " It holds local_only text, and is marked so." * local_only)


def _import(queue: "Queue", arguments: argparse.Namespace, path: Path) -> int:
    from fstgate.cli.output import printable, say
    from fstgate.facts import upgrade
    from fstgate.files.marks import is_local_only
    from fstgate.review.outputs import keep_imported
    from fstgate.review.sheets import read_sheet

    if is_local_only(path):
        queue.facts.local_data.append(path.name)
    if upgrade.is_database(path):
        decisions, strings = upgrade.take_in(path, queue.facts)
        say(f"Decisions taken in: {decisions:,}. Strings: {strings:,}.")
        return 0
    returned = read_sheet(path, queue, _name(arguments))
    for problem in returned.problems:
        say(printable(problem))
    if returned.problems and not arguments.partial:
        raise InputError(
            f"Nothing was imported. Mend those rows ({len(returned.problems):,}), or pass "
            f"--partial to take the other decisions ({len(returned.proposals):,})."
        )
    _save(queue, returned.proposals, as_json=arguments.json)
    if returned.notes:
        say(f"Rows with a note and no decision: {returned.notes:,}. Read them in {path}.")
    elif not returned.problems:
        keep_imported(queue.facts, path)
    if returned.repeated or returned.problems:
        say(
            f"Already decided so: {returned.repeated:,}. Rows left out: {len(returned.problems):,}."
        )
    return 1 if returned.problems else 0
