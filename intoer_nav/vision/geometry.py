"""Two-view geometry: which points of two pictures correspond, and how the views differ."""

import cmath
import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

import cv2
import numpy as np

from intoer_nav.vision.features import Points

MIN_PAIRS = 9
NEIGHBOURHOOD_PX = 120
MAX_STRETCH = 0.2
MIN_WITNESSES = 6
SAMPLED_PAIRS = 40
VOTE_STEP, VOTE_STEPS = 0.08, 7  # up to a zoom of 1.75 and a roll of 32 degrees
VOTE_PRIOR = np.outer(*[np.hanning(2 * VOTE_STEPS + 9)[4:-4]] * 2)  # small changes are likelier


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

    @property
    def inliers(self) -> int:
        return len(self.query_index)

    @cached_property
    def query_px(self) -> np.ndarray:
        return self.query.xy_px[self.query_index]

    @cached_property
    def reference_px(self) -> np.ndarray:
        return self.reference.xy_px[self.reference_index]

    def verified(self, geometry: Geometry) -> "Correspondence":
        """Only the pairs that one camera motion explains."""
        kept = ransac(self.query_px, self.reference_px, geometry)
        return Correspondence(
            self.query, self.reference, self.query_index[kept], self.reference_index[kept]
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
        moved = _complex(self.query_px) - np.exp(self._zoom_and_roll) * _complex(self.reference_px)
        return math.hypot(_middle(moved.real), _middle(moved.imag))

    @cached_property
    def _zoom_and_roll(self) -> complex:
        if self.inliers < 2:
            return 0j
        some = np.linspace(0, self.inliers - 1, min(self.inliers, SAMPLED_PAIRS)).astype(int)
        zoom, roll = _span_changes(_complex(self.query_px)[some], _complex(self.reference_px)[some])
        return complex(_middle(zoom), _middle(roll))


def correspond(
    query: Points, reference: Points, geometry: Geometry = Geometry.FUNDAMENTAL
) -> Correspondence:
    return candidate_pairs(query, reference).verified(geometry)


def candidate_pairs(query: Points, reference: Points) -> Correspondence:
    """The pairs that go into RANSAC. Their number is enough to rank neighbouring keyframes."""
    in_query, in_reference = mutual_matches(query, reference)
    kept = coherent(query.xy_px[in_query], reference.xy_px[in_reference], query.levelling.factor)
    return Correspondence(query, reference, in_query[kept], in_reference[kept])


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


def coherent(query_px: np.ndarray, reference_px: np.ndarray, expected: complex = 1) -> np.ndarray:
    """True for each pair that moves as several pairs around it do.

    A fundamental matrix alone is a weak test: about ten pairs of any two pictures fit one. This
    removes those, and keeps the faint true pairs that a ratio test would drop.
    """
    if len(query_px) < MIN_PAIRS:
        return np.zeros(len(query_px), bool)
    spot, before = _complex(query_px), _complex(reference_px)
    before = before * expected
    motion = spot - _usual_zoom_and_roll(spot[:SAMPLED_PAIRS], before[:SAMPLED_PAIRS]) * before
    apart_px = np.abs(spot[:, None] - spot)
    alike = np.abs(motion[:, None] - motion) < 2 + MAX_STRETCH * apart_px
    # Points nearer than this share most of their patch, so they go wrong together.
    witnesses = alike & (apart_px > 12) & (apart_px < NEIGHBOURHOOD_PX)
    return witnesses.sum(axis=1) >= MIN_WITNESSES


def _usual_zoom_and_roll(query: np.ndarray, reference: np.ndarray) -> complex:
    """The commonest factor between spans, by a vote, as most pairs may be wrong."""
    side = 2 * VOTE_STEPS + 1
    zoom, roll = (
        np.clip(np.rint(change / VOTE_STEP), -VOTE_STEPS - 1, VOTE_STEPS + 1).astype(int)
        + (VOTE_STEPS + 1)
        for change in _span_changes(query, reference)
    )
    votes = np.bincount(zoom * (side + 2) + roll, minlength=(side + 2) ** 2).astype(np.float32)
    inside = cv2.GaussianBlur(votes.reshape(side + 2, -1)[1:-1, 1:-1].copy(), (3, 3), 0)
    best_zoom, best_roll = divmod(int((inside * VOTE_PRIOR).argmax()), side)
    return cmath.exp(complex(best_zoom - VOTE_STEPS, best_roll - VOTE_STEPS) * VOTE_STEP)


def _span_changes(query: np.ndarray, reference: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The log zoom and the roll, in radians, of the line between each two points."""
    first, second = _every_two(len(query))
    factor = (query[first] - query[second] + 1e-3) / (reference[first] - reference[second] + 1e-3)
    return np.log(np.abs(factor) + 1e-9), np.angle(factor)


@cache
def _every_two(count: int) -> tuple[np.ndarray, ...]:
    return np.triu_indices(count, 1)


def _middle(values: np.ndarray) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2])  # np.median is slow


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
