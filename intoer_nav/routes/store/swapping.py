"""Putting one route file in another's place in one step, and the files that this leaves beside."""

import glob
import itertools
import os
import shutil
from contextlib import suppress
from pathlib import Path

from intoer_nav.errors import RouteError

UNFINISHED, REPLACED = "unfinished", "replaced"
JOURNAL = "-journal"


def beside(path: Path, state: str) -> Path:
    """A free name that does not end in .route, so that the file is never loaded unasked."""
    names = (path.with_name(f"{path.name}.{state}-{number}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def leftovers(path: Path, state: str) -> list[Path]:
    path = real(path)
    found = path.parent.glob(f"{glob.escape(path.name)}.{state}-*")
    return sorted(other for other in found if not other.name.endswith(JOURNAL))


def real(path: Path) -> Path:
    return path.resolve() if path.is_symlink() else path


def swap_in(new: Path, path: Path, *, keep_old: bool) -> Path | None:
    """Needs the writer's lock on `path`. Returns where the old file is kept."""
    kept = beside(path, REPLACED) if keep_old else None
    try:
        if kept:
            _second_name(path, kept)
        # One that could not be rolled back must never be taken for the new file's.
        if (journal := Path(f"{path}{JOURNAL}")).exists():
            if kept:
                _second_name(journal, Path(f"{kept}{JOURNAL}"))
            journal.unlink()
        _sync_folder(path)
        new.replace(path)
    except OSError as error:
        if kept:
            kept.unlink(missing_ok=True)
        raise RouteError(f"Cannot replace {path}: {error.strerror}.") from error
    _sync_folder(path)
    return kept


def _second_name(path: Path, name: Path) -> None:
    try:
        os.link(path, name)
    except OSError:  # a memory stick has no links
        name.touch(0o600)
        shutil.copyfile(path, name)
        _sync(name)


def _sync_folder(path: Path) -> None:
    with suppress(OSError):  # not every file system can
        _sync(path.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
