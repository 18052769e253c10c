"""The folder of routes, and the room left for writing."""

import itertools
import shutil
from pathlib import Path

RESERVE_BYTES = 50_000_000  # about ten minutes of route


def route_files(folder: Path) -> list[Path]:
    found = folder.glob("[!.]*") if folder.is_dir() else ()
    return sorted(path for path in found if path.suffix.lower() == ".route")


def next_route_file(folder: Path) -> tuple[int, Path]:
    """The first number that no file has taken."""
    numbered = ((number, folder / f"route-{number}.route") for number in itertools.count(1))
    return next((number, path) for number, path in numbered if not path.exists())


def has_room(folder: Path) -> bool:
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    return shutil.disk_usage(existing).free >= RESERVE_BYTES
