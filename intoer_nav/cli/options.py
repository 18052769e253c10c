"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

SOURCES = "a folder of images, a video, a TUM RGB-D folder, or a RealSense .db3 or .bag"

# Whoever opens a path explains what is wrong with it, hence `readable=False` throughout.
RouteArgument = Annotated[Path, Argument(metavar="ROUTE", readable=False, help="A route file.")]
SourceArgument = Annotated[
    Path, Argument(metavar="SOURCE", readable=False, help=f"The walk: {SOURCES}.")
]
FromOption = Annotated[
    Path | None,
    Option("--from", metavar="SOURCE", readable=False, help=f"In place of the camera: {SOURCES}."),
]
MapsOption = Annotated[
    list[Path] | None,
    Option("--map", metavar="ROUTE", readable=False, help="A route file. May be repeated."),
]
FpsOption = Annotated[
    float | None,
    Option("--fps", metavar="NUMBER", help="Frames a second of a folder of images. Default: 1."),
]
ModelsOption = Annotated[
    Path | None,
    Option("--models", metavar="DIR", readable=False, help="Weights in place of the bundled ones."),
]
ToOption = Annotated[
    str | None,
    Option("--to", metavar="PLACE", help="A named place to be guided to, over any of the routes."),
]
