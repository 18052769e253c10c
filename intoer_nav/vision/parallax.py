"""Whether the camera moved between two views, or only turned. Only moving gives parallax."""

import cv2

from intoer_nav.vision.geometry import Correspondence
from intoer_nav.vision.picture import WORKING_SIDE_PX

FLAT_PX = 2.0
FLAT_SHARE = 0.72  # of the pairs. After one step in a real scene, under 0.65 fit a homography
LEAST_PAIRS = 25
SWAY_LOG_ZOOM, SWAY_PX = 0.022, 0.15 * WORKING_SIDE_PX


def without_parallax(pairs: Correspondence) -> Correspondence | None:
    """The pairs that one homography explains, if it explains nearly all.

    Then the camera stood or turned, or all it sees is flat or far away.
    """
    if pairs.inliers < LEAST_PAIRS:
        return None
    fits = cv2.findHomography(pairs.query_px, pairs.reference_px, cv2.RANSAC, FLAT_PX, None, 12)[1]
    if fits is None or fits.mean() < FLAT_SHARE:
        return None
    return pairs.only(fits.ravel() > 0)


def is_same_view(flat: Correspondence | None) -> bool:
    """Takes what `without_parallax` gave. Traffic may have hidden part of either view."""
    return flat is not None and abs(flat.log_zoom) < SWAY_LOG_ZOOM and flat.shift_px < SWAY_PX
