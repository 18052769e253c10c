"""A simulated blind walker, who knows nothing of the route and acts only on English sentences.

They veer, react late, turn inexactly and glance aside. A wall stops them but does not aim them.
"""

import re

import numpy as np

from intoer_nav.simulation.camera import Stance
from intoer_nav.simulation.course import Course, direction
from intoer_nav.simulation.world import World

REACTION_S = 0.6
TURNING_DEG_S = 70.0
TURN_ERROR = 0.1  # of the angle meant
WANDER_DEG = 1.5  # for each square root of a metre, on top of a steady veer
GLANCE_EVERY_S, GLANCE_S = 20.0, 2.0
SEARCH_S, SEARCH_DEG = 8.0, 80.0  # when lost, they stop and look slowly both ways
TURN = re.compile(r"turn (slightly |sharply )?(left|right)", re.IGNORECASE)
NUDGE = re.compile(r"(Bear|Straighten|route went|seems to be on your) (left|right)")
NOT_YET = ("In ", "Coming up", "You may be near", "Fork")
MEANT_DEG = {
    None: 90,
    "slightly ": 45,
    "sharply ": 135,
    "Bear": 15,
    "Straighten": 10,
    "route went": 70,
    "seems to be on your": 45,
}


def meant_deg(words: re.Match[str]) -> float:
    return MEANT_DEG[words[1]] * (1 if words[2] == "right" else -1)


class Walker:
    def __init__(self, world: World, seed: int, course: Course) -> None:
        self._world, self._rng = world, np.random.default_rng([seed, 1])
        self._speed_m_s = self._rng.uniform(0.9, 1.4)
        self._veer_deg_m = self._rng.uniform(0.3, 1.0) * self._rng.choice([-1, 1])
        aside = self._rng.uniform(-0.8, 0.8) * direction(course.start_deg + 90)
        self._xy, self._heading_deg = (
            course.xy_at(0) + aside,
            course.start_deg + self._rng.normal(0, 4),
        )
        self.time_s = self._walked_m = self._to_turn_deg = 0.0
        self._intentions: list[tuple[float, float]] = []  # when to turn, and by how much
        self._look = (0.0, 1.0, 0.0)  # start, length and reach of a swing of the camera
        self._stands_until_s = 0.0
        self.has_stopped = False

    @property
    def stance(self) -> Stance:
        start_s, length_s, reach_deg = self._look
        sweeps = 2 if length_s == SEARCH_S else 1
        aside_deg = reach_deg * np.sin(sweeps * np.pi * min(1, (self.time_s - start_s) / length_s))
        return Stance(self._xy, self._heading_deg + aside_deg, self._walked_m)

    def hear(self, text: str, at_s: float) -> None:
        turn, nudge = TURN.search(text), NUDGE.search(text)
        if "Arrived" in text or "ends here" in text:
            self.has_stopped = True
        elif turn and not text.startswith(NOT_YET):
            self._intend(meant_deg(turn), at_s)
        elif nudge:
            self._intend(meant_deg(nudge), at_s)
        elif "turned around" in text or "Turn around" in text:
            self._intend(180, at_s)
        elif "Position lost" in text:
            self._look = (self.time_s, SEARCH_S, SEARCH_DEG)
            self._stands_until_s = self.time_s + SEARCH_S

    def step(self, elapsed_s: float) -> None:
        self.time_s += elapsed_s
        while self._intentions and self._intentions[0][0] <= self.time_s + 1e-6:
            self._to_turn_deg += self._intentions.pop(0)[1]
        most_deg = TURNING_DEG_S * elapsed_s
        turned_deg = float(np.clip(self._to_turn_deg, -most_deg, most_deg))
        self._to_turn_deg -= turned_deg
        pace = (self.time_s > self._stands_until_s) * (0.5 if self._to_turn_deg else 1)
        stride_m = pace * self._speed_m_s * elapsed_s
        drift_deg = self._veer_deg_m * stride_m + self._rng.normal(0, WANDER_DEG * stride_m**0.5)
        self._heading_deg += turned_deg + drift_deg
        self._stride(stride_m)
        if self.time_s > sum(self._look[:2]) and self._rng.random() < elapsed_s / GLANCE_EVERY_S:
            self._look = (self.time_s, GLANCE_S, self._rng.uniform(-40, 40))

    def _intend(self, turn_deg: float, heard_s: float) -> None:
        self._intentions.append((heard_s + REACTION_S, turn_deg * self._rng.normal(1, TURN_ERROR)))

    def _stride(self, stride_m: float) -> None:
        """Brushes along a wall that is in the way."""
        self._walked_m += stride_m
        for aside_deg in sorted(range(-80, 81, 10), key=abs):
            step = (
                stride_m * np.cos(np.radians(aside_deg)) * direction(self._heading_deg + aside_deg)
            )
            if self._world.is_walkable(self._xy + step):
                self._xy = self._xy + step
                return
