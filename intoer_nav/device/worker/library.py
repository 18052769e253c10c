"""Opening many routes, of which some may be damaged."""

import logging
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from intoer_nav.device.storage import route_files
from intoer_nav.errors import RouteError
from intoer_nav.network.atlas import Atlas, OpenRoute, each_once, without_copies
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
        return atlas, {path: path in damaged or path in self._given_up for path in paths}

    def give_up(self, error: RouteError, loaded: Collection[Path]) -> None:
        """On the route whose damage has shown only in use."""
        log.warning("%s", error)
        self._given_up.update([path for path in loaded if f"{path} " in str(error)] or loaded)


def open_routes(
    paths: Iterable[Path], models: Models
) -> tuple[list[OpenRoute], dict[Path, RouteError]]:
    """Those that open, and what is wrong with each of the others."""
    opened, damaged = [], {}
    for path in each_once(paths):
        try:
            opened.append(OpenRoute(path, models))
        except RouteError as error:
            damaged[path] = error
    return without_copies(opened), damaged
