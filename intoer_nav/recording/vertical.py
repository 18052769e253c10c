"""Keeping a recorded path level: z up, whichever way the camera pointed at the start."""

import numpy as np

from intoer_nav.odometry.pose import rigid
from intoer_nav.vision.features import unit_length

DOWN = np.array([0, 0, -1.0])
LEVEL_CAMERA_TURN = np.array([-np.pi / 2, 0, 0])  # looking along y
SETTLING_SIGHTINGS = 15
# Slow enough that a ramp still climbs, and fast enough that odometry cannot tilt a long route.
FOLLOWS_OVER_M = 40.0
FALSE_GROUND_DEG = 25.0


class Vertical:
    def __init__(self) -> None:
        self.world_t_origin = rigid(LEVEL_CAMERA_TURN, np.zeros(3))
        self._sightings: list[np.ndarray] = []
        self._start = np.zeros(3)

    def restart(self, origin_t_camera: np.ndarray) -> None:
        """After a break in odometry, which may have tilted the path."""
        self._sightings, self._start = [], origin_t_camera[:3, 3].copy()

    def observe(self, down: np.ndarray, origin_t_camera: np.ndarray, walked_m: float) -> bool:
        """True while it settles: the new levelling then holds for the whole segment so far."""
        sighting = origin_t_camera[:3, :3] @ down
        if len(self._sightings) < SETTLING_SIGHTINGS:
            self._sightings.append(sighting)
            self._tilt(self._error(np.median(self._sightings, axis=0)), self._start)
            return True
        error = self._error(sighting)
        if np.linalg.norm(error) < np.radians(FALSE_GROUND_DEG):
            self._tilt(error * min(1, walked_m / FOLLOWS_OVER_M), origin_t_camera[:3, 3])
        return False

    def _error(self, down: np.ndarray) -> np.ndarray:
        believed = self.world_t_origin[:3, :3] @ unit_length(down)
        return unit_length(np.cross(believed, DOWN)) * np.arccos(np.clip(believed @ DOWN, -1, 1))

    def _tilt(self, turn: np.ndarray, about: np.ndarray) -> None:
        pivot = self.world_t_origin @ np.append(about, 1)
        tilted = rigid(turn, np.zeros(3)) @ self.world_t_origin
        tilted[:, 3] += pivot - tilted @ np.append(about, 1)
        self.world_t_origin = tilted
