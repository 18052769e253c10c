"""A scripted walk through the simulated world, as a sequence of frames with their truth."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from intoer_nav.frame import Frame
from intoer_nav.simulation.camera import Camera, Conditions, Stance
from intoer_nav.simulation.course import Course, direction
from intoer_nav.simulation.world import World

ROUNDING_M = np.linspace(-0.9, 0.9, 19)  # a walker rounds each corner over this stretch


class Walk:
    """Follows `course`, by default the world's own, from end to end.

    `along_m` overrides the steady pace with a distance for each frame: repeat one to stand still.
    `glance_deg` gives, for a time, how far right of the way ahead the camera looks.
    """

    def __init__(
        self,
        world: World,
        conditions: Conditions | None = None,
        *,
        course: Course | None = None,
        fps: float = 5.0,
        speed_m_s: float = 1.2,
        offset_m: float = 0.0,
        along_m: Sequence[float] | np.ndarray | None = None,
        glance_deg: Callable[[float], float] = lambda _: 0.0,
    ) -> None:
        self.course = course or world.course
        steady_m = np.arange(0, self.course.length_m + 1e-6, speed_m_s / fps)
        self.along_m = steady_m if along_m is None else np.array(along_m, float)
        self._camera = Camera(world, conditions or Conditions())
        self._fps, self._offset_m, self._glance_deg = fps, offset_m, glance_deg

    def __len__(self) -> int:
        return len(self.along_m)

    def __iter__(self) -> Iterator[Frame]:
        return map(self.frame, range(len(self)))

    def frame(self, index: int) -> Frame:
        time_s = index / self._fps
        return Frame(index, time_s, partial(self._camera.view, self.stance(index), time_s))

    def index_at(self, along_m: float) -> int:
        return int(np.abs(self.along_m - along_m).argmin())

    def pose(self, index: int) -> np.ndarray:
        return self._camera.pose(self.stance(index))

    def stance(self, index: int) -> Stance:
        along_m = self.along_m[index]
        stretch = np.array([self.course.xy_at(m) for m in along_m + ROUNDING_M])
        heading_deg = float(np.degrees(np.arctan2(*(stretch[-1] - stretch[0]))))
        xy = stretch.mean(axis=0) + self._offset_m * direction(heading_deg + 90)
        return Stance(xy, heading_deg + self._glance_deg(index / self._fps), along_m)
