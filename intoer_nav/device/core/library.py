"""Opening many routes, of which some may be damaged."""

import logging
from collections.abc import Iterable
from pathlib import Path

from intoer_nav.errors import RouteError
from intoer_nav.routes.atlas import OpenRoute
from intoer_nav.vision.features import Models

log = logging.getLogger(__name__)


def open_routes(
    paths: Iterable[Path], models: Models
) -> tuple[list[OpenRoute], dict[Path, RouteError]]:
    """Those that open, and what is wrong with each of the others."""
    opened: dict[str, OpenRoute] = {}
    damaged = {}
    for path in {path.resolve(): path for path in paths}.values():
        try:
            source = OpenRoute(path, models)
        except RouteError as error:
            damaged[path] = error
            continue
        # A route and its copy would fit equally everywhere, and neither would ever be confirmed.
        if (first := opened.setdefault(source.route.id, source)) is not source:
            log.warning("%s is a copy of %s, and is not loaded.", path, first.reader.path)
            source.reader.close()
    return list(opened.values()), damaged
