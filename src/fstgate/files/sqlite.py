"""What the cache needs of SQLite."""

import sqlite3
import time


def use_write_ahead_log(db: sqlite3.Connection, patience: float) -> None:
    """SQLite's own wait does not cover two processes that change the journal mode together."""
    deadline = time.monotonic() + patience
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
