"""What one depth image shows in the lane, before any of it is believed."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from intoer_nav.frame import DepthImage
from intoer_nav.lane.clutter import Clutter, nearest_in_lane
from intoer_nav.lane.ground import Ground
from intoer_nav.lane.steps import Stretch, follow_ground
from intoer_nav.lane.surface import (
    BESIDE,
    LANE,
    LEVEL_WITHIN_M,
    PATCH_M,
    Surface,
    columns_at,
    level_share,
)
from intoer_nav.lane.things import SEARCHED_M, STEPS, Side, Thing, ThingKind

UNSEEN_GROUND_DOUBT_M = 0.3
KNEE_M = 0.45
ONE_THING_M = 0.5
APART_SHARE = 0.4
UNDER_SHARE, BESIDE_SHARE = 0.5, 0.7  # of the ground under a thing, or beside it, that must show


class Findings(NamedTuple):
    things: list[Thing]  # the nearest of each kind
    ground_from_m: float  # where the ground comes into view
    brink_m: float | None


def find_things(depth: DepthImage, ground: Ground, heading_rad: float) -> Findings:
    axes = ground.axes(heading_rad)
    surface = Surface(depth, axes, ground.height_m)
    way = follow_ground(surface) if ground.is_seen else Stretch(np.empty(0), np.empty(0))
    if not ground.is_underfoot:  # the edge of a table is no step
        way = way._replace(step=None)
    doubt_m = 0.0 if ground.is_seen else UNSEEN_GROUND_DOUBT_M
    clutter = Clutter(depth, axes, ground.height_m, way, doubt_m)
    found = [(way.step, 0.0)] if way.step else []
    obstacle = nearest_in_lane(clutter.everything)
    overhead = _overhead(clutter, surface) if obstacle and ground.is_underfoot else None
    if overhead:
        found.append((Thing(ThingKind.OVERHEAD, overhead[0]), overhead[1]))
        obstacle = nearest_in_lane(clutter.everything - sum(clutter.hanging()))
    if obstacle and not (overhead and abs(obstacle[0] - overhead[0]) < ONE_THING_M):
        found.append((Thing(ThingKind.OBSTACLE, obstacle[0]), obstacle[1]))
    things = [
        replace(thing, free_side=_free_side(thing, right_m, clutter, surface))
        for thing, right_m in found
        if thing.distance_m <= SEARCHED_M
    ]
    return Findings(things, surface.nearest_m, way.brink_m)


def _overhead(clutter: Clutter, surface: Surface) -> tuple[float, float] | None:
    trunk, head = clutter.hanging()
    if (nearest := nearest_in_lane(trunk + head)) is None:
        return None
    ahead_m, height_m = nearest[0], surface.height_m
    if ahead_m < surface.nearest_m * (1 - KNEE_M / height_m):  # its foot would be out of view
        return None
    # Dark trousers may give no depth. So below a trunk, the ground behind it must show.
    at_trunk = nearest_in_lane(trunk)
    if at_trunk and at_trunk[0] < ahead_m + ONE_THING_M:
        behind = surface.patch(columns_at(at_trunk[1]), ahead_m)
        return nearest if level_share(behind) >= UNDER_SHARE else None
    return nearest


def _free_side(thing: Thing, right_m: float, clutter: Clutter, surface: Surface) -> Side | None:
    """Of two, the one away from the thing's middle."""
    for side in (Side.LEFT, Side.RIGHT) if right_m > 0 else (Side.RIGHT, Side.LEFT):
        beside = surface.patch(BESIDE[side], thing.distance_m)
        if level_share(beside) < BESIDE_SHARE:
            continue
        if thing.kind in STEPS:  # beyond a kerb the ground is nearly level too
            apart_m = surface.patch(LANE, thing.distance_m)[:, : beside.shape[1]] - beside
            if not np.mean(apart_m * np.sign(thing.rise_m) > LEVEL_WITHIN_M) > APART_SHARE:
                continue
        if clutter.is_empty(side, thing.distance_m + PATCH_M):
            return side
    return None
