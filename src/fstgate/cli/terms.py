"""`fstgate terms`, and what `fstgate review` says of terms."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fstgate.cli.brief import keep_help_brief
from fstgate.cli.options import add_settings, translator_for

if TYPE_CHECKING:
    from fstgate.facts.decisions import Decision
    from fstgate.review.queue import Queue


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="Locale files, documents, folders")
    parser.add_argument("--json", action="store_true", help="Print one line of JSON for each term")
    parser.add_argument(
        "--limit", type=at_least_one, default=100, metavar="N", help="Most terms (default: 100)"
    )
    add_settings(parser, "language", "model")
    usage = "fstgate terms FILE [FILE ...] [options]"
    keep_help_brief(parser, usage, "lang", "glossary", "dictionary", "memory", "model", "base_url")


def main(arguments: argparse.Namespace) -> int:
    from fstgate.cli.output import print_json, printable, say, spending
    from fstgate.localize.terms import terms_in
    from fstgate.review import views

    with translator_for(arguments) as translator:
        found = terms_in(translator, list(map(Path, arguments.files)), arguments.limit)
        rows = views.recurring_terms(translator.workspace().facts, found)
        spent = f"; {spending(translator.usage)}" if translator.usage.requests else ""
    for row in rows:
        if arguments.json:
            print_json(row)
        else:
            cells = str(row["count"]), row["source"], proposals_in_brief(row)
            print("\t".join(map(printable, cells)).rstrip())
    say(f"Recurring terms that nobody has decided: {len(rows):,}{spent}.")
    if rows:
        say("Decide one with `fstgate review term SOURCE TARGET`.")
    return 0


def proposals_in_brief(term: dict[str, Any]) -> str:
    from fstgate.review.views import proposal_in_brief

    said = ["looks like a name"] * term["name"] + ["reviewers disagree"] * bool(term["rivals"])
    said += [f"the model's choice: {term['model_choice']}"] * bool(term["model_choice"])
    return "; ".join([*said, *map(proposal_in_brief, term["proposals"])])


def unknown_in_terms(queue: "Queue", proposals: Sequence["Decision"]) -> list[str]:
    """Ask before they are saved, as they then vouch for their own words."""
    from fstgate.cli.output import unconfirmed

    terms = (one for one in proposals if one.kind == "term" and one.action == "approve")
    pairs = ((text, one.subject) for one in terms for text in (one.text, *one.others))
    return [unconfirmed(word) for pair in pairs for word in queue.gate.check(*pair).rejected]


def after_term(queue: "Queue", unknown: Sequence[str]) -> None:
    from fstgate.cli.output import printable, say
    from fstgate.review.terms import in_conflict

    for word in unknown:
        say(printable(f"The analyzer lacks a word that now passes on your say. {word}"))
    if clashes := len(in_conflict(queue)):
        say(f"People's texts that go against a term: {clashes:,}. See `fstgate review conflicts`.")


def at_least_one(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("it must be a whole number, 1 or more")
    return int(text)
