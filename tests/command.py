"""Runs the real command in its own process."""

import json
import os
import subprocess
import sys

COMMAND = [sys.executable, "-m", "fstgate"]


def fstgate(*arguments, stdin="", env=None, under=(), **options):
    """Keyword options become flags: `base_url=x` is `--base-url x`. `under` is a launcher."""
    done = subprocess.run(
        [*under, *command(*arguments, **options)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=os.environ | (env or {}),
        timeout=900,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def command(*arguments, **options):
    return [*COMMAND, *map(str, arguments), *flags(**options)]


def flags(**options):
    return [
        part
        for name, value in options.items()
        for part in (f"--{name.replace('_', '-')}", str(value))
    ]


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]
