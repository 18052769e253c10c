"""How far a camera is turned from the one that took a picture, from how the view is shifted."""

import numpy as np

from intoer_nav.frame import View
from intoer_nav.vision.coherence import as_complex
from intoer_nav.vision.geometry import Correspondence
from intoer_nav.vision.picture import WORKING_SIDE_PX, size_with_area

USUAL_FOCAL_WIDTHS = 0.73  # a field of view of 69 degrees, as the RealSense's colour camera has


def yaw_deg(pairs: Correspondence, query: View) -> float:
    """To the right of the reference."""
    camera, width_px = query.intrinsics, size_with_area(query.image, WORKING_SIDE_PX)[0]
    known = camera and camera.fx > 0
    focal_px = width_px * (
        camera.fx / query.image.shape[1] if camera and known else USUAL_FOCAL_WIDTHS
    )
    across_px = (as_complex(pairs.query_px) / pairs.query.levelling.factor).real
    turns = np.arctan(pairs.reference_px[:, 0] / focal_px) - np.arctan(across_px / focal_px)
    return float(np.degrees(np.median(turns)))
