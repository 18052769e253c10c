"""Things that stand in a lane or hang over it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from intoer_nav.simulation.course import Course, direction


@dataclass(frozen=True)
class Block:
    """A box beside or across the course, such as a bin, a pole, a sign or a lintel."""

    along_m: float  # of its near face
    right_m: tuple[float, float]
    above_m: tuple[float, float]  # the ground
    length_m: float = 0.1

    def faces(self, course: Course) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """The corner, the edge across and the edge down of each, as seen from outside."""
        heading_deg = course.headings_deg[np.searchsorted(course.turns_m, self.along_m)]
        ahead, right = (np.append(direction(heading_deg + deg), 0) for deg in (0, 90))
        top_m = course.height_at(self.along_m) + self.above_m[1]
        corner = np.append(course.xy_at(self.along_m), top_m) + self.right_m[0] * right
        across, along = np.ptp(self.right_m) * right, self.length_m * ahead
        down = np.array([0, 0, -np.ptp(self.above_m)])
        yield corner, across, down
        yield corner + across, along, down
        yield corner + across + along, -across, down
        yield corner + along, -along, down
        yield corner + along, across, -along
        yield corner + down, across, along
