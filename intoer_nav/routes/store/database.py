"""The SQLite file under a route: its schema, and opening one that may come from a stranger."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from intoer_nav.errors import DiskFull, RouteError

APPLICATION_ID = int.from_bytes(b"INAV")
FORMAT_VERSION = 1
MAX_VALUE_BYTES = 16_000_000

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE route (id TEXT NOT NULL, name TEXT NOT NULL, clip BLOB, return_id TEXT,
    finished INTEGER NOT NULL, last_frame INTEGER NOT NULL, duration_s REAL NOT NULL);
CREATE TABLE appearances (id INTEGER PRIMARY KEY, name TEXT NOT NULL, searched INTEGER NOT NULL);
CREATE TABLE keyframes (id INTEGER PRIMARY KEY AUTOINCREMENT, appearance INTEGER NOT NULL,
    frame INTEGER NOT NULL, time_s REAL NOT NULL, segment INTEGER, distance_m REAL, pose BLOB);
CREATE TABLE views (keyframe INTEGER PRIMARY KEY, intrinsics BLOB, down BLOB,
    image BLOB NOT NULL, depth BLOB);
CREATE TABLE marks (id INTEGER PRIMARY KEY AUTOINCREMENT, frame INTEGER NOT NULL, name TEXT,
    turn TEXT, hazard TEXT, note TEXT, end_frame INTEGER, turn_deg REAL, clip BLOB);
CREATE TABLE descriptors (keyframe INTEGER PRIMARY KEY, models BLOB NOT NULL, vector BLOB NOT NULL);
CREATE TABLE points (keyframe INTEGER PRIMARY KEY, models BLOB NOT NULL, packed BLOB NOT NULL);
CREATE TABLE projections (id INTEGER PRIMARY KEY, models TEXT NOT NULL, method TEXT NOT NULL,
    appearance INTEGER, height INTEGER NOT NULL, matrix BLOB NOT NULL);
"""


def connect(path: Path) -> sqlite3.Connection:
    # Even a reader asks for write access: only so can it roll back an interrupted commit.
    database = sqlite3.connect(
        f"{path.resolve().as_uri()}?mode=rw", uri=True, check_same_thread=False
    )
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
    database.executescript(
        "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON;"
        "PRAGMA secure_delete = ON; PRAGMA cache_size = -256;"
    )
    return database


def locked(path: Path) -> int:
    """A descriptor that keeps other writers out until it is closed."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError as error:
        raise RouteError(f"{path} cannot be opened: {error.strerror}.") from error
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise RouteError(f"{path} is being changed by another program.") from None
    return descriptor


def check(database: sqlite3.Connection, path: Path) -> None:
    """Refuses anything but a whole route file with exactly our tables: no views or triggers."""
    application, version, page_bytes = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("application_id", "user_version", "page_size")
    )
    if application != APPLICATION_ID:
        raise RouteError(f"{path} is not a route file.")
    if version > FORMAT_VERSION:
        raise RouteError(f"{path} was made by a newer version of intoer-nav. Upgrade to open it.")
    if path.stat().st_size % page_bytes:
        raise RouteError(f"{path} is damaged: it is cut short.")
    if _layout(database) != _expected_layout():
        raise RouteError(f"{path} is damaged: its tables are not those of a route.")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns whatever a bad file or disk causes into one line about `path`."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL:
            raise DiskFull(f"The disk that holds {path} is full.") from error
        cause = {
            sqlite3.SQLITE_NOTADB: "is not a route file",
            sqlite3.SQLITE_READONLY: "cannot be changed: it or its folder is read-only",
            sqlite3.SQLITE_CANTOPEN: "cannot be opened: check its permissions and its folder's",
            sqlite3.SQLITE_BUSY: "is being changed by another program",
            sqlite3.SQLITE_IOERR: "cannot be read or written: the disk reports an error",
        }.get(code, f"is damaged or cut short: {error}")
        raise RouteError(f"{path} {cause}.") from error
    except (ValueError, TypeError, OverflowError) as error:
        raise RouteError(f"{path} is damaged: {error}.") from error


def _layout(database: sqlite3.Connection) -> set[tuple[str, ...]]:
    return set(database.execute("SELECT type, name, sql FROM sqlite_master"))


@cache
def _expected_layout() -> set[tuple[str, ...]]:
    with closing(sqlite3.connect(":memory:")) as blank:
        blank.executescript(SCHEMA)
        return _layout(blank)
