"""The ground under the walker, kept from look to look."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from intoer_nav.frame import DepthImage
from intoer_nav.lane.mount import Mount, is_worn
from intoer_nav.lane.plane_search import PlaneSearch
from intoer_nav.odometry.planes import normals_and_distances_m
from intoer_nav.vision.features import unit_length

FOLLOWS_BY, FOLLOWS_UNMEASURED_BY = 0.1, 0.4  # a look


@dataclass(frozen=True, eq=False)
class Ground:
    plane: np.ndarray  # as in odometry.planes
    is_seen: bool  # in this look, and not only remembered
    is_underfoot: bool  # it lies at the wearing height, so it is no table top

    @cached_property
    def height_m(self) -> float:
        return float(normals_and_distances_m(self.plane)[1])

    def axes(self, heading_rad: float = 0.0) -> np.ndarray:
        """Rows right, ahead and down, in camera axes, for a way so far right of the camera's."""
        x, y, z = (self.plane * self.height_m).tolist()
        level = math.hypot(x, y) + 1e-9
        right = np.array([y, -x, 0.0]) / level
        ahead = np.array([-x * z, -y * z, 1 - z * z]) / level
        cos, sin = math.cos(heading_rad), math.sin(heading_rad)
        return np.array([cos * right - sin * ahead, sin * right + cos * ahead, (x, y, z)], "f")


class GroundTracker:
    """It keeps its own sense of down, which turns with the camera and only slowly follows the
    ground. So a wearer may lean, while stairs or a slanting cut through a bed are never level.
    """

    def __init__(self) -> None:
        self._mount, self._rng = Mount(), np.random.default_rng(0)
        self._down, self._height_m = self._mount.aim, self._mount.height_m

    def update(
        self,
        depth: DepthImage,
        gravity: np.ndarray | None,
        rotation: np.ndarray | None = None,
        *,
        standing: bool,
    ) -> Ground:
        """`rotation` is the camera's since the last look, where it was measured."""
        mount = self._mount
        down = self._down if rotation is None else rotation @ self._down
        search = PlaneSearch(depth, down / self._height_m, self._rng)
        aim = mount.aim if gravity is None else gravity
        plane = search.near(mount.height_m, down, aim) if mount.is_known else None
        if plane is not None:
            mount.confirm(plane, standing=standing)
        elif mount.is_open_to_change(standing=standing):
            lowest = search.lowest(gravity)
            if mount.adopts(lowest) or not mount.is_known:
                plane, down = lowest, down if lowest is None else unit_length(lowest)
        seen = aim if plane is None else unit_length(plane)
        pull = FOLLOWS_BY if rotation is not None else FOLLOWS_UNMEASURED_BY
        self._down = unit_length(down + pull * (seen - down) + FOLLOWS_BY * (aim - down) / 2)
        if plane is None:
            return Ground(self._down / mount.height_m, False, mount.is_known)
        ground = Ground(plane, True, mount.is_known and is_worn(plane))
        self._height_m = ground.height_m
        return ground
