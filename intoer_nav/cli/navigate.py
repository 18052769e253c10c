"""`intoer-nav navigate`."""

import signal
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated

from typer import Option

from intoer_nav.cli.options import FpsOption, FromOption, ModelsOption, ToOption
from intoer_nav.cli.terminal import show

if TYPE_CHECKING:
    from intoer_nav.device.settings import DeviceSettings

SomeMapsOption = Annotated[
    list[Path] | None,
    Option(
        "--map",
        metavar="ROUTE",
        readable=False,
        help="A route file. May be repeated. Default: every route in the routes folder.",
    ),
]
ConfigOption = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        readable=False,
        help="A YAML file of settings. Default: ~/.config/intoer-nav/config.yaml.",
    ),
]
RoutesOption = Annotated[
    Path | None,
    Option(
        metavar="DIR",
        readable=False,
        help="The routes folder. Default: maps, if there is one here,"
        " or else ~/.local/share/intoer-nav/routes.",
    ),
]
OutputOption = Annotated[
    str | None,
    Option(metavar="NAME", help="Speak only on the sound output with this in its name."),
]


def navigate(
    maps: SomeMapsOption = None,
    to: ToOption = None,
    source: FromOption = None,
    fps: FpsOption = None,
    config: ConfigOption = None,
    routes: RoutesOption = None,
    output: OutputOption = None,
    save_walks: Annotated[
        Path | None,
        Option(metavar="DIR", readable=False, help="Save each walk here, for replay."),
    ] = None,
    power_off: Annotated[
        bool,
        Option("--power-off", help="Let the menu power off the computer, not just this program."),
    ] = False,
    models: ModelsOption = None,
) -> None:
    """Say where you are and what comes next, until stopped.

    Keys: 5 or space says where you are, 4 repeats, and 6 opens the spoken menu.
    """
    stop = Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())

    from intoer_nav.device.messages import Plan
    from intoer_nav.device.service import run_service
    from intoer_nav.device.worker.feed import LiveCamera, Recording

    settings = settings_from(config, routes=routes, output=output, save_walks=save_walks)
    feed = Recording(source, fps) if source else LiveCamera(settings.camera)
    plan = Plan(settings, feed, tuple(maps or ()), models, to)
    run_service(plan, stop, _print, sys.stdin.fileno() if sys.stdin else None, power_off)


def settings_from(config: Path | None, **options: object) -> "DeviceSettings":
    """The file's settings, overruled by the options that were given."""
    from intoer_nav.device.settings import load_config

    return load_config(config).model_copy(update={k: v for k, v in options.items() if v})


def _print(text: str) -> None:
    with suppress(OSError):  # the speech goes on if the terminal has gone
        show(text)
