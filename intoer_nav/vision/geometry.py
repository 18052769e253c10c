"""Two-view geometry: which points of two pictures correspond, and how the views differ."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import cv2
import numpy as np

from intoer_nav.vision.features import Points

MAX_DISTANCE_RATIO = 0.9
MIN_PAIRS = 10


class Geometry(StrEnum):
    FUNDAMENTAL = "fundamental"
    HOMOGRAPHY = "homography"


@dataclass(frozen=True, eq=False)
class Correspondence:
    """The point pairs of a query and a reference that one camera motion explains."""

    query: Points
    reference: Points
    query_index: np.ndarray
    reference_index: np.ndarray

    @property
    def inliers(self) -> int:
        return len(self.query_index)

    @cached_property
    def query_px(self) -> np.ndarray:
        return self.query.xy_px[self.query_index]

    @cached_property
    def reference_px(self) -> np.ndarray:
        return self.reference.xy_px[self.reference_index]

    @property
    def log_zoom(self) -> float:
        """Above 0 where things look larger in the query, which is then past the reference."""
        return self._zoom_and_roll[0]

    @property
    def roll_deg(self) -> float:
        """The anticlockwise turn that would level the query with the reference."""
        return self._zoom_and_roll[1]

    @cached_property
    def _zoom_and_roll(self) -> tuple[float, float]:
        if self.inliers < 2:
            return 0.0, 0.0
        first, second = np.triu_indices(min(self.inliers, 40), 1)
        some = np.linspace(0, self.inliers - 1, min(self.inliers, 40)).astype(int)
        query, reference = (px[some] @ (1, 1j) for px in (self.query_px, self.reference_px))
        spans = (query[first] - query[second] + 1e-6) / (
            reference[first] - reference[second] + 1e-6
        )
        return float(np.log(np.median(np.abs(spans)))), float(np.median(np.angle(spans, deg=True)))


def correspond(
    query: Points, reference: Points, geometry: Geometry = Geometry.FUNDAMENTAL
) -> Correspondence:
    in_query, in_reference = mutual_matches(query, reference)
    kept = ransac(query.xy_px[in_query], reference.xy_px[in_reference], geometry)
    return Correspondence(query, reference, in_query[kept], in_reference[kept])


def mutual_matches(query: Points, reference: Points) -> tuple[np.ndarray, np.ndarray]:
    """Points that are each other's nearest, and clearly nearer than the runner-up."""
    if min(len(query), len(reference)) < MIN_PAIRS:
        return np.empty(0, int), np.empty(0, int)
    similarity = query.descriptors @ reference.descriptors.T
    rows, nearest = np.arange(len(query)), similarity.argmax(axis=1)
    best = similarity[rows, nearest]
    mutual = best >= similarity.max(axis=0)[nearest]
    similarity[rows, nearest] = -1
    kept = mutual & (1 - best < MAX_DISTANCE_RATIO**2 * (1 - similarity.max(axis=1)))
    return rows[kept], nearest[kept]


def ransac(query_px: np.ndarray, reference_px: np.ndarray, geometry: Geometry) -> np.ndarray:
    """True for each pair that fits."""
    mask = None
    if len(query_px) >= MIN_PAIRS:
        try:
            if geometry is Geometry.HOMOGRAPHY:
                mask = cv2.findHomography(query_px, reference_px, cv2.USAC_FAST, 5.0, None, 300)[1]
            else:
                mask = cv2.findFundamentalMat(
                    query_px, reference_px, cv2.USAC_FAST, 1.5, 0.99, 200
                )[1]
        except cv2.error:  # USAC raises on some degenerate point sets
            mask = None
    return np.zeros(len(query_px), bool) if mask is None else mask.ravel().astype(bool)
