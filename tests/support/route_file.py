"""A tiny route that the first version made. It is never made again: later versions must open it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

FIRST_FORMAT = Path(__file__).parents[1] / "routes/fixtures/version-1.route"


def copy_of_fixture(path):
    return Path(shutil.copyfile(FIRST_FORMAT, path))


def tamper(path, statement, *values):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, values).fetchall()


def lasting_tables(path):
    """Everything in a route that cannot be derived again."""
    tables = ("route", "appearances", "keyframes", "views", "marks")
    return {table: tamper(path, f"SELECT * FROM {table}") for table in tables}
