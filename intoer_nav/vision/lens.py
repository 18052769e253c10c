"""Telling a narrower lens from a step forward. Both enlarge; only the step gives parallax."""

import numpy as np

from intoer_nav.vision.geometry import Correspondence

LEAST_SHARED_POINTS = 12
# The step's own noise shrinks the fitted share by about this much.
ATTENUATION = 0.55


def lens_log_zoom(seen: Correspondence, step: Correspondence) -> float | None:
    """The part of `seen`'s zoom that walking does not explain.

    `step` matches a neighbouring keyframe to the same reference, and so shows how each point
    moves when the camera does. Only vertical movement counts, as a step sideways causes none.
    """
    _, in_seen, in_step = np.intersect1d(
        seen.reference_index, step.reference_index, return_indices=True
    )
    if len(in_seen) < LEAST_SHARED_POINTS:
        return None
    plane = np.column_stack([seen.reference_px[in_seen], np.ones(len(in_seen))])
    heights = np.column_stack([_upright_y(seen)[in_seen], _upright_y(step)[in_step]])
    seen_px, step_px = (heights - plane @ np.linalg.lstsq(plane, heights, rcond=None)[0]).T
    steps = np.clip(seen_px @ step_px / (step_px @ step_px + 1) / ATTENUATION, -3, 3)
    return float(seen.log_zoom - steps * step.log_zoom)


def _upright_y(pairs: Correspondence) -> np.ndarray:
    roll = np.radians(pairs.roll_deg)
    return pairs.query_px @ (-np.sin(roll), np.cos(roll)) / np.exp(pairs.log_zoom)
