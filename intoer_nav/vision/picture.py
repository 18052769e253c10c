"""An image brought to one working size, so that nothing downstream depends on the camera."""

import cmath
import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

WORKING_SIDE_PX = 256  # the square root of the working image's area


@dataclass(frozen=True)
class Levelling:
    """What to undo so that a picture looks as the recording camera's would."""

    roll_deg: float = 0.0  # clockwise
    log_zoom: float = 0.0  # above 0 for a narrower lens

    @property
    def factor(self) -> complex:
        return cmath.exp(complex(self.log_zoom, math.radians(self.roll_deg)))


AS_IS = Levelling()


@dataclass(frozen=True, eq=False)
class Picture:
    """Points in a picture are in working pixels from the centre of the unlevelled image."""

    image: np.ndarray  # as the camera gave it
    unlevelled: np.ndarray  # grey, working size
    levelling: Levelling = AS_IS
    effort: float = 1.0  # how many points are worth describing, as a multiple of the usual
    fixtures: np.ndarray | None = None  # a coarse mask of `unlevelled`: what is no scenery

    @staticmethod
    def of(image: np.ndarray) -> "Picture":
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        return Picture(image, resized(grey, size_with_area(grey, WORKING_SIDE_PX)))

    def levelled(self, levelling: Levelling) -> "Picture":
        return replace(self, levelling=levelling)

    @cached_property
    def grey(self) -> np.ndarray:
        if self.levelling == AS_IS:
            return self.unlevelled
        size = self.unlevelled.shape[::-1]
        return cv2.warpAffine(self.unlevelled, self._turn, size, borderMode=cv2.BORDER_REFLECT)

    def centred(self, grey_px: np.ndarray) -> np.ndarray:
        """From pixels of `grey` to the picture's point coordinates."""
        back = self._turn[:, :2] * math.exp(2 * self.levelling.log_zoom)
        return ((grey_px - self._centre_px) @ back).astype(np.float32)

    def shows(self, points_px: np.ndarray) -> np.ndarray:
        """False for points on a fixture, or where levelling filled an edge with a mirror image."""
        inside = (np.abs(points_px) <= self._centre_px).all(axis=1)
        if self.fixtures is None:
            return inside
        last = np.array(self.fixtures.shape[::-1]) - 1
        x, y = np.rint((points_px / self._centre_px + 1) / 2 * last).clip(0, last).astype(int).T
        return inside & ~self.fixtures[y, x]

    @property
    def _centre_px(self) -> np.ndarray:
        return (np.array(self.unlevelled.shape[::-1]) - 1) / 2

    @cached_property
    def _turn(self) -> np.ndarray:
        scale = math.exp(-self.levelling.log_zoom)
        return cv2.getRotationMatrix2D(tuple(self._centre_px), self.levelling.roll_deg, scale)


def image_pixels(points_px: np.ndarray, image: np.ndarray) -> np.ndarray:
    """From a picture's point coordinates to pixels of its image, at any resolution."""
    size = np.array(image.shape[1::-1])
    return points_px * size / size_with_area(image, WORKING_SIDE_PX) + (size - 1) / 2


def size_with_area(image: np.ndarray, side_px: float, multiple: int = 1) -> tuple[int, int]:
    """The width and height that keep the image's shape and cover `side_px` squared."""
    height, width = image.shape[:2]
    stretch = min(4.0, max(0.25, (width / height) ** 0.5))
    across, down = (max(1, round(side_px * k / multiple)) for k in (stretch, 1 / stretch))
    return across * multiple, down * multiple


def resized(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    # Area averaging is several times slower, and only a strong reduction needs it.
    strong = image.shape[1] > 1.5 * size[0]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if strong else cv2.INTER_LINEAR)
