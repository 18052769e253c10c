"""Looking a route over beside the other routes in its folder: what it meets, and what is weak."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from intoer_nav.errors import RouteError
from intoer_nav.joining.assembly import assembled
from intoer_nav.network.atlas import Atlas, OpenRoute
from intoer_nav.network.copies import sort_out
from intoer_nav.network.ground import Network
from intoer_nav.recording.weak import WeakStretch, weak_stretches
from intoer_nav.routes.neighbours import neighbours
from intoer_nav.routes.store.derived import is_current
from intoer_nav.vision.features import Models


class Review(NamedTuple):
    weak_stretches: list[WeakStretch]
    network: Network


def review(path: Path, models: Models) -> Review:
    own, others = OpenRoute(path, models), []
    for reader, other in neighbours(path):
        with suppress(RouteError):
            # Opening one that other models made would rewrite its features.
            if other.id not in (own.route.id, *own.route.replaces) and is_current(reader, models):
                others.append(OpenRoute(reader.path, models))
    try:
        with assembled([own, *sort_out(others)[0]], models) as atlas:
            return Review(weak_stretches(atlas, atlas.sources.index(own)), atlas.network)
    except RouteError:  # damage that shows only in use is most likely a neighbour's
        with Atlas.open([path], models) as atlas:
            return Review(weak_stretches(atlas), atlas.network)
