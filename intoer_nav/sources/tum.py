"""A folder in the TUM RGB-D layout, with a camera.yaml beside its two lists."""

import logging
import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.frame import Frame, Intrinsics, View
from intoer_nav.sources.folder import MAX_FRAMES
from intoer_nav.sources.images import ImageFile
from intoer_nav.sources.source import Source
from intoer_nav.typed.yaml_file import read_yaml

log = logging.getLogger(__name__)

MAX_DEPTH_LAG_S = 0.035  # a frame at 30 a second; beyond it a walker's depth no longer lines up
MAX_LIST_BYTES = 100 * MAX_FRAMES
CAMERA_RANGES = dict.fromkeys(("fx", "fy", "cx", "cy"), (5.0, 1e5)) | {"depth_units_m": (1e-6, 0.1)}


class TumFolder(Source):
    def __init__(self, folder: Path, enough_pixels: int) -> None:
        self._folder, self._enough_pixels = folder, enough_pixels
        self.description = str(folder)
        self._lens, self._depth_units_m = _read_camera(folder / "camera.yaml")
        times_s, self._colour = _read_list(folder / "rgb.txt")
        self._depth = _paired(times_s, *_read_list(folder / "depth.txt"))
        self._times_s = (times_s - times_s[0]).tolist()
        self.frame_count, self.duration_s = len(times_s), self._times_s[-1]
        self._check_pairs()

    def __iter__(self) -> Iterator[Frame]:
        for index, time_s in enumerate(self._times_s):
            yield Frame(index, time_s, partial(self._view, index))

    def _check_pairs(self) -> None:
        """One odd frame is skipped like any bad one; where all are odd, the source is refused."""
        paired = [index for index, name in enumerate(self._depth) if name]
        if not paired:
            raise SourceError(f"No time in {self._folder / 'depth.txt'} matches one in rgb.txt.")
        faults = []
        for index in (paired[0], paired[len(paired) // 2], paired[-1]):
            try:
                self._view(index)
                break
            except UnreadableFrame as fault:
                faults.append(fault)
        else:
            raise SourceError(str(faults[0]))
        if (unpaired := len(self._depth) - len(paired)) > len(paired):
            log.warning("%d frames of %s have no depth near their time.", unpaired, self._folder)

    def _view(self, index: int) -> View:
        colour = ImageFile.read(self._folder / self._colour[index])
        width, height = colour.size
        if not (0.3 < self._lens.cx / width < 0.7 and 0.3 < self._lens.cy / height < 0.7):
            raise UnreadableFrame(
                f"{colour.path} is {width} by {height} pixels, which does not match camera.yaml:"
                " cx and cy should be near its centre."
            )
        image, name = colour.colour(self._enough_pixels), self._depth[index]
        depth_m = self._depth_m(self._folder / name, colour.size) if name else None
        return View(image, depth_m, self._lens.scaled(image.shape[1] / width))

    def _depth_m(self, path: Path, size: tuple[int, int]) -> np.ndarray:
        depth = ImageFile.read(path)
        if depth.size != size:
            sizes = "it is {} by {} pixels, and the colour {} by {}".format(*depth.size, *size)
            raise UnreadableFrame(f"The depth {path} does not match its colour: {sizes}.")
        counts = depth.decoded(cv2.IMREAD_UNCHANGED)
        if counts.dtype != np.uint16 or counts.ndim != 2:
            raise UnreadableFrame(f"The depth {path} should be a 16-bit grey image.")
        return counts * np.float32(self._depth_units_m)


def _read_camera(path: Path) -> tuple[Intrinsics, float]:
    wanted = ", ".join(CAMERA_RANGES)
    typed = read_yaml(path) if path.exists() else None
    if not isinstance(typed, dict):
        raise SourceError(f"{path.parent} needs a camera.yaml with a line each for {wanted}.")
    typed = {key.casefold(): value for key, value in typed.items()}
    numbers = []
    for key, (least, most) in CAMERA_RANGES.items():
        if typed.get(key) is None:
            raise SourceError(f"{path} gives no {key}. It needs {wanted}.")
        number = _number(typed[key])
        if not least <= number <= most:
            raise SourceError(
                f'{path}: {key} is "{typed[key]!s:.40}", but should be a number'
                f" from {least:g} to {most:g}, with a point for decimals."
            )
        numbers.append(number)
    return Intrinsics(*numbers[:4]), numbers[4]


def _read_list(path: Path) -> tuple[np.ndarray, list[str]]:
    """The times and file names of a list, in order of time."""
    if path.stat().st_size > MAX_LIST_BYTES:
        raise SourceError(f"{path} is over the limit of {MAX_LIST_BYTES // 10**6} MB.")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise SourceError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    entries = set()
    for number, line in enumerate(lines, 1):
        if parts := f" {line}".expandtabs(1).partition(" #")[0].strip().split(maxsplit=1):
            if len(parts) < 2 or not math.isfinite(_number(parts[0])):
                raise SourceError(f"{path}, line {number}: expected seconds, a space and a file.")
            entries.add((float(parts[0]), parts[1].replace("\\", "/")))
    if not entries:
        raise SourceError(f"{path} lists no images.")
    times_s, names = zip(*sorted(entries))
    return np.array(times_s), list(names)


def _number(typed: object) -> float:
    with suppress(ValueError):
        return float(str(typed))
    return math.nan


def _paired(colour_s: np.ndarray, depth_s: np.ndarray, names: list[str]) -> list[str | None]:
    """For each colour frame, the depth nearest in time, if it is near enough."""
    nearest = np.searchsorted((depth_s[1:] + depth_s[:-1]) / 2, colour_s)
    near_enough = np.abs(depth_s[nearest] - colour_s) <= MAX_DEPTH_LAG_S
    return [names[index] if near else None for index, near in zip(nearest, near_enough)]
