"""Output files: making sure that writing one destroys nothing, and naming one that fails."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from intoer_nav.errors import UserError

DATABASE_START = b"SQLite format 3\0"
OUTPUT_SUFFIXES = (".jsonl", ".json", ".wav", ".html")


def check_output(path: Path | None, inputs: Iterable[Path | None]) -> None:
    """An earlier output may be replaced. A route, or any of the input files or folders, may not."""
    if path is None:
        return
    if path.is_dir():
        raise UserError(f"Cannot write {path}: it is a folder.")
    if not path.parent.is_dir():
        raise UserError(f"Cannot write {path}: there is no folder {path.parent}.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UserError(f"Cannot write {path}: permission denied.")
    if not path.is_file():
        return
    with path.open("rb") as file:
        if file.read(len(DATABASE_START)) == DATABASE_START or path.suffix == ".route":
            raise UserError(f"{path} is a route or a recording. Give the output another name.")
    if any(given and given.exists() and _belongs_to(path, given) for given in inputs):
        raise UserError(f"{path} is an input of this command. Give the output another name.")


@contextmanager
def writing(path: Path | None) -> Iterator[None]:
    """Names the output when a write inside fails, as the system's own error does not.

    Open and close the file inside: a full disk may show only at the close.
    """
    try:
        yield
    except OSError as error:
        # A closed pipe is the reader's choice, and other files' errors name themselves.
        if path is None or error.filename or isinstance(error, BrokenPipeError):
            raise
        raise UserError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_private(path: Path, text: str) -> None:
    """For a page with pictures of homes and passers-by: only its owner can read it."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
    with writing(path), os.fdopen(os.open(path, flags, 0o600), "wb") as file:
        if path.is_file():
            path.chmod(0o600)
        file.write(text.encode(errors="replace"))


def _belongs_to(path: Path, given: Path) -> bool:
    folders = (*path.resolve().parents, *path.absolute().parents)
    inside = path.suffix not in OUTPUT_SUFFIXES and any(map(given.samefile, folders))
    return inside or path.samefile(given)
