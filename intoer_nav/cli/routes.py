"""`intoer-nav routes` and its subcommands."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Typer

from intoer_nav.cli.terminal import show
from intoer_nav.errors import RouteError

routes = Typer(rich_markup_mode=None, no_args_is_help=True, help="Look after route files.")


@routes.command()
def upgrade(
    paths: Annotated[
        list[Path], Argument(metavar="ROUTE...", readable=False, help="The route files.")
    ],
) -> None:
    """Bring routes to the newest format, which has checksums."""
    failed = False
    for path in paths:
        try:
            show(f"Upgraded {path}." if _upgraded(path) else f"{path} is up to date.")
        except RouteError as error:
            show(str(error), sys.stderr)
            failed = True
    raise Exit(int(failed))


def _upgraded(path: Path) -> bool:
    from intoer_nav.routes.store.schema import FORMAT_VERSION
    from intoer_nav.routes.store.writer import RouteWriter

    with RouteWriter(path) as writer:
        writer.route()
        if writer.version == FORMAT_VERSION:
            return False
        with writer.transaction():  # any edit migrates, even an empty one
            return True
