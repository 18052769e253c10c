"""A short tone from the side on which the path lies. It is silent on the path, and when stale."""

import math
import time

import numpy as np

from intoer_nav.device.audio import tones

STALE_AFTER_S = 0.5
EVERY_S = 0.6
ON_COURSE_DEG, WHOLLY_ASIDE_DEG = 12, 45


class SteeringTone:
    def __init__(self) -> None:
        self._bearing: tuple[float, int | None] = (0.0, None)  # and when it was given
        self._played_s = -math.inf

    @property
    def is_wanted(self) -> bool:
        given_s, degrees = self._bearing
        return abs(degrees or 0) >= ON_COURSE_DEG and time.monotonic() - given_s < STALE_AFTER_S

    def point(self, bearing_deg: int | None) -> None:
        self._bearing = time.monotonic(), bearing_deg

    def due(self) -> np.ndarray | None:
        """Stereo samples."""
        degrees = self._bearing[1]
        if degrees is None or not self.is_wanted or time.monotonic() - self._played_s < EVERY_S:
            return None
        self._played_s = time.monotonic()
        angle = math.pi / 4 * (1 + np.clip(degrees / WHOLLY_ASIDE_DEG, -1, 1))
        return np.outer(tones.STEER, (math.cos(angle), math.sin(angle)))
