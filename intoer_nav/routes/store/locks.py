"""The writer's lock, and telling whether a path still names the file that was opened."""

import fcntl
import os
import time
from pathlib import Path

from intoer_nav.errors import RouteBusy, RouteError

PATIENCE_S = 1.0  # enough for another program's edit, or for a reader that stores what it derived
RETRY_S = 0.01

FileId = tuple[int, int]


def file_id(file: Path | int) -> FileId | None:
    try:
        status = os.fstat(file) if isinstance(file, int) else file.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def busy(path: Path) -> RouteBusy:
    return RouteBusy(f"{path} is being changed by another program.")


def locked(path: Path, patience_s: float = PATIENCE_S) -> int:
    """A descriptor of the file that `path` names, which keeps other writers out until closed."""
    give_up_s = time.monotonic() + patience_s
    while (descriptor := _try_lock(path, fcntl.LOCK_EX)) is None:
        if time.monotonic() >= give_up_s:
            raise busy(path)
        time.sleep(RETRY_S)
    return descriptor


def only_guard(descriptor: int) -> None:
    """The holder of this lock will not write, but still keeps writers out."""
    fcntl.flock(descriptor, fcntl.LOCK_SH)


def has_writer(path: Path) -> bool:
    try:
        if (descriptor := _try_lock(path, fcntl.LOCK_SH)) is None:
            return True
    except RouteError:
        return False
    os.close(descriptor)
    return False


def _try_lock(path: Path, kind: int) -> int | None:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError as error:
        raise RouteError(f"{path} cannot be opened: {error.strerror}.") from error
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
        if file_id(descriptor) == file_id(path):
            return descriptor
    except BlockingIOError:
        pass
    os.close(descriptor)
    return None
