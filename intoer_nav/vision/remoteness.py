"""Telling the same ground from the other side of the street, from pictures alone.

Both show the same distant scenery. Only the same ground also shows the same near things.
"""

import cv2
import numpy as np

from intoer_nav.vision.geometry import EPIPOLAR_PX, Correspondence
from intoer_nav.vision.picture import WORKING_SIDE_PX

LENS = np.diag([WORKING_SIDE_PX, WORKING_SIDE_PX, 1.0])  # any usual one: only a ratio is wanted
LEAST_POINTS = 8
LEAST_FORWARD = 0.7  # of the step's direction


def remoteness(seen: Correspondence, step: Correspondence) -> float | None:
    """How many times further away the matched points are than the reference's points at large.

    `step` matches the next keyframe to the same reference, and so gives the points' depths.
    """
    matched = np.isin(step.reference_index, seen.reference_index)
    if matched.sum() < LEAST_POINTS:
        return None
    pixels = step.reference_px.astype(float), step.query_px.astype(float)
    essential = cv2.findEssentialMat(*pixels, LENS, cv2.USAC_FAST, 0.99, EPIPOLAR_PX / 2)[0]
    if essential is None:
        return None
    _, turn, shift, _, points = cv2.recoverPose(essential[:3], *pixels, LENS, distanceThresh=1e4)
    if -(turn.T @ shift)[2, 0] < LEAST_FORWARD:
        return None
    inverse_depth = np.nan_to_num(points[3] / (points[2] + 1e-12)).clip(1e-3, 1)
    return float(np.median(inverse_depth) / np.median(inverse_depth[matched]))
