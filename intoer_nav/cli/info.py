"""`intoer-nav info`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from intoer_nav.cli.options import ModelsOption, RouteArgument
from intoer_nav.cli.outputs import check_output, write_private
from intoer_nav.cli.terminal import show

if TYPE_CHECKING:
    from intoer_nav.routes.store.reader import RouteReader


def info(
    route: RouteArgument,
    as_json: Annotated[bool, Option("--json", help="Print everything as JSON.")] = False,
    html: Annotated[
        Path | None,
        Option(metavar="FILE", readable=False, help="Write a page with the path and its pictures."),
    ] = None,
    models: ModelsOption = None,
) -> None:
    """Describe a route: its length, places, turns and hazards."""
    from intoer_nav.routes.export import exported
    from intoer_nav.routes.store.reader import RouteReader

    check_output(html, [route, models])
    with RouteReader(route) as reader:
        if html:
            _write_page(reader, html, models)
        if as_json:
            print(json.dumps(exported(reader)))
        elif html:
            show(f"Wrote {html}. It holds pictures from the route, so only you can read it.")
        else:
            _describe(reader)


def _describe(reader: "RouteReader") -> None:
    from intoer_nav.routes.summary import line_of, overview

    route = reader.route()
    show(f"Route: {route.name}")
    for line in overview(route, reader.path):
        show(line)
    for name, searched in reader.appearances().values():
        show(f"{'Also recognised from' if searched else 'Adapted with'} the walk {name}.")
    for mark in route.marks:
        show(line_of(route, mark))


def _write_page(reader: "RouteReader", path: Path, models: Path | None) -> None:
    from intoer_nav.joining.review import review
    from intoer_nav.pages.route_page import route_page
    from intoer_nav.vision.loading import load_models

    write_private(path, route_page(reader, review(reader.path, load_models(models)).weak_stretches))
