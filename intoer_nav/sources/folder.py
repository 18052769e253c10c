"""A folder of images, in the order that a person would number them."""

import os
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path

from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.frame import Frame, View
from intoer_nav.sources.images import SUFFIXES, ImageFile
from intoer_nav.sources.source import Source

MAX_FRAMES = 1_000_000


class ImageFolder(Source):
    def __init__(self, folder: Path, fps: float, enough_pixels: int | None) -> None:
        self._folder, self._fps, self._enough_pixels = folder, fps, enough_pixels
        self._names = _in_order(_image_names(folder))
        self.description = str(folder)
        self.frame_count = len(self._names)
        self.duration_s = (self.frame_count - 1) / fps
        self._check_one_is_readable()

    def __iter__(self) -> Iterator[Frame]:
        for index, name in enumerate(self._names):
            yield Frame(index, index / self._fps, partial(self._view, name))

    def _check_one_is_readable(self) -> None:
        for name in self._names:
            try:
                self._view(name)
                return
            except UnreadableFrame as error:
                fault = error
        raise SourceError(f"{self._folder} holds no frame that can be read. {fault}")

    def _view(self, name: str) -> View:
        return View(ImageFile.read(self._folder / name).colour(self._enough_pixels))


def _image_names(folder: Path) -> list[str]:
    names: list[str] = []
    hint = ""
    with os.scandir(folder) as entries:
        for entry in entries:
            suffix = entry.name[entry.name.rfind(".") :].lower()
            if entry.name.startswith("."):
                continue
            # A dead link keeps its number, like any other frame that cannot be read.
            if suffix in SUFFIXES and (entry.is_symlink() or not entry.is_dir()):
                names.append(entry.name)
            elif suffix in (".heic", ".heif"):
                hint = " Export its HEIC photos as JPEG."
            elif suffix in (".bag", ".db3", ".mp4", ".mov", ".mkv", ".webm", ".avi"):
                hint = f" For a recording, give the file itself, such as {entry.path}."
            elif not hint and not entry.is_symlink() and entry.is_dir():
                hint = f" Folders inside it, such as {entry.name}, are not searched."
            if len(names) > MAX_FRAMES:
                raise SourceError(f"{folder} holds more than the limit of {MAX_FRAMES:,} images.")
    if not names:
        raise SourceError(f"{folder} holds no images.{hint}")
    return names


def _in_order(names: list[str]) -> list[str]:
    if all(re.fullmatch(r"\d+\.\d+\.\w+", name) for name in names):  # timestamps: 7.25 before 7.5
        return sorted(names, key=lambda name: (Decimal(name.rpartition(".")[0]), name))
    return sorted(names, key=_natural)


def _natural(name: str) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", name.rpartition(".")[0].casefold())
    return [int(part) if number % 2 else part for number, part in enumerate(parts)], name
