"""Two-view geometry: which points of two pictures correspond, and how the views differ."""

import cmath
import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import cv2
import numpy as np

from intoer_nav.vision.coherence import MIN_PAIRS, as_complex, coherent
from intoer_nav.vision.features import Points

EPIPOLAR_PX = 1.5
VOTE_PX = 12


class Geometry(StrEnum):
    FUNDAMENTAL = "fundamental"
    HOMOGRAPHY = "homography"


@dataclass(frozen=True, eq=False)
class Correspondence:
    """Points of a query paired with points of a reference, the most alike first."""

    query: Points
    reference: Points
    query_index: np.ndarray
    reference_index: np.ndarray
    mutual: "Correspondence | None" = None  # all the nearest neighbours that these were sifted from

    @property
    def inliers(self) -> int:
        return len(self.query_index)

    @property
    def unsifted(self) -> "Correspondence":
        return self.mutual or self

    @cached_property
    def query_px(self) -> np.ndarray:
        return self.query.xy_px[self.query_index]

    @cached_property
    def reference_px(self) -> np.ndarray:
        return self.reference.xy_px[self.reference_index]

    def verified(self, geometry: Geometry) -> "Correspondence":
        """Only the pairs that one camera motion explains."""
        return self.only(ransac(self.query_px, self.reference_px, geometry, presifted=True))

    def only(self, kept: np.ndarray) -> "Correspondence":
        return replace(
            self, query_index=self.query_index[kept], reference_index=self.reference_index[kept]
        )

    @cached_property
    def likeness(self) -> float:
        """How alike the better pairs look, from 0 to 1. It falls as the light differs."""
        alike = np.einsum(
            "ij,ij->i",
            self.query.descriptors[self.query_index],
            self.reference.descriptors[self.reference_index],
        )
        return float(np.sort(alike)[int(0.85 * len(alike))]) if len(alike) else 0.0

    @cached_property
    def votes(self) -> int:
        """The most pairs that move by one shift. It shows a match too faint for RANSAC."""
        query, reference = self._spots
        shift = query / self.query.levelling.factor - reference
        return int((np.abs(shift[:, None] - shift) < VOTE_PX).sum(axis=1).max(initial=0))

    @property
    def log_zoom(self) -> float:
        """Above 0 where things look larger in the query, which is then past the reference."""
        return self._zoom_and_roll.real

    @property
    def unexpected_log_zoom(self) -> float:
        """The zoom that the query's lens does not account for."""
        return self.log_zoom - self.query.levelling.log_zoom

    @property
    def roll_deg(self) -> float:
        """The anticlockwise turn that would level the query with the reference."""
        return math.degrees(self._zoom_and_roll.imag)

    @cached_property
    def shift_px(self) -> float:
        """How far the middle of the view has moved."""
        if not self.inliers:
            return 0.0
        query, reference = self._spots
        return abs(complex((query - cmath.exp(self._zoom_and_roll) * reference).mean()))

    @cached_property
    def _zoom_and_roll(self) -> complex:
        if self.inliers < 2:
            return 0j
        query, reference = (z - z.sum() / len(z) for z in self._spots)
        fitted = np.vdot(reference, query) / (np.vdot(reference, reference).real + 1e-6)
        return cmath.log(complex(fitted) + 1e-9)

    @property
    def _spots(self) -> tuple[np.ndarray, np.ndarray]:
        return as_complex(self.query_px), as_complex(self.reference_px)


def correspond(
    query: Points, reference: Points, geometry: Geometry = Geometry.FUNDAMENTAL
) -> Correspondence:
    return candidate_pairs(query, reference).verified(geometry)


def candidate_pairs(query: Points, reference: Points) -> Correspondence:
    """The pairs that go into RANSAC. Their number is enough to rank neighbouring keyframes."""
    in_query, in_reference = mutual_matches(query, reference)
    mutual = Correspondence(query, reference, in_query, in_reference)
    kept = coherent(mutual.query_px, mutual.reference_px, query.levelling.factor)
    return Correspondence(query, reference, in_query[kept], in_reference[kept], mutual)


def mutual_matches(query: Points, reference: Points) -> tuple[np.ndarray, np.ndarray]:
    """Points that are each other's nearest, the most alike first."""
    if min(len(query), len(reference)) < MIN_PAIRS:
        return np.empty(0, int), np.empty(0, int)
    similarity = query.descriptors @ reference.descriptors.T
    rows, nearest = np.arange(len(query)), similarity.argmax(axis=1)
    best = similarity[rows, nearest]
    mutual = rows[best >= similarity.max(axis=0)[nearest]]
    mutual = mutual[np.argsort(-best[mutual])]
    return mutual, nearest[mutual]


def ransac(
    query_px: np.ndarray, reference_px: np.ndarray, geometry: Geometry, *, presifted: bool = False
) -> np.ndarray:
    """True for each pair that fits. Pairs that are mostly right need fewer and plainer trials."""
    if len(query_px) < MIN_PAIRS:
        return np.zeros(len(query_px), bool)
    try:
        if geometry is Geometry.HOMOGRAPHY:
            mask = cv2.findHomography(query_px, reference_px, cv2.USAC_FAST, 5.0, None, 300)[1]
        else:
            method = (_quick_search(),) if presifted else (cv2.USAC_FAST, EPIPOLAR_PX, 0.99, 200)
            mask = cv2.findFundamentalMat(query_px, reference_px, *method)[1]
    except cv2.error:  # USAC raises on some degenerate point sets
        mask = None
    return np.zeros(len(query_px), bool) if mask is None else mask.ravel().astype(bool)


def _quick_search() -> cv2.UsacParams:
    search = cv2.UsacParams()
    search.threshold, search.maxIterations = EPIPOLAR_PX, 60
    search.loMethod, search.final_polisher = cv2.LOCAL_OPTIM_NULL, cv2.NONE_POLISHER
    return search
