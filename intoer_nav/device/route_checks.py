"""What `doctor` says of the route files."""

import stat
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from intoer_nav.device.findings import Finding, Severity
from intoer_nav.device.storage import route_files
from intoer_nav.device.worker.library import open_each
from intoer_nav.errors import RouteBusy, RouteError
from intoer_nav.network.copies import Kinship, sort_out
from intoer_nav.routes.store.checksums import PARTS
from intoer_nav.routes.store.reader import RouteReader
from intoer_nav.routes.summary import kept_beside
from intoer_nav.vision.features import Models

found = partial(Finding, "Routes")


def examine_routes(maps: Sequence[Path], folder: Path, models: Models) -> Iterator[Finding]:
    opened, failed = open_each(maps or route_files(folder), models)
    loaded, copies = sort_out(opened)
    for source in loaded:
        with source.reader as reader:
            yield from _file(reader)
    yield from map(_failure, failed.values())
    for copy in copies:
        if copy.kinship in (Kinship.SAME, Kinship.OLDER):
            yield found(Severity.NOTE, str(copy), "Keep backups in another folder.")
        else:
            fix = "Compare them with places list, make one complete, and move the other away."
            yield found(Severity.PROBLEM, str(copy), fix)
    for path in [*(source.reader.path for source in opened), *failed]:
        if path.is_file() and path.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
            detail = f"Others may see the pictures in {path}."
            yield found(Severity.NOTE, detail, "chmod it to 600.")
        for line in kept_beside(path):
            yield found(Severity.NOTE, line, "Remove it once you no longer need it.")
    if loaded:
        yield found(Severity.OK, f"Loaded: {', '.join(source.route.name for source in loaded)}.")
    elif not failed:
        yield found(Severity.NOTE, f"There is none in {folder}.", "Record one, or copy one there.")


def _file(reader: RouteReader) -> Iterator[Finding]:
    try:
        reader.verify(*PARTS)  # also what a walk reads only when it needs it
        if reader.version == 1:
            detail = f"{reader.path} is of an older format, in which damage can go unnoticed."
            yield found(Severity.NOTE, detail, "Run intoer-nav routes upgrade on it.")
    except RouteError as error:
        yield _failure(error)


def _failure(error: RouteError) -> Finding:
    if isinstance(error, RouteBusy):
        return found(Severity.NOTE, str(error), "Check again when that has finished.")
    return found(Severity.PROBLEM, str(error), "Copy it again, record it again, or remove it.")
