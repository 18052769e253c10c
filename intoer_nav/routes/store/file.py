"""An open route file, which stays the same file whatever its path comes to name.

SQLite finds a journal by name alone. A connection that may write would roll a newer file's
journal into the older file, so a reader's connection never may.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self

from intoer_nav.errors import RouteError
from intoer_nav.routes.store.database import FROZEN, READ, connect, explained, roll_back
from intoer_nav.routes.store.locks import busy, file_id, locked
from intoer_nav.routes.store.schema import check, version_of


class RouteFile:
    is_changing = False  # inside a transaction of its own

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise RouteError(f"There is no route file at {path}.")
        self.path, self._file_id = path, file_id(path)
        self._reading: sqlite3.Connection | None = None
        with explained(path), ExitStack() as opened:
            self.database = self._connect(opened)
            if not self.is_in_place():
                raise busy(path)
            with self.snapshot() as database:
                check(database, path)
                database.execute("PRAGMA cache_size = -256")
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def is_in_place(self) -> bool:
        """Whether its path still names this file."""
        return file_id(self.path) == self._file_id

    @property
    def version(self) -> int:
        with self.snapshot() as database:
            return version_of(database)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.snapshot() as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """All that is read inside is of one revision. A writer waits for it. May be nested."""
        with explained(self.path):
            if self._reading:
                yield self._reading
                return
            self._reading = database = self._begin()
            try:
                yield database
            finally:
                self._reading = None
                database.rollback()

    def _connect(self, opened: ExitStack) -> sqlite3.Connection:
        # Made now, because a file that has lost its name cannot be opened again.
        self._past_journals = opened.enter_context(closing(connect(self.path, FROZEN)))
        return opened.enter_context(closing(connect(self.path, READ)))

    def _begin(self) -> sqlite3.Connection:
        try:
            return _begun(self.database)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_READONLY_ROLLBACK:
                raise
        if self.is_in_place():
            lock = locked(self.path)
            try:
                if file_id(lock) == self._file_id:
                    roll_back(self.path)
                    return _begun(self.database)
            finally:
                os.close(lock)
        self._past_journals.execute("PRAGMA shrink_memory")
        return _begun(self._past_journals)


def _begun(database: sqlite3.Connection) -> sqlite3.Connection:
    database.execute("BEGIN")
    try:
        version_of(database)  # the first read takes the lock and meets any journal
    except sqlite3.Error:
        database.rollback()
        raise
    return database
