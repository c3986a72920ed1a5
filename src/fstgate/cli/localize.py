"""`fstgate localize`"""

import argparse
import gc
from collections import Counter
from typing import TYPE_CHECKING

from fstgate.cli.options import add_settings, translator_for

if TYPE_CHECKING:
    from fstgate.localize.summary import Summary

SHOWN_OF_A_KIND = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="A locale file, a document or a folder")
    parser.add_argument(
        "target", metavar="TARGET", help="Its translation, which need not exist yet"
    )
    parser.add_argument("--dry-run", action="store_true", help="Show what would be sent, and stop")
    parser.add_argument("--json", action="store_true", help="Print the summary as JSON")
    add_settings(parser, "language", "model")


def main(arguments: argparse.Namespace) -> int:
    from fstgate.cli.output import (
        NAME_A_MODEL,
        print_json,
        say,
        show_preview,
        stop_status,
        with_progress,
    )
    from fstgate.project.localizing import localize_files

    gc.set_threshold(50_000)  # A large file is millions of objects that all live to the end.
    with translator_for(arguments) as translator:
        summary = localize_files(
            translator,
            arguments.source,
            arguments.target,
            dry_run=arguments.dry_run,
            translate=lambda sources: with_progress(
                translator.as_ready(sources, suggest=False), len(sources)
            ),
        )
        settings = translator.project.settings
    if arguments.dry_run:
        show_preview(summary.requests, settings.prices, as_json=arguments.json)
        return 0
    if arguments.json:
        print_json(summary.to_json())
    else:
        _show(summary)
    if stale := summary.counts["stale"]:
        say(f"Strings that failed and keep their earlier translation for now: {stale:,}.")
    if summary.stopped:
        return stop_status(summary.stopped)
    if summary.counts["failed"] and not settings.model:
        say(NAME_A_MODEL)
    if summary.counts["held"]:
        say("Decide what is held with `fstgate review`, and then run this again.")
    return 0 if summary.finished else 1


def _show(summary: "Summary") -> None:
    from fstgate.cli.output import say, spending
    from fstgate.localize.summary import COUNTS

    seen: Counter[str] = Counter()
    for finding in summary.findings:
        seen[finding.kind] += 1
        if seen[finding.kind] <= SHOWN_OF_A_KIND:
            say(str(finding))
    if more := sum(max(number - SHOWN_OF_A_KIND, 0) for number in seen.values()):
        say(f"And {more:,} more; --json lists them all.")
    counts = [
        f"{summary.counts[name]:,} {name.replace('_', ' ')}"
        for name in COUNTS
        if summary.counts[name] or name in COUNTS[:5]
    ]
    print(", ".join(counts) + (f"; {spending(summary.usage)}" if summary.usage else ""))
