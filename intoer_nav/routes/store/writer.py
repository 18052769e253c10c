"""Changing a route file. Every change is one transaction, and there is one writer at a time."""

import json
import os
import sqlite3
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from intoer_nav.errors import RouteError
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.route import Placement
from intoer_nav.routes.store.reader import MAX_FACTS, MAX_KEYFRAMES, MAX_MARKS, RouteReader
from intoer_nav.routes.store.revisions import migrate
from intoer_nav.routes.store.schema import add_tables
from intoer_nav.routes.store.transactions import LockedRoute
from intoer_nav.typed.values import MAX_TEXT_CHARACTERS


class Abandoned(RouteError):
    """Raised inside `new_route`, it removes the new route."""


class RouteWriter(LockedRoute):
    def write(self, statement: str, *values: object) -> int:
        """Returns the id of an inserted row."""
        if any(isinstance(value, str) and len(value) > MAX_TEXT_CHARACTERS for value in values):
            raise RouteError(f"A name or note may have {MAX_TEXT_CHARACTERS} characters at most.")
        with self.transaction():
            return self.database.execute(statement, values).lastrowid or 0

    def rename(self, name: str) -> None:
        self.write("UPDATE route SET name = ?", name)

    def link_return(self, route_id: str | None) -> None:
        self.write("UPDATE route SET return_id = ?", route_id)

    def set_progress(self, last_frame: int, duration_s: float, *, finished: bool = False) -> None:
        self.write(
            "UPDATE route SET last_frame = ?, duration_s = ?, finished = ?",
            last_frame,
            duration_s,
            finished,
        )

    def add_keyframe(self, appearance: int, frame: int, time_s: float) -> int:
        with self.transaction():
            keyframe = self.write(
                "INSERT INTO keyframes (appearance, frame, time_s) VALUES (?, ?, ?)",
                appearance,
                int(frame),
                float(time_s),
            )
            if keyframe > MAX_KEYFRAMES:
                raise RouteError(
                    f"{self.path} has reached the limit of {MAX_KEYFRAMES:,} keyframes."
                )
        return keyframe

    def place_keyframe(self, keyframe: int, placement: Placement) -> None:
        self.write(
            "UPDATE keyframes SET segment = ?, distance_m = ?, pose = ? WHERE id = ?",
            int(placement.segment),
            float(placement.distance_m),
            placement.world_t_camera.astype("<f8").tobytes(),
            int(keyframe),
        )

    def save_mark(self, mark: Mark) -> Mark:
        """Adds the mark or, where it has an id, changes it. Its clip is left as it is."""
        values = (mark.frame, mark.name, mark.turn, mark.hazard, mark.note, mark.end_frame)
        with self.transaction():
            if not mark.id and self.rows("SELECT count(*) FROM marks")[0][0] >= MAX_MARKS:
                raise RouteError(f"{self.path} has reached the limit of {MAX_MARKS:,} places.")
            mark_id = mark.id or self.write("INSERT INTO marks (frame) VALUES (?)", mark.frame)
            self.write(
                "UPDATE marks SET frame = ?, name = ?, turn = ?, hazard = ?, note = ?,"
                " end_frame = ?, turn_deg = ? WHERE id = ?",
                *values,
                mark.turn_deg,
                mark_id,
            )
        return replace(mark, id=mark_id)

    def remove_mark(self, mark_id: int) -> None:
        self.write("DELETE FROM marks WHERE id = ?", mark_id)

    def set_clip(self, mark_id: int | None, wav: bytes | None) -> None:
        """Keeps the spoken name of a mark, or of the route itself for None."""
        if mark_id is None:
            self.write("UPDATE route SET clip = ?", wav)
        else:
            self.write("UPDATE marks SET clip = ? WHERE id = ?", wav, mark_id)

    def add_fact(self, kind: str, values: Mapping[str, object]) -> int:
        with self.transaction():
            if self.rows("SELECT count(*) FROM facts")[0][0] >= MAX_FACTS:
                raise RouteError(f"{self.path} has reached the limit of {MAX_FACTS:,} facts.")
            packed = json.dumps(values, allow_nan=False).encode()
            return self.write("INSERT INTO facts (kind, json) VALUES (?, ?)", kind, packed)

    def remove_fact(self, fact_id: int) -> None:
        self.write("DELETE FROM facts WHERE id = ?", fact_id)

    def add_appearance(self, name: str, *, searched: bool) -> int:
        return self.write("INSERT INTO appearances (name, searched) VALUES (?, ?)", name, searched)

    def add_projection(
        self, fingerprint: str, method: str, matrix: np.ndarray, appearance: int | None = None
    ) -> int:
        """`appearance` holds the views that it was learned from."""
        return self.write(
            "INSERT INTO projections (models, method, appearance, height, matrix)"
            " VALUES (?, ?, ?, ?, ?)",
            fingerprint,
            method,
            appearance,
            len(matrix),
            matrix.astype("<f4").tobytes(),
        )


def writer_for(reader: RouteReader) -> RouteWriter:
    """For storing what a reader derived. It never waits, and never writes to another file."""
    writer = RouteWriter(reader.path, patience_s=0)
    if not reader.is_in_place():
        writer.close()
        raise RouteError(f"{reader.path} has been moved or replaced.")
    return writer


@contextmanager
def new_route(path: Path, name: str | None = None) -> Iterator[RouteWriter]:
    """Starts an empty route that only its owner can read, and removes it if it gets no keyframe."""
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        advice = "Use --force to replace it" if path.is_file() else "Give the route another name"
        raise RouteError(f"{path} already exists. {advice}.") from None
    except OSError as error:
        raise RouteError(f"Cannot create {path}: {error.strerror}.") from error
    worth_keeping = False
    try:
        with _NewRoute(path) as writer:
            writer.rename(name or name_from(path))
            try:
                yield writer
            finally:
                worth_keeping = True  # if even this look fails
                with suppress(RouteError):
                    worth_keeping = bool(writer.rows("SELECT 1 FROM keyframes LIMIT 1"))
    except Abandoned:
        worth_keeping = False
        raise
    finally:
        if not worth_keeping:
            path.unlink(missing_ok=True)


def name_from(path: Path) -> str:
    return path.stem.encode(errors="replace").decode()


class _NewRoute(RouteWriter):
    amends = True  # a recording is one revision, however many commits it takes

    def _connect(self, opened: ExitStack) -> sqlite3.Connection:
        with super()._connect(opened) as database:
            database.execute("BEGIN IMMEDIATE")
            add_tables(database, 1)
            database.execute(
                "INSERT INTO route VALUES (?, '', NULL, NULL, 0, 0, 0)", (uuid.uuid4().hex,)
            )
            migrate(database, 0)
        return database
