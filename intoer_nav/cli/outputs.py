"""Making sure, before any work is done, that writing an output destroys nothing."""

import os
from collections.abc import Iterable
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


def write_private(path: Path, text: str) -> None:
    """For a page with pictures of homes and passers-by: only its owner can read it."""
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        if path.is_file():
            path.chmod(0o600)
        file.write(text.encode(errors="replace"))


def _belongs_to(path: Path, given: Path) -> bool:
    folders = (*path.resolve().parents, *path.absolute().parents)
    inside = path.suffix not in OUTPUT_SUFFIXES and any(map(given.samefile, folders))
    return inside or path.samefile(given)
