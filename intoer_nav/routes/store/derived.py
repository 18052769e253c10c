"""A route's features: derived from its pictures, stored, and derived again when models change."""

import logging
from contextlib import suppress
from functools import lru_cache

import numpy as np

from intoer_nav.errors import RouteError
from intoer_nav.frame import View
from intoer_nav.routes.store.database import explained
from intoer_nav.routes.store.reader import RouteReader, finite
from intoer_nav.routes.store.views import load_view, save_view
from intoer_nav.routes.store.writer import RouteWriter, writer_for
from intoer_nav.vision.features import POINT_DIMENSIONS, Models, Points, unit_length
from intoer_nav.vision.picture import Picture

log = logging.getLogger(__name__)

# Four bits a dimension keep a keyframe small and move a similarity by about 0.01.
POINT_RECORD = np.dtype([("xy_px", "<f4", 2), ("nibbles", "u1", POINT_DIMENSIONS // 2)])
NIBBLE_STEP = 0.03
MAX_POINTS = 4000
KEYFRAMES_A_COMMIT = 50


def add_view(
    writer: RouteWriter, models: Models, appearance: int, frame: int, time_s: float, view: View
) -> int:
    """Stores a view as a keyframe, with its features, and returns the keyframe's id."""
    with writer.transaction():
        keyframe = writer.add_keyframe(appearance, frame, time_s)
        save_view(writer, keyframe, view)
        _store_features(writer, models, keyframe)
    return keyframe


def remove_appearance(writer: RouteWriter, appearance: int) -> None:
    its_keyframes = "keyframe IN (SELECT id FROM keyframes WHERE appearance = ?)"
    with writer.transaction():
        for table in ("views", "descriptors", "points"):
            writer.write(f"DELETE FROM {table} WHERE {its_keyframes}", appearance)
        writer.write("DELETE FROM keyframes WHERE appearance = ?", appearance)
        writer.write("DELETE FROM appearances WHERE id = ?", appearance)


@lru_cache(4)
def dimensions_of(models: Models) -> int:
    return len(models.describe(Picture.of(np.zeros((48, 64, 3), np.uint8))))


def is_current(reader: RouteReader, models: Models) -> bool:
    """Whether these models made the stored features, so that opening the route changes nothing."""
    return not reader.rows("SELECT 1 FROM descriptors WHERE models != ? LIMIT 1", _tag(models))


def load_descriptors(
    reader: RouteReader, models: Models, keyframes: np.ndarray, dimensions: int
) -> np.ndarray:
    """One float16 row for each keyframe id. A read-only route is brought up to date in memory."""

    def stored() -> dict[int, bytes]:
        query = "SELECT keyframe, vector FROM descriptors WHERE models = ? AND length(vector) = ?"
        return dict(reader.rows(query, _tag(models), 2 * dimensions))

    ids, vectors = keyframes.tolist(), stored()
    if stale := [keyframe for keyframe in ids if keyframe not in vectors]:
        log.warning("Updating %s for the models in use. Nothing in it is lost.", reader.path)
        with suppress(RouteError), writer_for(reader) as writer:
            for start in range(0, len(stale), KEYFRAMES_A_COMMIT):
                with writer.transaction(migrate=False):
                    for keyframe in stale[start : start + KEYFRAMES_A_COMMIT]:
                        _store_features(writer, models, keyframe)
        vectors = stored()
    rows = [vectors.get(key) or _packed_descriptor(models, _picture(reader, key)) for key in ids]
    with explained(reader.path):
        return finite(b"".join(rows), "<f2").reshape(len(ids), dimensions)


def load_points(reader: RouteReader, models: Models, keyframe: int) -> Points:
    query = "SELECT packed FROM points WHERE keyframe = ? AND models = ?"
    rows = reader.rows(query, int(keyframe), _tag(models))
    packed = rows[0][0] if rows else _packed_points(models, _picture(reader, keyframe))
    with explained(reader.path):
        records = np.frombuffer(packed, POINT_RECORD)[:MAX_POINTS]
    levels = np.hstack([records["nibbles"] >> 4, records["nibbles"] & 15]).astype(np.float32)
    return Points(np.nan_to_num(records["xy_px"]).clip(-1e4, 1e4), unit_length(levels - 7.5))


def _store_features(writer: RouteWriter, models: Models, keyframe: int) -> None:
    # From the stored picture, not the camera's, so that deriving again gives the same result.
    picture = _picture(writer, keyframe)
    for table, pack in (("descriptors", _packed_descriptor), ("points", _packed_points)):
        statement = f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)"
        writer.write(statement, keyframe, _tag(models), pack(models, picture))


def _picture(reader: RouteReader, keyframe: int) -> Picture:
    return Picture.of(load_view(reader, keyframe).image)


def _packed_descriptor(models: Models, picture: Picture) -> bytes:
    return models.describe(picture).astype("<f2").tobytes()


def _packed_points(models: Models, picture: Picture) -> bytes:
    points = models.find_points(picture)
    levels = np.clip(points.descriptors / NIBBLE_STEP + 8, 0, 15).astype(np.uint8)
    high, low = np.hsplit(levels, 2)
    records = np.empty(len(points), POINT_RECORD)
    records["xy_px"], records["nibbles"] = points.xy_px, high << 4 | low
    return records.tobytes()


def _tag(models: Models) -> bytes:
    return models.fingerprint[:16].encode()
