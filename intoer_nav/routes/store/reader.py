"""Reading a route file. Nothing in it is trusted; it loads no model and no image library."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from intoer_nav.errors import RouteError
from intoer_nav.routes.marks import Hazard, Mark, Turn
from intoer_nav.routes.route import Keyframes, Route
from intoer_nav.routes.store import checksums as sums
from intoer_nav.routes.store import revisions
from intoer_nav.routes.store.database import explained
from intoer_nav.routes.store.file import RouteFile
from intoer_nav.typed.values import MAX_TEXT_CHARACTERS

MAX_KEYFRAMES = 200_000
MAX_MARKS = 10_000
MAX_FACTS = 10_000
REPLACES, BEGINS_AT = "replaces", "begins_at"  # kinds of fact
LARGEST_NUMBER = 2**40
RECORDING = 0  # the appearance that the route was first recorded in


class RouteReader(RouteFile):
    def route(self) -> Route:
        with self.snapshot() as database:
            ((route_id, name, has_clip, return_id, finished, last_frame, duration_s),) = self.rows(
                "SELECT id, name, clip IS NOT NULL, return_id, finished, last_frame, duration_s"
                " FROM route LIMIT 2"
            )
            keyframes, marks = self.keyframes(), self.marks()
            self.verify(sums.ROUTE, sums.MARKS, sums.KEYFRAMES, sums.APPEARANCES)
            return Route(
                id=_text(route_id) or "",
                name=_text(name) or self.path.stem,
                has_clip=bool(has_clip),
                return_id=_text(return_id),
                finished=bool(finished),
                last_frame=int(_counted(last_frame)),
                duration_s=_counted(duration_s),
                keyframes=keyframes,
                marks=marks,
                revision=revisions.current(database, is_counted=not self.is_changing),
                replaces=tuple(self.replaced()),
                begins_at=next(
                    (
                        (str(f.get("id")), _counted(f.get("frame", -1)))
                        for f in self.facts(BEGINS_AT).values()
                    ),
                    None,
                ),
            )

    def has_id(self, route_id: str) -> bool:
        return bool(self.rows("SELECT 1 FROM route WHERE id = ?", route_id))

    def verify(self, *parts: sums.Part, item: int | None = None) -> None:
        """Raises RouteError if one of these parts is damaged. Format 1 cannot tell."""
        with self.snapshot() as database:
            if self.version > 1:
                sums.verify(database, parts, item)

    def facts(self, kind: str) -> dict[int, dict[str, Any]]:
        """By id. The caller checks their values, inside `explained`."""
        with self.snapshot():
            if self.version == 1:
                return {}
            rows = self._at_most(MAX_FACTS, "facts", "SELECT id, kind, json FROM facts")
            self.verify(sums.FACTS)
            return {key: dict(json.loads(value)) for key, its, value in rows if its == kind}

    def replaced(self) -> dict[str, revisions.History]:
        """The earlier recordings of the same way by id, each as it was when it was replaced."""
        with explained(self.path):
            return {
                str(fact.get("id")): revisions.History(tuple(fact.get("revisions", ())))
                for fact in self.facts(REPLACES).values()
            }

    def keyframes(self, appearance: int = RECORDING) -> Keyframes:
        # An edit may put new keyframes between older ones. In format 1, disorder means damage.
        order = "frame" if appearance == RECORDING and self.version > 1 else "id"
        rows = self._at_most(
            MAX_KEYFRAMES,
            "keyframes",
            "SELECT id, frame, time_s, ifnull(segment, -1), ifnull(distance_m, 0) FROM keyframes"
            f" WHERE appearance = {appearance:d} ORDER BY {order}",
        )
        with explained(self.path):
            table = np.array(rows, float).reshape(-1, 5)
            ids, frame, time_s, segment, distance_m = table.T
            in_order = appearance != RECORDING or (np.diff(frame) > 0).all()
            if not ((np.abs(table) < LARGEST_NUMBER).all() and (frame >= 0).all() and in_order):
                raise ValueError("its keyframes are out of range or out of order")
        distance_m[segment < 0] = np.nan
        return Keyframes(
            ids.astype(int), frame.astype(int), time_s, segment.astype(int), distance_m
        )

    def poses(self) -> dict[int, np.ndarray]:
        """`world_t_camera` by keyframe id, for the keyframes that odometry placed."""
        with self.snapshot():
            query = "SELECT id, pose FROM keyframes WHERE length(pose) = 128"
            rows = self._at_most(MAX_KEYFRAMES, "keyframes", query)
            self.verify(sums.POSES)
            poses = finite(b"".join(pose for _, pose in rows), "<f8").reshape(-1, 4, 4)
            in_range = (np.abs(poses) < LARGEST_NUMBER).all()
            if not (in_range and np.allclose(np.linalg.det(poses), 1, atol=0.1)):
                raise ValueError("a keyframe's pose is impossible")
        return {keyframe: pose for (keyframe, _), pose in zip(rows, poses)}

    def appearances(self) -> dict[int, tuple[str, bool]]:
        """The further recordings by id: the name of each, and whether walks are matched to it."""
        rows = self._at_most(100, "appearances", "SELECT id, name, searched FROM appearances")
        with explained(self.path):
            return {key: (_text(name) or "", bool(searched)) for key, name, searched in rows}

    def marks(self) -> tuple[Mark, ...]:
        rows = self._at_most(
            MAX_MARKS,
            "places",
            "SELECT frame, name, turn, hazard, note, end_frame, turn_deg, clip IS NOT NULL, id"
            " FROM marks ORDER BY frame, id",
        )
        with explained(self.path):
            return tuple(
                Mark(
                    int(_counted(frame)),
                    _text(name),
                    None if turn is None else Turn(turn),
                    None if hazard is None else Hazard(hazard),
                    _text(note),
                    None if end is None else int(_counted(end)),
                    None if turn_deg is None else _angle(turn_deg),
                    bool(has_clip),
                    mark_id,
                )
                for frame, name, turn, hazard, note, end, turn_deg, has_clip, mark_id in rows
            )

    def clip(self, mark_id: int | None) -> bytes | None:
        """The spoken name of a mark, or of the route itself for None, as a WAV file."""
        with self.snapshot():
            if mark_id is None:
                rows = self.rows("SELECT clip FROM route LIMIT 1")
                self.verify(sums.ROUTE_CLIP)
            else:
                rows = self.rows("SELECT clip FROM marks WHERE id = ?", mark_id)
                self.verify(sums.MARK_CLIPS, item=mark_id)
        return rows[0][0] if rows and isinstance(rows[0][0], bytes) else None

    def projection(self, fingerprint: str, dimensions: int) -> np.ndarray | None:
        """The newest learned [outputs, dimensions] matrix, unless it was for other models."""
        with self.snapshot():
            self.verify(sums.PROJECTIONS)
            for models, height, matrix in self.rows(
                "SELECT models, height, matrix FROM projections ORDER BY id DESC LIMIT 1"
            ):
                if models == fingerprint:
                    return finite(matrix, "<f4").reshape(height, dimensions)
        return None

    def _at_most(self, limit: int, things: str, query: str) -> list[Any]:
        rows = self.rows(f"{query} LIMIT {limit + 1}")
        if len(rows) > limit:
            raise RouteError(f"{self.path} holds more than the limit of {limit:,} {things}.")
        return rows


def read_route(path: Path) -> Route:
    with RouteReader(path) as reader:
        return reader.route()


def finite(data: bytes, dtype: str) -> np.ndarray:
    values = np.frombuffer(data, dtype)
    if not np.isfinite(values).all():
        raise ValueError("it holds a value that is not a number")
    return values


def _counted(value: float) -> float:
    if not 0 <= value < LARGEST_NUMBER:
        raise ValueError("a frame or a time is out of range")
    return float(value)


def _angle(degrees: float) -> float:
    return float(min(360, max(-360, degrees)))


def _text(value: object) -> str | None:
    if value is None or (isinstance(value, str) and len(value) <= MAX_TEXT_CHARACTERS):
        return value
    raise ValueError("a name is too long or is not text")
