"""Which way the walker is going, which a glance does not change.

Spots on the ground plan are complex numbers: metres to the camera's right, plus i times metres
ahead of it.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from intoer_nav.lane.flow import Motion

FASTEST_M_S, LONGEST_GAP_S = 3.0, 0.7
STRIDE_S = 1.15  # two steps, over which the sway cancels
LATELY_LOOKS = 2
LEAST_WAY_M = 0.4  # in a stride; less is standing
SWAY_DEG = 12.0  # by which one step strays from the way
SWAY_M = 0.09  # sideways in a stride: so much is ignored, and twice it is believed in full
BACKWARDS_DEG = 120.0  # they have just turned round


class Move(NamedTuple):
    """How the plan shifted under the camera between two looks."""

    turn: complex
    shift: complex

    def __call__(self, spot: complex) -> complex:
        return self.turn * spot + self.shift


class _Step(NamedTuple):
    time_s: float
    as_walked: complex  # as the camera faced in the middle of it
    on_plan: complex  # on the present one


class Travel:
    def __init__(self) -> None:
        self.heading_rad = 0.0  # to the right of the camera
        self.is_standing = False  # as far as the pictures tell
        self._stride: list[_Step] = []
        self._ahead, self._time_s = np.zeros(3), -math.inf

    def update(self, motion: Motion | None, axes: np.ndarray, time_s: float) -> Move | None:
        """`axes` are the ground's. None where the pictures do not tell, as in the dark."""
        elapsed_s = time_s - self._time_s
        move = self._move(motion, axes, elapsed_s)
        self._ahead, self._time_s = axes[1], time_s
        stride = [step for step in self._stride if time_s - step.time_s < STRIDE_S]
        if move:
            stride = [step._replace(on_plan=move.turn * step.on_plan) for step in stride]
            stride.append(_Step(time_s, -move.shift / cmath.sqrt(move.turn), -move.shift))
        elif stride and time_s - stride[-1].time_s > 1.5 * elapsed_s:  # more than one blurred look
            stride = []
        self._stride, self.heading_rad = stride, _heading_rad(stride)
        way_m = abs(sum(step.on_plan for step in stride))
        self.is_standing = bool(move) and way_m < LEAST_WAY_M * len(stride) * elapsed_s / STRIDE_S
        return move

    def _move(self, motion: Motion | None, axes: np.ndarray, elapsed_s: float) -> Move | None:
        if motion is None or elapsed_s > LONGEST_GAP_S:
            return None
        rotation, translation = motion
        ahead, shift = (complex(*axes[:2] @ each) for each in (rotation @ self._ahead, translation))
        plausible = abs(shift) <= FASTEST_M_S * elapsed_s and abs(ahead) > 0.5
        return Move(ahead / abs(ahead) / 1j, shift) if plausible else None


def _heading_rad(stride: list[_Step]) -> float:
    """In a glance the way stays as it was over the ground. In a turn it goes with the camera."""
    straight_on, turning = [s.on_plan for s in stride], [s.as_walked for s in stride]
    steps = max(straight_on, turning, key=lambda steps: abs(sum(steps)))  # those that agree best
    way, lately = sum(steps, 0j), sum(steps[-LATELY_LOOKS:], 0j)
    off_rad, sway_rad = cmath.phase(way * lately.conjugate()), math.radians(SWAY_DEG)
    way *= cmath.rect(1, min(max(off_rad, -sway_rad), sway_rad) - off_rad)
    heading_rad = math.atan2(way.real, way.imag)
    if abs(way) < LEAST_WAY_M or abs(heading_rad) > math.radians(BACKWARDS_DEG):
        return 0.0  # they will set off the way they face
    return heading_rad * min(max(abs(way.real) / SWAY_M - 1, 0), 1)
