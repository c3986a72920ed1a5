"""Help that lists a command's own flags and the everyday settings. The rest still work."""

import argparse
from collections.abc import Iterable
from dataclasses import fields

from fstgate.settings.table import Settings


def keep_help_brief(parser: argparse.ArgumentParser, usage: str, *everyday: str) -> None:
    rare = {setting.name for setting in fields(Settings)}.difference(everyday)

    class Brief(argparse.RawDescriptionHelpFormatter):
        def add_arguments(self, actions: Iterable[argparse.Action]) -> None:
            super().add_arguments([action for action in actions if action.dest not in rare])

    more = "Other settings are taken as `fstgate translate --help` lists them."
    parser.formatter_class, parser.usage = Brief, usage
    parser.epilog = f"{parser.epilog}\n\n{more}" if parser.epilog else more
