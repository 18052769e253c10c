"""Replacing a route so that, whatever happens, the old one outlives an unfinished new one."""

import glob
import logging
import os
import uuid
from pathlib import Path

from intoer_nav.errors import RouteError
from intoer_nav.routes.store.database import locked
from intoer_nav.routes.store.reader import RouteReader

log = logging.getLogger(__name__)


def set_aside(path: Path) -> Path:
    try:
        RouteReader(path).close()  # rolls back a journal, which the new route must not inherit
    except RouteError:
        if path.suffix != ".route":
            raise RouteError(f"{path} is not a route, so even --force leaves it alone.") from None
    lock = locked(path)
    try:
        return path.rename(_beside(path, "replaced"))
    except OSError as error:
        raise RouteError(f"Cannot replace {path}: {error.strerror}.") from error
    finally:
        os.close(lock)


def put_back(old: Path, path: Path) -> None:
    if path.exists():
        unfinished = path.rename(_beside(path, "unfinished"))
        log.warning("%s is unchanged. What was recorded is in %s.", path, unfinished.name)
    old.rename(path)


def replaced_by(path: Path) -> list[Path]:
    """Earlier routes of this name, kept because what replaced them was never finished."""
    return sorted(path.parent.glob(f"{glob.escape(path.name)}.replaced-*"))


def _beside(path: Path, state: str) -> Path:
    return path.with_name(f"{path.name}.{state}-{uuid.uuid4().hex[:6]}")
