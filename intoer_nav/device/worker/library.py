"""Opening many routes, of which some may be damaged."""

from collections.abc import Iterable
from pathlib import Path

from intoer_nav.errors import RouteError
from intoer_nav.network.atlas import OpenRoute, each_once, without_copies
from intoer_nav.routes.store.locks import busy, has_writer
from intoer_nav.vision.features import Models


def open_routes(
    paths: Iterable[Path], models: Models
) -> tuple[list[OpenRoute], dict[Path, RouteError]]:
    """The routes to guide by, and why each of the others did not open.

    A RouteBusy is no damage: that file is being written, and is worth trying again.
    """
    opened, failed = open_each(paths, models)
    return without_copies(opened), failed


def open_each(
    paths: Iterable[Path], models: Models
) -> tuple[list[OpenRoute], dict[Path, RouteError]]:
    """As `open_routes`, but with any copies among them."""
    opened, failed = [], {}
    for path in each_once(paths):
        try:
            opened.append(_open_whole(path, models))
        except RouteError as error:
            failed[path] = error
    return opened, failed


def _open_whole(path: Path, models: Models) -> OpenRoute:
    # Asked before and after, as the writer may start or finish in between.
    had_writer = has_writer(path)
    try:
        source = OpenRoute(path, models)
    except RouteError as error:
        if had_writer or has_writer(path):
            raise busy(path) from error
        raise
    if not source.route.finished and (had_writer or has_writer(path)):
        source.reader.close()
        raise busy(path)
    return source
