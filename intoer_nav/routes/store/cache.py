"""Keeping in a route whatever is slow to work out from it. This is never an edit."""

import hashlib
import zlib
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from intoer_nav.errors import RouteError
from intoer_nav.routes.route import Route
from intoer_nav.routes.store.reader import RouteReader
from intoer_nav.routes.store.writer import writer_for
from intoer_nav.vision.features import Models


def load_or_derive(
    reader: RouteReader,
    route: Route,
    name: str,
    models: Models,
    shape: tuple[int, ...],
    derive: Callable[[], np.ndarray],
    depends_on: str = "",
) -> np.ndarray:
    """Doubles of `shape`, in which one side may be -1. A stranger's file may hold any values.

    They are derived again when the models, the route's keyframes or `depends_on` differ, and at
    every call where the route is read-only, busy or of format 1. Do not call it in a snapshot.
    """
    key = (name, models.fingerprint, _inputs(route, depends_on))
    with suppress(RouteError, ValueError, TypeError):
        query = "SELECT checksum, data FROM derived WHERE name = ? AND models = ? AND inputs = ?"
        for checksum, data in reader.rows(query, *key):
            if checksum == zlib.crc32(data):
                return np.frombuffer(data, "<f8").reshape(shape).copy()
    values = np.array(derive(), "<f8").reshape(shape)
    with suppress(RouteError):
        if reader.version > 1:
            with writer_for(reader) as writer:
                data = values.tobytes()
                writer.write(
                    "REPLACE INTO derived VALUES (?, ?, ?, ?, ?)", *key, zlib.crc32(data), data
                )
    return values


def _inputs(route: Route, depends_on: str) -> str:
    keyframes = np.array(list(vars(route.keyframes).values()), "<f8")
    return hashlib.blake2b(keyframes.tobytes() + depends_on.encode(), digest_size=8).hexdigest()
