"""Following the ground along the lane, as far as its first step or the foot of an obstacle."""

from typing import NamedTuple

import numpy as np

from intoer_nav.lane.surface import LEVEL_WITHIN_M, STRIP_M, Surface
from intoer_nav.lane.things import DEEPEST_KERB_M, SEARCHED_M, Thing, ThingKind

LEAST_DROP_M, LEAST_RISE_M = 0.07, 0.085
DROP_STRIPS, RISE_STRIPS = 7, 10  # across which a step shows: a riser fills several
BEYOND_STRIPS = 12
AROUND_KERB_STRIPS, AROUND_DROP_STRIPS = 6, 2  # that must show on each side of its edge
STEEPEST_RAMP = 0.1
GRAZING_DEG = 17.0  # seen more flatly, a glossy floor is a mirror and seems to sink
OFF_PLANE_M = 0.2  # further from the plane, the nearest strips are not the ground
TREAD_M, HIGHEST_RISER_M = 0.15, 0.27
WIDEST_PUDDLE_M, MIRRORED_BEYOND_M = 2.0, 0.4


class Stretch(NamedTuple):
    """Unbroken ground, and the step that ends it."""

    ahead_m: np.ndarray
    rise_m: np.ndarray
    step: Thing | None = None
    brink_m: float | None = None  # where it ends with no depth beyond, which proves nothing


def follow_ground(surface: Surface) -> Stretch:
    ahead_m, rise_m = surface.profile()
    met_m = ahead_m * (1 - rise_m / surface.height_m)
    real = ~_mirrored(ahead_m, rise_m, met_m)
    ahead_m, rise_m, met_m = ahead_m[real], rise_m[real], met_m[real]
    if len(rise_m) <= AROUND_DROP_STRIPS or abs(rise_m[1]) > OFF_PLANE_M:
        return Stretch(ahead_m[:0], rise_m[:0])
    level_m = rise_m - _slope(ahead_m, rise_m) * (ahead_m - ahead_m[0])
    drops = _change_m(ahead_m, -level_m, DROP_STRIPS) > LEAST_DROP_M
    drops &= ahead_m < surface.height_m / np.tan(np.radians(GRAZING_DEG))
    rises = _change_m(ahead_m, level_m, RISE_STRIPS) > LEAST_RISE_M
    for at in np.flatnonzero(drops | rises).tolist():
        step = _step_up(met_m[at:], level_m[at:]) if rises[at] else _step_down(ahead_m, level_m, at)
        if step or rises[at]:
            return Stretch(ahead_m[: at + 1], rise_m[: at + 1], step)
    return Stretch(ahead_m, rise_m, brink_m=float(ahead_m[-1]))


def _mirrored(ahead_m: np.ndarray, rise_m: np.ndarray, met_m: np.ndarray) -> np.ndarray:
    """A real pit ends at its far wall. What seems to lie under the ground beyond is mirrored."""
    level_m = np.where(np.abs(rise_m) < LEVEL_WITHIN_M, ahead_m, np.inf)
    resumes_m = np.minimum.accumulate(level_m[::-1])[::-1]
    return (met_m > resumes_m + MIRRORED_BEYOND_M) & (resumes_m < ahead_m + WIDEST_PUDDLE_M)


def _slope(ahead_m: np.ndarray, rise_m: np.ndarray) -> float:
    """The prevailing one, of a ramp or of a plane that was fitted across a kerb."""
    near = (np.abs(rise_m) < OFF_PLANE_M) & (ahead_m < SEARCHED_M + 1)
    ahead_m, rise_m = ahead_m[near], rise_m[near]
    slopes = np.sort((rise_m[4:] - rise_m[:-4]) / (ahead_m[4:] - ahead_m[:-4]))
    if len(slopes) < 2 * RISE_STRIPS or abs(slope := slopes[len(slopes) // 2]) > STEEPEST_RAMP:
        return 0.0
    return float(slope)


def _change_m(ahead_m: np.ndarray, rise_m: np.ndarray, strips: int) -> np.ndarray:
    """From each strip to a later one, less what a ramp could do in the holes between them."""
    later = np.minimum(np.arange(len(rise_m)) + strips, len(rise_m) - 1)
    unseen_m = np.maximum(ahead_m[later] - ahead_m - strips * STRIP_M, 0)
    return rise_m[later] - rise_m - STEEPEST_RAMP * unseen_m


def _step_down(ahead_m: np.ndarray, rise_m: np.ndarray, at: int) -> Thing | None:
    fall_m = rise_m[at : at + DROP_STRIPS + 1] - rise_m[at]
    edge = at + int(np.argmax(fall_m < max(fall_m[-1], -DEEPEST_KERB_M) / 2))
    beyond_m = np.sort(rise_m[edge : edge + BEYOND_STRIPS])
    lower_m = float(beyond_m[len(beyond_m) // 2])
    step = Thing(ThingKind.STEP_DOWN, float(ahead_m[edge - 1]), rise_m=lower_m - float(rise_m[at]))
    shown = min(edge, len(beyond_m)) >= (AROUND_DROP_STRIPS if step.is_deep else AROUND_KERB_STRIPS)
    # Ground that only comes back to its level was hidden by something low, such as a foot.
    before_m = np.median(rise_m[max(at - BEYOND_STRIPS, 0) : at + 1])
    sunk = max(step.rise_m, lower_m - before_m) < -LEAST_DROP_M
    # A slope falls as much before or after, and an edge does not.
    sides_m = rise_m[max(edge - DROP_STRIPS - 1, 0) : edge - 1], rise_m[edge + 1 :][:DROP_STRIPS]
    sudden = step.is_deep or all(
        side[0] - side[-1] < -step.rise_m / 2 for side in sides_m if len(side)
    )
    return step if shown and sunk and sudden else None


def _step_up(met_m: np.ndarray, rise_m: np.ndarray) -> Thing | None:
    """A low face with a tread behind it. A wall or a leg has none."""
    rise_m = rise_m - rise_m[0]
    face = int(np.argmax(rise_m > LEAST_RISE_M * 0.7))
    tread = face + np.flatnonzero(met_m[face:] > met_m[face] + TREAD_M)
    if len(tread) < BEYOND_STRIPS // 2 or not LEAST_RISE_M < rise_m[tread[0]] < HIGHEST_RISER_M:
        return None
    if rise_m[tread[: BEYOND_STRIPS // 2]].min() < LEAST_RISE_M:
        return None
    flight = tread[met_m[tread] < met_m[face] + 4 * TREAD_M]
    top_m = rise_m[flight].max(initial=rise_m[tread[0]])
    return Thing(ThingKind.STEP_UP, float(met_m[face]), rise_m=float(top_m))
