"""Taking the drift out of a chain of poses when the camera comes back to an earlier view.

A Kalman filter over the newest poses. Each one's error is a small turn about the origin and a
shift, and inherits the error of the pose before it.
"""

import numpy as np

from intoer_nav.odometry.pose import rigid, turn_of

WINDOW = 160
STEP_SD = (np.radians(0.7), 0.015)  # radians and metres
BREAK_SD = (np.radians(20.0), 0.5)
IMPLAUSIBLE_SDS = 5.0


class PoseChain:
    def __init__(self) -> None:
        self.poses: list[np.ndarray] = []
        self._covariance = np.zeros((6 * WINDOW, 6 * WINDOW), np.float64)

    @property
    def recent(self) -> range:
        """The poses that can still be corrected."""
        return range(max(0, len(self.poses) - WINDOW), len(self.poses))

    def extend(self, last_t_new: np.ndarray, *, measured: bool) -> None:
        new, last = _slot(len(self.poses)), _slot(len(self.poses) - 1)
        self.poses.append(self.poses[-1] @ last_t_new if self.poses else last_t_new)
        self._covariance[new] = self._covariance[last]
        self._covariance[:, new] = self._covariance[:, last]
        if len(self.poses) > 1:
            self._covariance[new, new] += _noise(self.poses[-1], STEP_SD if measured else BREAK_SD)

    def revisit(self, earlier: int, earlier_t_newest: np.ndarray) -> bool:
        """False, and nothing changes, where drift could not explain the disagreement."""
        old, new = _slot(earlier), _slot(len(self.poses) - 1)
        seen, believed = self.poses[earlier] @ earlier_t_newest, self.poses[-1]
        turn = turn_of(seen @ np.linalg.inv(believed))
        miss = np.append(turn, (seen - believed)[:3, 3] - np.cross(turn, believed[:3, 3]))
        shared = self._covariance[:, new] - self._covariance[:, old]
        weight = np.linalg.inv(shared[new] - shared[old] + _noise(believed, STEP_SD))
        if miss @ weight @ miss > IMPLAUSIBLE_SDS**2:
            return False
        errors = shared @ weight @ miss
        self._covariance -= shared @ weight @ shared.T
        for number in self.recent:
            turn, shift = errors[_slot(number)].reshape(2, 3)
            position = self.poses[number][:3, 3]
            self.poses[number] = rigid(turn, shift) @ self.poses[number]
            self.poses[number][:3, 3] = position + np.cross(turn, position) + shift
        return True


def _slot(number: int) -> slice:
    return slice(number % WINDOW * 6, number % WINDOW * 6 + 6)


def _noise(pose: np.ndarray, sd: tuple[float, float]) -> np.ndarray:
    """The covariance of a turn about the camera itself and a shift."""
    spread = np.diag(np.repeat(sd, 3))
    spread[3:, :3] = np.cross(pose[:3, 3], np.eye(3)).T * sd[0]
    return spread @ spread.T
