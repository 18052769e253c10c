"""Telling from a path what kind of source it is."""

import importlib
import logging
from pathlib import Path
from types import ModuleType

from intoer_nav.errors import SourceError
from intoer_nav.sources.folder import ImageFolder
from intoer_nav.sources.images import ENOUGH_PIXELS, SUFFIXES
from intoer_nav.sources.source import Source
from intoer_nav.sources.video import Video

log = logging.getLogger(__name__)

FPS_RANGE = (0.01, 1000)
# Twice what a route file keeps, so that only a large photo is reduced.
FULL_SIZE_PIXELS = 2 * 640 * 480


def open_source(path: Path, fps: float | None = None, full_size: bool = False) -> Source:
    """`fps` times a folder of images. Without `full_size`, JPEGs shrink to what tracking needs."""
    if fps is not None and not FPS_RANGE[0] <= fps <= FPS_RANGE[1]:
        raise SourceError("Frames a second must be between {} and {}.".format(*FPS_RANGE))
    enough_pixels = FULL_SIZE_PIXELS if full_size else ENOUGH_PIXELS
    try:
        if path.is_dir() and not any((path / name).exists() for name in ("rgb.txt", "depth.txt")):
            return ImageFolder(path, fps or 1.0, enough_pixels)
        source = _timed_source(path, enough_pixels)
    except OSError as error:
        raise SourceError(f"Cannot read {error.filename or path}: {error.strerror}.") from error
    if fps is not None:
        log.warning("%s has its own timing, so the frames a second given are not used.", path)
    return source


def realsense_module() -> ModuleType:
    """`sources.realsense`, which needs a library that not every machine has."""
    try:
        return importlib.import_module("intoer_nav.sources.realsense")
    except ImportError as error:
        raise SourceError(
            f"RealSense cameras and recordings need pyrealsense2 and libusb: {error}."
        ) from error


def _timed_source(path: Path, enough_pixels: int) -> Source:
    if path.is_dir():
        from intoer_nav.sources.tum import TumFolder  # loads YAML

        return TumFolder(path, enough_pixels)
    if not path.is_file():
        raise SourceError(f"There is no file or folder at {path}.")
    with path.open("rb") as file:
        if not file.read(1):
            raise SourceError(f"{path} is empty.")
    if path.suffix.lower() in SUFFIXES:
        raise SourceError(f"{path} is a single picture. Give the folder that holds the whole walk.")
    if path.suffix.lower() in (".db3", ".bag"):
        realsense_module()
        from intoer_nav.sources.realsense_recording import RealSenseRecording

        return RealSenseRecording(path)
    return Video(path)
