"""Finding the turns of a path from where it goes, so that a glance aside is none."""

from dataclasses import dataclass

import numpy as np

from intoer_nav.routes.marks import Turn

STEP_M = 0.1
REACH_M = 2.5  # a bend is the angle between the chords this far back and ahead
ARM_M = 8.0  # a turn is measured over this much path on each side, or up to the next
ROUNDING_M = 1.0  # of each arm belongs to the curve, and says nothing of its direction
FAINTEST_BEND_DEG = 18.0
LEAST_TURN_DEG, SLIGHT_UNDER_DEG, AROUND_OVER_DEG = 30.0, 55.0, 150.0
SIDESTEP_M = 1.1  # going round an obstacle by no more than this is not turning


@dataclass(frozen=True)
class Corner:
    frame: int
    turn_deg: float  # right is positive

    @property
    def turn(self) -> Turn:
        if abs(self.turn_deg) > AROUND_OVER_DEG:
            return Turn.AROUND
        if abs(self.turn_deg) < SLIGHT_UNDER_DEG:
            return Turn.SLIGHT_RIGHT if self.turn_deg > 0 else Turn.SLIGHT_LEFT
        return Turn.RIGHT if self.turn_deg > 0 else Turn.LEFT


def find_corners(xy: np.ndarray, frames: np.ndarray) -> list[Corner]:
    """`xy` is an unbroken path seen from above, with the source frame of each point."""
    points = xy @ (1, 1j)
    along_m = np.append(0, np.abs(np.diff(points)).cumsum())
    even_m = np.arange(0, along_m[-1], STEP_M)
    path = np.interp(even_m, along_m, points)
    corners = _bends(path)
    while corners:
        turns_deg, asides_m = _measured(path, np.array(corners))
        weight = np.minimum(np.abs(turns_deg) / LEAST_TURN_DEG, asides_m / SIDESTEP_M)
        if weight.min() >= 1:
            at = np.interp(even_m[corners], along_m, frames)
            return [
                Corner(round(frame), round(deg, 1)) for frame, deg in zip(at, turns_deg.tolist())
            ]
        del corners[weight.argmin()]
    return []


def _bends(path: np.ndarray) -> list[int]:
    reach, steps = round(REACH_M / STEP_M), np.arange(len(path))
    behind, ahead = (path[(steps + shift).clip(0, len(path) - 1)] for shift in (-reach, reach))
    bend_deg = _turn_deg(path - behind, ahead - path)
    free, bends = np.abs(bend_deg) > FAINTEST_BEND_DEG, []
    # Both chords are longest at the apex, which singles it out in a turn right round.
    sharpness = free * np.abs(bend_deg * (path - behind) * (ahead - path))
    for step in np.argsort(-sharpness)[: free.sum()].tolist():
        if free[step]:
            bends.append(step)
            near = slice(max(0, step - reach), step + reach + 1)
            # In a turn right round, rounding alone decides the side.
            around = abs(bend_deg[step]) > AROUND_OVER_DEG
            free[near] &= (bend_deg[near] * bend_deg[step] < 0) & ~around
    return sorted(bends)


def _measured(path: np.ndarray, corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each corner's angle, and how far it lies from the short cut between its neighbours."""
    arm, rounding = round(ARM_M / STEP_M), round(ROUNDING_M / STEP_M)
    back = np.minimum(arm, np.diff(corners, prepend=0))
    on = np.minimum(arm, np.diff(corners, append=len(path) - 1))
    behind, corner, ahead = path[corners - back], path[corners], path[corners + on]
    coming = path[corners - np.minimum(rounding, back // 3)] - behind
    going = ahead - path[corners + np.minimum(rounding, on // 3)]
    cut = ahead - behind + 1e-9
    nearest = behind + cut * ((corner - behind) / cut).real.clip(0, 1)
    return _turn_deg(coming, going), np.abs(corner - nearest)


def _turn_deg(coming: np.ndarray, going: np.ndarray) -> np.ndarray:
    return np.angle(coming * going.conj(), deg=True)
