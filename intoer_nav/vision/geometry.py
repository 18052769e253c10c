"""Two-view geometry: which points of two pictures correspond, and how the views differ."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial

import cv2
import numpy as np

from intoer_nav.vision.features import Points

MIN_PAIRS = 9
NEIGHBOURHOOD_PX = 120
MAX_STRETCH = 0.22
MIN_WITNESSES = 6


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
    for keep in (coherent, partial(ransac, geometry=geometry)):
        kept = keep(query.xy_px[in_query], reference.xy_px[in_reference])
        in_query, in_reference = in_query[kept], in_reference[kept]
    return Correspondence(query, reference, in_query, in_reference)


def mutual_matches(query: Points, reference: Points) -> tuple[np.ndarray, np.ndarray]:
    """Points that are each other's nearest."""
    if min(len(query), len(reference)) < MIN_PAIRS:
        return np.empty(0, int), np.empty(0, int)
    similarity = query.descriptors @ reference.descriptors.T
    rows, nearest = np.arange(len(query)), similarity.argmax(axis=1)
    mutual = similarity[rows, nearest] >= similarity.max(axis=0)[nearest]
    return rows[mutual], nearest[mutual]


def coherent(query_px: np.ndarray, reference_px: np.ndarray) -> np.ndarray:
    """True for each pair that moves as several pairs around it do.

    A fundamental matrix alone is a weak test: about ten pairs of any two pictures fit one. This
    removes those, and keeps the faint true pairs that a ratio test would drop.
    """
    spot = _complex(query_px)
    motion = spot - _complex(reference_px)
    apart_px = np.abs(spot[:, None] - spot)
    alike = np.abs(motion[:, None] - motion) < 2 + MAX_STRETCH * apart_px
    # Points nearer than this share most of their patch, so they go wrong together.
    witnesses = alike & (apart_px > 12) & (apart_px < NEIGHBOURHOOD_PX)
    return witnesses.sum(axis=1) >= MIN_WITNESSES


def _complex(points_px: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(points_px, np.float32).view(np.complex64)[:, 0]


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
