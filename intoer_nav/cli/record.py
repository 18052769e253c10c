"""`intoer-nav record`."""

import signal
from collections.abc import Iterable
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated

import typer

from intoer_nav.cli.options import FpsOption, FromOption, ModelsOption, RouteArgument
from intoer_nav.cli.preset_option import PresetOption
from intoer_nav.cli.proposals import show_proposals
from intoer_nav.cli.terminal import progress, show

if TYPE_CHECKING:
    from intoer_nav.frame import Frame
    from intoer_nav.sources.source import Source

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
INTERRUPTED = 130


def record(
    route: RouteArgument,
    source: FromOption = None,
    places: Annotated[
        Path | None,
        typer.Option(metavar="FILE", readable=False, help="A YAML list of places along the walk."),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="What the route is called. Default: the file's name."),
    ] = None,
    fps: FpsOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a route and its marks.")] = False,
    models: ModelsOption = None,
    preset: PresetOption = None,
) -> None:
    """Record a route from the camera or from a saved walk."""
    from intoer_nav.api import recording
    from intoer_nav.routes.summary import overview, where
    from intoer_nav.typed.values import checked, parse_text

    recorded = recording.record(
        route,
        source,
        places=places,
        name=checked(parse_text, name, "name"),
        fps=fps,
        force=force,
        models=models,
        preset=preset,
        stop=_stop_on_signal(),
        watch=_watch,
    )
    show(f"Recorded {recorded.route.name} in {recorded.path}.")
    for line in overview(recorded.route, recorded.path):
        show(line)
    if recorded.meets:
        show(f"It meets these routes in its folder: {', '.join(recorded.meets)}.")
    for weak in recorded.weak_stretches:
        stretch = where(recorded.route, weak.first_frame, weak.last_frame)
        show(f"Weak stretch at {stretch}. {weak}.")
    show_proposals(recorded.path)
    if not recorded.route.finished:
        raise typer.Exit(INTERRUPTED)


def _watch(source: "Source") -> Iterable["Frame"]:
    if source.live:
        show(f"Recording from {source.description}. Press Control-C at the end of the route.")
    return progress(source, source.frame_count)


def _stop_on_signal() -> Event:
    stop = Event()

    def handle(*_: object) -> None:
        stop.set()
        for number in STOP_SIGNALS:  # a second one ends a camera that hangs
            signal.signal(number, signal.SIG_DFL)

    for number in STOP_SIGNALS:
        signal.signal(number, handle)
    return stop
