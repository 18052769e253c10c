"""Telling from the pictures that the camera cannot see."""

import math
from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

from intoer_nav.frame import Frame, View

# Grey levels of a 32x24 thumbnail. Real walks, at night too, stay above 170 and 25.
DARK_BELOW = 25
FEATURELESS_BELOW = 4
VIDEO_FPS = 3  # a slower source is a set of photos, which may well hold one twice
SHARED_LOOK_EVERY_S = 0.19  # at a frame that is decoded anyway
OWN_LOOK_EVERY_S = 0.99
ONSET_S = 2.9  # a passer-by or a sleeve is gone sooner
RECOVERY_S = 0.9


class Ailment(StrEnum):
    COVERED_LENS = "covered_lens"
    DARKNESS = "darkness"
    FROZEN_PICTURE = "frozen_picture"


@dataclass(frozen=True, eq=False)
class _Look:
    index: int
    time_s: float
    sample: np.ndarray


class CameraHealth:
    """An ailment begins and ends only once it has lasted, so that it does not flap."""

    def __init__(self) -> None:
        self.ailment: Ailment | None = None
        self.blind = False  # the pictures are not worth working on
        self._last = _Look(0, -math.inf, np.empty(0))
        self._suspected: Ailment | None = None
        self._suspected_s = self._agreed_s = math.inf

    def watch(self, frame: Frame, *, recognised: bool = False) -> None:
        """`recognised` pictures are good enough, however dim. Raises UnreadableFrame."""
        if frame.time_s - self._last.time_s < (
            SHARED_LOOK_EVERY_S if frame.is_decoded else OWN_LOOK_EVERY_S
        ):
            return
        sample = cv2.resize(frame.view.image, (128, 96), interpolation=cv2.INTER_NEAREST)
        look = _Look(frame.index, frame.time_s, sample)
        seen, featureless = (None, False) if recognised else _diagnose(sample, frame.view)
        if seen is None and _is_frozen(self._last, look):
            seen = Ailment.FROZEN_PICTURE
        self._last = look
        self._settle(seen, frame.time_s)
        self.blind = self.ailment is not None and (featureless or seen is Ailment.FROZEN_PICTURE)

    def _settle(self, seen: Ailment | None, time_s: float) -> None:
        # Covered and dark shade into each other, so a change between them restarts no wait.
        if (seen is None) != (self._suspected is None):
            self._suspected_s = time_s
        self._suspected = seen
        if seen is self.ailment:
            self._agreed_s = time_s
        elif time_s - (self._agreed_s if seen and self.ailment else self._suspected_s) >= (
            ONSET_S if seen else RECOVERY_S
        ):
            self.ailment, self._agreed_s = seen, time_s


def _is_frozen(before: _Look, now: _Look) -> bool:
    """A live sensor's noise never repeats."""
    is_video = now.index - before.index >= VIDEO_FPS * (now.time_s - before.time_s)
    return is_video and np.array_equal(before.sample, now.sample)


def _diagnose(sample: np.ndarray, view: View) -> tuple[Ailment | None, bool]:
    """What is wrong with one picture, and whether it is featureless."""
    grey = cv2.cvtColor(sample, cv2.COLOR_BGR2GRAY).astype(np.float32)
    thumbnail = cv2.resize(grey, (32, 24), interpolation=cv2.INTER_AREA)
    detail = cv2.absdiff(thumbnail, cv2.blur(thumbnail, (3, 3)))[1:-1, 1:-1]
    featureless, dark = _peak(detail) < FEATURELESS_BELOW, _peak(thumbnail) < DARK_BELOW
    if not (featureless or dark):
        return None, False
    # Depth needs no light and no texture, so it tells a dark room or a blank wall from a cover.
    has_depth = view.depth_m is not None and (view.depth_m[::4, ::4] > 0.3).mean() > 0.2
    has_shapes = thumbnail.std() > 0.5 + 0.15 * thumbnail.mean()
    if dark and (has_depth or has_shapes or not featureless):
        return Ailment.DARKNESS, featureless
    return (None if has_depth else Ailment.COVERED_LENS), featureless


def _peak(values: np.ndarray) -> float:
    """The largest value but for a few, such as hot pixels or one distant lamp."""
    return float(np.partition(values, -8, axis=None)[-8])
