"""Taking paths and sources in whichever form a caller has them."""

import math
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from intoer_nav.errors import SourceError
from intoer_nav.frame import Frame
from intoer_nav.sources.camera import open_camera
from intoer_nav.sources.opening import open_source
from intoer_nav.sources.source import Source

AnyPath = str | PathLike[str]
AnySource = AnyPath | Iterable[Frame] | None  # None is the camera


class _GivenFrames(Source):
    description = "the caller's frames"
    live = True  # for all we know, they cannot be had again

    def __init__(self, frames: Iterable[Frame]) -> None:
        self._frames = frames

    def __iter__(self) -> Iterator[Frame]:
        latest_s = -math.inf
        for frame in self._frames:
            if not frame.time_s >= latest_s:
                raise SourceError(f"The time of frame {frame.index} is before the last frame's.")
            latest_s = frame.time_s
            yield frame


def source_of(source: AnySource, fps: float | None, *, full_size: bool = False) -> Source:
    if source is None:
        return open_camera()
    if isinstance(source, str | PathLike):
        return open_source(Path(source), fps, full_size)
    return _GivenFrames(source)


def optional_path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)
