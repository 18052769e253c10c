"""Looking a route over for weak stretches, beside the other routes in its folder."""

from contextlib import suppress
from pathlib import Path

from intoer_nav.errors import RouteError
from intoer_nav.network.atlas import Atlas, OpenRoute
from intoer_nav.recording.weak import WeakStretch, weak_stretches
from intoer_nav.routes.neighbours import neighbours
from intoer_nav.routes.store.derived import is_current
from intoer_nav.vision.features import Models


def review(path: Path, models: Models) -> list[WeakStretch]:
    opened = [OpenRoute(path, models)]
    itself = (opened[0].route.id, *opened[0].route.replaces)
    for reader, other in neighbours(path):
        with suppress(RouteError):
            # Opening one that other models made would rewrite its features.
            if other.id not in itself and is_current(reader, models):
                opened.append(OpenRoute(reader.path, models))
    try:
        with Atlas(opened, models) as atlas:
            return weak_stretches(atlas)
    except RouteError:  # damage that shows only in use is most likely a neighbour's
        with Atlas.open([path], models) as atlas:
            return weak_stretches(atlas)
