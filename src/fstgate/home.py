"""Where state lives. `FSTGATE_HOME`, where set, holds all of it."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def data_folder() -> Path:
    """For what cannot be made again: installed packs."""
    home = os.environ.get("FSTGATE_HOME")
    return Path(home).expanduser() if home else user_data_path("fstgate", appauthor=False)


def cache_folder() -> Path:
    """For what may be deleted at any time: model answers, compiled automata and kernels."""
    if os.environ.get("FSTGATE_HOME"):
        return data_folder() / "cache"
    return user_cache_path("fstgate", appauthor=False)
