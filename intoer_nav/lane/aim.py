"""Whether the camera, as it is worn, sees both the ground and head height."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from intoer_nav.frame import DepthImage, View
from intoer_nav.lane.ground import Ground, GroundTracker
from intoer_nav.lane.things import HEADROOM_M, RANGE_M

GROUND_FROM_M = 2.3  # an edge is found only while some ground shows before it
LOOKS = 5


@dataclass(frozen=True)
class Aim:
    height_m: float
    is_worn: bool  # at a height at which the lane works
    too_high_deg: float  # by how much, to see the ground; negative with room to spare
    too_low_deg: float  # to see head height


def measure_aim(views: Iterable[View]) -> Aim | None:
    """From the last of a few views that shows the ground."""
    tracker, aim = GroundTracker(), None
    for view in views:
        if depth := view.whole_depth:
            ground = tracker.update(depth, view.down, standing=True)
            aim = _aim(depth, ground) if ground.is_seen else aim
    return aim


def _aim(depth: DepthImage, ground: Ground) -> Aim:
    """Angles are below the horizon."""
    lens, height_m = depth.intrinsics, ground.height_m
    pitch = math.asin(ground.axes()[2, 2])
    top, bottom = (pitch + math.atan2(row - lens.cy, lens.fy) for row in (0, len(depth.depth_m)))
    feet, head = math.atan2(height_m, GROUND_FROM_M), math.atan2(height_m - HEADROOM_M, RANGE_M)
    return Aim(height_m, ground.is_underfoot, math.degrees(feet - bottom), math.degrees(top - head))
