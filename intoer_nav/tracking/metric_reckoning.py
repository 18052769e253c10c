"""Dead reckoning: a pose carried on between fixes, with an uncertainty that grows."""

from dataclasses import dataclass, replace

import numpy as np

from intoer_nav.odometry.anchor import Anchor
from intoer_nav.odometry.pose import rigid

UNSEEN_M_S, UNSEEN_SHARE = 0.15, 0.25  # growth with time and distance where nothing is measured
SEEN_M, SEEN_SHARE = 0.005, 0.06  # and for each step that odometry measures
PACE_MEMORY_S = 0.5
FASTEST_M_S = 2.5


@dataclass(frozen=True, eq=False)
class Reckoning:
    time_s: float
    world_t_camera: np.ndarray
    uncertainty_m: float
    velocity_m_s: np.ndarray  # in camera axes, since a chest-worn camera turns with the walker

    def coasted(self, time_s: float) -> "Reckoning":
        """Straight on at the same pace."""
        elapsed_s = max(0.0, time_s - self.time_s)
        shift = self.velocity_m_s * elapsed_s
        growth_m = UNSEEN_M_S * elapsed_s + UNSEEN_SHARE * float(np.linalg.norm(shift))
        pose = self.world_t_camera @ rigid(np.zeros(3), shift)
        return Reckoning(time_s, pose, self.uncertainty_m + growth_m, self.velocity_m_s)

    def followed(self, last: Anchor, frame: Anchor, time_s: float) -> "Reckoning":
        """Moved as the picture has. Without depth, that shows only the turning."""
        coasted = self.coasted(time_s)
        guess = np.linalg.solve(self.world_t_camera, coasted.world_t_camera)
        fit = last.locate(frame, guess, 0.1 + FASTEST_M_S * (time_s - self.time_s), to_scale=False)
        if fit is None:
            return coasted
        pose = self.world_t_camera @ fit.world_t_camera
        if not fit.has_scale:
            pose[:3, 3] = coasted.world_t_camera[:3, 3]
            return replace(coasted, world_t_camera=pose)
        frame.inherit(fit)
        growth_m = SEEN_M + SEEN_SHARE * float(np.linalg.norm(fit.world_t_camera[:3, 3]))
        return self.moved_to(time_s, pose, self.uncertainty_m + growth_m)

    def moved_to(self, time_s: float, pose: np.ndarray, uncertainty_m: float) -> "Reckoning":
        elapsed_s = max(time_s - self.time_s, 0.01)
        velocity = (pose - self.world_t_camera)[:3, 3] @ pose[:3, :3] / elapsed_s
        if np.linalg.norm(velocity) > FASTEST_M_S:  # a correction, not a stride
            velocity = self.velocity_m_s
        kept = np.exp(-elapsed_s / PACE_MEMORY_S)
        return Reckoning(
            time_s, pose, uncertainty_m, kept * self.velocity_m_s + (1 - kept) * velocity
        )

    def corrected(self, pose: np.ndarray, uncertainty_m: float) -> "Reckoning":
        """Drawn towards a fix, as far as that is the surer of the two."""
        trust = self.uncertainty_m**2 / (self.uncertainty_m**2 + uncertainty_m**2)
        blended = pose.copy()
        blended[:3, 3] += (1 - trust) * (self.world_t_camera - pose)[:3, 3]
        return replace(self, world_t_camera=blended, uncertainty_m=uncertainty_m * trust**0.5)
