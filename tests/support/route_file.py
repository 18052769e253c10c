"""A tiny route that the first version made. It is never made again: later versions must open it."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from intoer_nav.routes.store.writer import RouteWriter

FIRST_FORMAT = Path(__file__).parents[1] / "routes/fixtures/version-1.route"


def copy_of_fixture(path):
    return Path(shutil.copyfile(FIRST_FORMAT, path))


def tamper(path, statement, *values):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, values).fetchall()


def upgraded(path):
    with RouteWriter(path) as writer, writer.transaction():
        return path


def add_mark(path, mark):
    with RouteWriter(path) as writer:
        writer.save_mark(mark)
    return path


def die_while_saving(path):
    """Leaves the file half written, and the journal that takes that back."""
    script = """
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.execute("PRAGMA cache_size = 1")
database.execute("DELETE FROM marks")
database.execute("UPDATE views SET image = zeroblob(100000)")
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", script, path], check=True)
    journal = Path(f"{path}-journal")
    assert journal.read_bytes()[0]
    return journal


def lasting_tables(path):
    """Everything in a route that cannot be derived again."""
    tables = ("route", "appearances", "keyframes", "views", "marks")
    return {table: tamper(path, f"SELECT * FROM {table}") for table in tables}
