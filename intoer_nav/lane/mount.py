"""Learning how the camera is worn: its height and its usual aim."""

from collections import deque

import numpy as np

from intoer_nav.odometry.planes import normals_and_distances_m

WORN_HEIGHT_M = (0.8, 1.9)  # from a wheelchair to a tall person's head
USUAL_HEIGHT_M, USUAL_PITCH_RAD = 1.3, 0.2
LEARNED_FROM_LOOKS, RELEARNED_EVERY_LOOKS = 3, 10
AGREES_WITHIN = 0.15  # as a share of the plane's vector: of its height, or in radians
MOST_PATIENCE_LOOKS = 60  # more than a flight of stairs takes
REMEMBERED_LOOKS = 150


class Mount:
    """What is learned on the move is not given up for a table that the wearer stands at."""

    def __init__(self) -> None:
        self.is_known, self.height_m = False, USUAL_HEIGHT_M
        self.aim = np.array([0, np.cos(USUAL_PITCH_RAD), np.sin(USUAL_PITCH_RAD)])  # which is down
        self._planes: deque[np.ndarray] = deque(maxlen=REMEMBERED_LOOKS)
        self._rivals: list[np.ndarray] = []
        self._walked_looks = 0

    def confirm(self, plane: np.ndarray, *, standing: bool) -> None:
        self._rivals.clear()
        if not standing:
            self._walked_looks += 1
            self._planes.append(plane)
            if self._walked_looks % RELEARNED_EVERY_LOOKS == 0:
                self._learn()

    def is_open_to_change(self, *, standing: bool) -> bool:
        return not (standing and self._walked_looks)

    def adopts(self, plane: np.ndarray | None) -> bool:
        """Other ground was seen. The longer the old has held, the longer the new must."""
        if plane is None or not is_worn(plane):
            return False
        rivals = self._rivals
        if rivals and np.linalg.norm(plane - rivals[-1]) > AGREES_WITHIN * np.linalg.norm(plane):
            rivals.clear()
        rivals.append(plane)
        if len(rivals) < LEARNED_FROM_LOOKS + min(self._walked_looks, MOST_PATIENCE_LOOKS):
            return False
        self._planes = deque(rivals, maxlen=REMEMBERED_LOOKS)
        self._rivals, self._walked_looks = [], 0
        self._learn()
        return True

    def _learn(self) -> None:
        self.aim, height_m = normals_and_distances_m(np.median(self._planes, axis=0))
        self.is_known, self.height_m = True, float(height_m)


def is_worn(plane: np.ndarray) -> bool:
    return bool(WORN_HEIGHT_M[0] <= normals_and_distances_m(plane)[1] <= WORN_HEIGHT_M[1])
