"""`fstgate init`"""

import argparse
from pathlib import Path

from fstgate.cli.output import say
from fstgate.errors import SetupError
from fstgate.files.write import write_atomic
from fstgate.packs.catalog import find_pack
from fstgate.settings.config import FILE_NAME, template
from fstgate.settings.table import Settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lang", default=Settings.lang, help="Target language (default: %(default)s)"
    )


def main(arguments: argparse.Namespace) -> int:
    find_pack(arguments.lang)
    if Path(FILE_NAME).exists():
        raise SetupError(f"{FILE_NAME} is already here. Edit it, or move it away first.")
    write_atomic(FILE_NAME, template(arguments.lang))
    say(f"Wrote {FILE_NAME}. `fstgate doctor` checks it.")
    return 0
