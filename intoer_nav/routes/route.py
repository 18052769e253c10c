"""A route as it is held in memory: everything but its pictures and features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from intoer_nav.routes.marks import Mark

WALKING_PACE_M_S = 1.2
# Without depth, a longer wait between two keyframes means that the recorder stood still.
LONGEST_STRIDE_S = 2.0
LEAST_STEP_S = 0.001  # keeps the keyframes of a wait in order


@dataclass(frozen=True, eq=False)
class Placement:
    """Where odometry put a keyframe. Poses compare only within one segment."""

    segment: int  # goes up by one at each break in odometry
    distance_m: float  # measured path from the route's start; a break adds nothing
    world_t_camera: np.ndarray


@dataclass(frozen=True, eq=False)
class Keyframes:
    """The keyframes of one recording, in order, as parallel arrays."""

    id: np.ndarray
    frame: np.ndarray  # of the route's first recording, which further appearances are paired to
    time_s: np.ndarray
    segment: np.ndarray  # -1 where odometry gave no placement
    distance_m: np.ndarray  # NaN where odometry gave no placement

    def __len__(self) -> int:
        return len(self.id)

    @property
    def measured(self) -> np.ndarray:
        """For each keyframe but the last, whether odometry measured the way to the next."""
        return (self.segment[1:] >= 0) & (np.diff(self.segment) == 0)


@dataclass(frozen=True, eq=False)
class Route:
    id: str
    name: str
    has_clip: bool  # its name was spoken
    return_id: str | None  # the route that leads back
    finished: bool  # False where the recording was cut short
    last_frame: int
    duration_s: float
    keyframes: Keyframes
    marks: tuple[Mark, ...]  # in walking order
    revision: str = ""  # equal exactly when all that a walker depends on is equal
    replaces: tuple[str, ...] = ()  # the ids of earlier recordings of the same way
    # The first and last frames of each spell in which the recorder stood. Only a route that was
    # opened for guiding has them, as they are found from the pictures.
    waits: tuple[tuple[float, float], ...] = ()
    begins_at: tuple[str, float] | None = None  # the route and frame at which the recorder stood

    @property
    def length_m(self) -> float | None:
        measured = self.keyframes.distance_m[self.keyframes.segment >= 0]
        return float(measured[-1]) if len(measured) > 1 else None

    def metres_between(self, frame: float, other_frame: float) -> float | None:
        """Signed path length from `frame` on; None unless odometry measured all of it."""
        frames, segments = self.keyframes.frame, self.keyframes.segment
        low, high = sorted((frame, other_frame))
        first = max(0, int(np.searchsorted(frames, low, "right")) - 1)
        spanned = slice(first, int(np.searchsorted(frames, high)) + 1)
        if segments[first] < 0 or (segments[spanned] != segments[first]).any():
            return None
        ends_m = np.interp(
            (frame, other_frame), frames[spanned], self.keyframes.distance_m[spanned]
        )
        return float(ends_m[1] - ends_m[0])

    def walking_s(self, frame: float) -> float:
        """Seconds from the start at the usual pace, stops left out. Exists without depth too."""
        if not len(self.keyframes):  # a recording that was cut short at once
            return 0.0
        return float(np.interp(frame, self.keyframes.frame, self.keyframe_walking_s))

    def frame_at(self, walking_s: float) -> float:
        return float(np.interp(walking_s, self.keyframe_walking_s, self.keyframes.frame))

    @cached_property
    def keyframe_walking_s(self) -> np.ndarray:
        keyframes = self.keyframes
        gaps_s = np.diff(keyframes.time_s).clip(0.05)
        usual_s = min(float(np.median(gaps_s)), LONGEST_STRIDE_S) if len(gaps_s) else 0.0
        timed_s = np.where(
            gaps_s > LONGEST_STRIDE_S + usual_s, usual_s, gaps_s.clip(0, LONGEST_STRIDE_S)
        )
        for first, last in self.waits:
            timed_s[(keyframes.frame[:-1] >= first) & (keyframes.frame[1:] <= last)] = LEAST_STEP_S
        # Turning on the spot takes time, though it covers no ground.
        paced_s = np.maximum(np.diff(keyframes.distance_m) / WALKING_PACE_M_S, timed_s.clip(0, 0.3))
        return np.concatenate([[0.0], np.cumsum(np.where(keyframes.measured, paced_s, timed_s))])
