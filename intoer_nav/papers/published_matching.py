"""Matching as the published method does it: a ratio test, then RANSAC and nothing else."""

import numpy as np

from intoer_nav.vision.features import Points
from intoer_nav.vision.geometry import Correspondence, Geometry, mutual_matches, ransac

MAX_DISTANCE_RATIO = 0.9


def correspond_by_ratio(query: Points, reference: Points, geometry: Geometry) -> Correspondence:
    in_query, in_reference = mutual_matches(query, reference)
    if len(in_query):
        halved_squares = 1 - query.descriptors[in_query] @ reference.descriptors.T
        nearest, runner_up = np.partition(halved_squares, 1, axis=1)[:, :2].T
        clear = nearest < MAX_DISTANCE_RATIO**2 * runner_up
        in_query, in_reference = in_query[clear], in_reference[clear]
    fits = ransac(query.xy_px[in_query], reference.xy_px[in_reference], geometry)
    return Correspondence(query, reference, in_query[fits], in_reference[fits])
