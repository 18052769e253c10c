"""The other routes in a route's folder, which a wearer is likely to load with it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from intoer_nav.errors import RouteError
from intoer_nav.routes.route import Route
from intoer_nav.routes.store.reader import RouteReader


def neighbours(path: Path) -> Iterator[tuple[RouteReader, Route]]:
    """Those that can be read. Each reader is closed when the next is asked for."""
    for other in sorted(path.parent.glob("*.route")):
        if other.resolve() != path.resolve():
            with suppress(RouteError), RouteReader(other) as reader:
                yield reader, reader.route()
