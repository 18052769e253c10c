"""A route held under the writer's lock. Each edit keeps its checksums and revisions right."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from intoer_nav.errors import RouteError
from intoer_nav.routes.store import checksums, revisions
from intoer_nav.routes.store.database import WRITE, connect, explained
from intoer_nav.routes.store.locks import PATIENCE_S, locked
from intoer_nav.routes.store.reader import RouteReader

# Readers are shut out once a transaction outgrows memory and spills into the file.
SPILL_AFTER_PAGES = 30_000


class LockedRoute(RouteReader):
    amends = False  # whether edits join the latest revision

    def __init__(self, path: Path, patience_s: float = PATIENCE_S) -> None:
        self._patience_s, self._is_verified = patience_s, False
        super().__init__(path)
        with explained(path):
            self.database.execute(f"PRAGMA cache_spill = {SPILL_AFTER_PAGES}")

    @contextmanager
    def transaction(self, *, migrate: bool = True) -> Iterator[None]:
        """All the changes inside are kept or none is. May be nested.

        It migrates an older format with them, and counts one revision if the route has changed.
        What can be derived again is no change.
        """
        if self.is_changing:
            with explained(self.path):
                yield
            return
        self._insist_on_place()
        with explained(self.path), self.database:
            self.database.execute("BEGIN IMMEDIATE")
            self._reading = self.database
            try:
                has_checksums, self.is_changing = self._prepare(migrate=migrate), True
                yield
                if has_checksums:
                    revisions.count_edit(self.database, amend=self.amends)
            finally:
                self._reading, self.is_changing = None, False

    def _prepare(self, *, migrate: bool) -> bool:
        if not self._is_verified:
            self.route()  # or damage would pass for a revision
            self._is_verified = True
        if self.version == 1:
            if not migrate:
                return False
            header = os.pread(self._lock, revisions.CHANGE_COUNTER.stop, 0)
            revisions.migrate(self.database, revisions.commits_of(header))
        checksums.keep_up_to_date(self.database)
        return True

    def _connect(self, opened: ExitStack) -> sqlite3.Connection:
        self._lock = locked(self.path, self._patience_s)
        opened.callback(os.close, self._lock)
        return opened.enter_context(closing(connect(self.path, WRITE)))

    def _begin(self) -> sqlite3.Connection:
        self._insist_on_place()
        return super()._begin()

    def _insist_on_place(self) -> None:
        if not self.is_in_place():
            raise RouteError(f"{self.path} was moved or replaced while it was being changed.")
