"""Laying each route on the ground of those before it."""

from collections.abc import Sequence
from pathlib import Path

from intoer_nav.joining.overlaps import find_overlaps
from intoer_nav.network import cache
from intoer_nav.network.atlas import Atlas, OpenRoute
from intoer_nav.network.ground import Overlap
from intoer_nav.vision.features import Models


def open_network(paths: Sequence[Path], models: Models) -> Atlas:
    return Atlas.open(paths, models, assembled)


def assembled(sources: Sequence[OpenRoute], models: Models) -> Atlas:
    """Routes that were compared before keep their order, so only a new one needs comparing."""
    if len(sources) < 2:
        return Atlas(sources, models)
    keys = {source: cache.key_of(source.route, models.fingerprint) for source in sources}
    known = {source: cache.recall(key) for source, key in keys.items()}

    def precedence(source: OpenRoute) -> tuple[object, ...]:
        """Shared ground has metres only if the first route over it has."""
        comparison, route = known[source], source.route
        earlier = len(comparison.against) if comparison else 0
        return route.length_m is None, comparison is None, earlier, route.name, route.id

    laid: list[OpenRoute] = []
    tokens: set[str] = set()
    overlaps: dict[str, Sequence[Overlap]] = {}
    for source in sorted(sources, key=precedence):
        comparison = known[source]
        if not (comparison and _holds(comparison, tokens, overlaps)):
            found = find_overlaps(source, Atlas(laid, models, overlaps)) if laid else []
            cache.remember(
                keys[source], comparison := cache.Comparison(frozenset(tokens), tuple(found))
            )
        overlaps[source.route.id] = comparison.overlaps
        tokens.add(cache.token_of(keys[source], comparison.overlaps))
        laid.append(source)
    return Atlas(laid, models, overlaps)


def _holds(
    comparison: cache.Comparison, tokens: set[str], laid: dict[str, Sequence[Overlap]]
) -> bool:
    return tokens <= comparison.against and all(o.onto_id in laid for o in comparison.overlaps)
