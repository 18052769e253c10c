"""The command line: argument handling only. Each command loads its libraries when it runs."""

import os

# Before numpy loads: idle thread pools spin, and drain the battery.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import importlib
import logging
import sys
from typing import Annotated

import typer

from intoer_nav.cli.terminal import PlainLines, show
from intoer_nav.errors import UserError

COMMANDS = (
    "demo",
    "record",
    "replay",
    "navigate",
    "info",
    "places",
    "routes",
    "doctor",
    "evaluate",
    "adapt",
)


def main() -> None:
    logging.basicConfig(handlers=[PlainLines()], format="%(message)s")
    try:
        _application()(prog_name="intoer-nav")
    except UserError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")


def _application() -> typer.Typer:
    # No boxes and no colour: a screen reader spells them out.
    application = typer.Typer(
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        add_completion=False,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    application.callback()(_common_options)
    named = [name for name in COMMANDS if [name] == sys.argv[1:2]]
    for name in named or COMMANDS:
        command = getattr(importlib.import_module(f"{__name__}.{name}"), name)
        if isinstance(command, typer.Typer):
            application.add_typer(command, name=name)
        else:
            application.command()(command)
    return application


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show(f"intoer-nav {version('intoer-nav')}")
        raise typer.Exit


def _common_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Record a walking route once, then hear where you are on it and what comes next."""


def _fail(message: str) -> None:
    show(message, sys.stderr)
    sys.exit(1)
