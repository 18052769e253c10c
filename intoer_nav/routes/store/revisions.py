"""Counting a route's edits in the file itself, since file times prove nothing after a copy."""

import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass

from intoer_nav.routes.store import checksums
from intoer_nav.routes.store.file import RouteFile
from intoer_nav.routes.store.schema import add_tables, version_of

CHANGE_COUNTER = slice(24, 28)  # of SQLite's header


@dataclass(frozen=True)
class History:
    digests: tuple[str, ...]  # of the route after each edit, the recording first
    stamp: float = 0.0  # breaks a tie between equally many edits; the larger is the later
    marks_added: int = 0  # ever, which even format 1 counted

    def leads_to(self, later: "History") -> bool:
        """Whether `later` is this one, or this one edited further."""
        return later.digests[: len(self.digests)] == self.digests


def current(database: sqlite3.Connection, *, is_counted: bool = True) -> str:
    """The digest of the route as it stands. Format 1 gets the one that migrating would give it."""
    if version_of(database) == 1:
        return checksums.digest(checksums.computed(database, checksums.FIRST_FORMAT))
    digest = checksums.digest(checksums.stored(database))
    if is_counted and digest != _latest(database):
        raise ValueError("its checksums are not those of its latest revision")
    return digest


def history(file: RouteFile) -> History:
    with file.snapshot() as database:
        ((added,),) = file.rows("SELECT total(seq) FROM sqlite_sequence WHERE name = 'marks'")
        marks_added = int(added)
        if version_of(database) > 1:
            rows = file.rows("SELECT digest, stamp FROM revisions ORDER BY number")
            return History(tuple(str(row[0]) for row in rows), float(rows[-1][1]), marks_added)
        digest = current(database)
    stamp = 0
    # After the snapshot: closing any descriptor drops SQLite's locks on the file.
    with suppress(OSError), file.path.open("rb") as header:
        stamp = commits_of(header.read(CHANGE_COUNTER.stop))
    return History((digest,), stamp, marks_added)


def commits_of(header: bytes) -> int:
    """The only hint of age that format 1 has."""
    return int.from_bytes(header[CHANGE_COUNTER])


def migrate(database: sqlite3.Connection, stamp: float) -> None:
    """From format 1, within the caller's transaction. No stored row changes."""
    totals = checksums.computed(database, checksums.FIRST_FORMAT)
    add_tables(database, 2)
    rows = [(part, item, total) for (part, item), total in totals.items()]
    database.executemany("INSERT INTO checksums VALUES (?, ?, ?)", rows)
    database.execute("INSERT INTO revisions VALUES (1, ?, ?)", (checksums.digest(totals), stamp))


def count_edit(database: sqlite3.Connection, *, amend: bool) -> None:
    """Ends a transaction that may have changed the route. `amend` keeps the revision's number."""
    if (digest := checksums.digest(checksums.stored(database))) != _latest(database):
        database.execute(
            "REPLACE INTO revisions SELECT max(number) + ?, ?, ? FROM revisions",
            (not amend, digest, time.time()),
        )


def _latest(database: sqlite3.Connection) -> object:
    row = database.execute("SELECT digest FROM revisions ORDER BY number DESC LIMIT 1").fetchone()
    return row and row[0]
