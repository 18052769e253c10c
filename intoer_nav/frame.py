"""The frame and camera types that everything shares.

Camera axes are x right, y down, z forward. A pose named `a_t_b` is a 4x4 matrix that takes
points from frame b to frame a.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera, in pixels."""

    fx: float
    fy: float
    cx: float
    cy: float

    @property
    def matrix(self) -> np.ndarray:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1.0]])

    def scaled(self, factor: float) -> "Intrinsics":
        cx, cy = ((centre + 0.5) * factor - 0.5 for centre in (self.cx, self.cy))
        return Intrinsics(self.fx * factor, self.fy * factor, cx, cy)


@dataclass(frozen=True, eq=False)
class DepthImage:
    depth_m: np.ndarray  # float32, 0 where unknown
    intrinsics: Intrinsics


@dataclass(frozen=True, eq=False)
class View:
    """What the camera saw at one instant."""

    image: np.ndarray  # BGR, uint8
    depth_m: np.ndarray | None = None  # float32, 0 where unknown; aligned, but may be coarser
    intrinsics: Intrinsics | None = None  # of `image`; always given with depth
    down: np.ndarray | None = None  # unit gravity in camera axes, where there is an IMU
    wide: DepthImage | None = None  # the depth camera's own, where it sees more than `image`

    @property
    def whole_depth(self) -> DepthImage | None:
        """Its axes are the picture's, to within a degree and a few centimetres."""
        if self.wide or self.depth_m is None or self.intrinsics is None:
            return self.wide
        down, across = map(
            self.intrinsics.scaled, np.divide(self.depth_m.shape, self.image.shape[:2])
        )
        lens = Intrinsics(across.fx, down.fy, across.cx, down.cy)
        return DepthImage(self.depth_m.astype(np.float32, copy=False), lens)


@dataclass(frozen=True, eq=False)
class Frame:
    """A timestamped view, decoded only if somebody looks at it."""

    index: int  # counts the source's frames from 0
    time_s: float
    load: Callable[[], View]

    @cached_property
    def view(self) -> View:
        """Raises UnreadableFrame. Read it before asking the source for its next frame."""
        return self.load()

    @property
    def is_decoded(self) -> bool:
        return "view" in vars(self)

    @staticmethod
    def of(index: int, time_s: float, view: View) -> "Frame":
        return Frame(index, time_s, lambda: view)
