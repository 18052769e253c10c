"""Dropping the point pairs that move unlike the pairs around them."""

import cmath
from functools import cache

import cv2
import numpy as np

MIN_PAIRS = 9
NEIGHBOURHOOD_PX = 120
MAX_STRETCH = 0.25
MIN_WITNESSES = 6
SAMPLED_PAIRS = 40
VOTE_STEP, VOTE_STEPS = 0.08, 7  # up to a zoom of 1.75 and a roll of 32 degrees
VOTE_PRIOR = np.outer(*[np.hanning(2 * VOTE_STEPS + 9)[4:-4]] * 2)  # small changes are likelier


def coherent(query_px: np.ndarray, reference_px: np.ndarray, expected: complex = 1) -> np.ndarray:
    """True for each pair that moves as several pairs around it do.

    A fundamental matrix alone is a weak test: about ten pairs of any two pictures fit one. This
    removes those, and keeps the faint true pairs that a ratio test would drop.
    """
    if len(query_px) < MIN_PAIRS:
        return np.zeros(len(query_px), bool)
    spot, before = as_complex(query_px), as_complex(reference_px)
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


def as_complex(points_px: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(points_px, np.float32).view(np.complex64)[:, 0]
