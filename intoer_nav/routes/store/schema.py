"""The tables of each format. A format only adds tables, so one set of queries reads them all."""

import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

from intoer_nav.errors import RouteError

APPLICATION_ID = int.from_bytes(b"INAV")
FORMAT_VERSION = 2

# Files are compared with this text, so not even its spacing may change.
ADDED_IN = {
    1: """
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
""",
    2: """
CREATE TABLE facts (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, json BLOB NOT NULL);
CREATE TABLE checksums (part TEXT NOT NULL, item INTEGER NOT NULL, total INTEGER NOT NULL,
    PRIMARY KEY (part, item)) WITHOUT ROWID;
CREATE TABLE revisions (number INTEGER PRIMARY KEY, digest TEXT NOT NULL, stamp REAL NOT NULL);
CREATE TABLE undo (id INTEGER PRIMARY KEY, revision INTEGER NOT NULL, action TEXT,
    in_table TEXT, in_row INTEGER, in_column TEXT, was BLOB);
CREATE TABLE derived (name TEXT NOT NULL PRIMARY KEY, models TEXT NOT NULL, inputs TEXT NOT NULL,
    checksum INTEGER NOT NULL, data BLOB NOT NULL);
""",
}


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def add_tables(database: sqlite3.Connection, version: int) -> None:
    """Takes the format before `version` to it, within the caller's transaction."""
    for statement in ADDED_IN[version].split(";"):
        database.execute(statement)
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {version}")


def check(database: sqlite3.Connection, path: Path) -> None:
    """Refuses anything but a whole route file with exactly our tables: no views or triggers."""
    application, version, page_bytes = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("application_id", "user_version", "page_size")
    )
    if application != APPLICATION_ID:
        raise RouteError(f"{path} is not a route file, or is damaged.")
    if version > FORMAT_VERSION:
        raise RouteError(
            f"{path} was made by a newer version of intoer-nav, or is damaged. Upgrade to open it."
        )
    if path.stat().st_size % page_bytes:
        raise RouteError(f"{path} is damaged: it is cut short.")
    if version < 1 or _layout(database) != _expected_layout(version):
        raise RouteError(f"{path} is damaged: its tables are not those of a route.")


def _layout(database: sqlite3.Connection) -> set[tuple[str, ...]]:
    return set(database.execute("SELECT type, name, sql FROM sqlite_master"))


@cache
def _expected_layout(version: int) -> set[tuple[str, ...]]:
    with closing(sqlite3.connect(":memory:")) as blank:
        for step in range(1, version + 1):
            add_tables(blank, step)
        return _layout(blank)
