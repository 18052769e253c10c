"""Opening many routes, of which some may be damaged."""

import logging
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from intoer_nav.device.storage import route_files
from intoer_nav.errors import RouteBusy, RouteError
from intoer_nav.network.atlas import Atlas, OpenRoute, each_once, without_copies
from intoer_nav.routes.store.locks import busy, has_writer
from intoer_nav.vision.features import Models

log = logging.getLogger(__name__)


class RouteFiles:
    """The route files that this run of the service uses."""

    def __init__(self, maps: Sequence[Path], folder: Path, models: Models) -> None:
        self.recorded: list[Path] = []  # these are loaded even where routes were named
        self._maps, self._folder, self._models = maps, folder, models
        self._given_up: set[Path] = set()

    def load(self, *, strictly: bool) -> tuple[Atlas | None, dict[Path, bool]]:
        """Also tells of each file whether it is damaged.

        `strictly` raises RouteError if a named route is missing, or none of them opens.
        """
        paths = [*(self._maps or route_files(self._folder)), *filter(Path.exists, self.recorded)]
        opened, damaged = open_routes([p for p in paths if p not in self._given_up], self._models)
        for path, error in damaged.items():
            if strictly and self._maps and not (opened and path.is_file()):
                raise error
        for error in damaged.values():
            log.warning("%s", error)
        if not paths:
            log.warning("There is no route in %s.", self._folder)
        atlas = Atlas(opened, self._models) if opened else None
        broken = {path for path, error in damaged.items() if not isinstance(error, RouteBusy)}
        return atlas, {path: path in broken or path in self._given_up for path in paths}

    def give_up(self, error: RouteError, loaded: Collection[Path]) -> None:
        """On the route whose damage has shown only in use."""
        log.warning("%s", error)
        self._given_up.update([path for path in loaded if f"{path} " in str(error)] or loaded)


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
