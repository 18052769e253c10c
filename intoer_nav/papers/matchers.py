"""Three sequence matchers. Each scores every reference as the end of a window of queries.

Distances are [query, reference] matrices. A window ends at its query, so that a matcher, like
the tracker, uses past frames only; at the start of a walk, the missing frames count for nothing.
"""

from collections.abc import Callable

import cv2
import numpy as np

from intoer_nav.papers.choices import Matcher, SpeedRange

CONTRAST_RADIUS = 5  # references each side; rivals are also sought beyond this
SPEEDS = 5
VALUES_A_BLOCK = 200_000  # keeps the working arrays in the processor's cache


def seqslam(distances: np.ndarray, length: int, speeds: SpeedRange) -> np.ndarray:
    """Minus the mean contrast-normalised distance along the best straight line."""
    enhanced = contrast_normalised(distances)
    queries, references = enhanced.shape
    ages = np.arange(min(length, queries))
    lags = np.rint(np.outer(np.linspace(speeds.slowest, speeds.fastest, SPEEDS), ages)).astype(int)
    reach = int(lags.max())
    padded = np.pad(enhanced, ((0, 0), (reach, 0)))  # before the route is no evidence either way
    best = np.full_like(enhanced, np.inf)
    for line in lags:
        total = np.zeros_like(enhanced)
        for age, lag in enumerate(line):
            total[age:] += padded[: queries - age, reach - lag : reach - lag + references]
        np.minimum(best, total, out=best)
    return -best / length


def cone_seqslam(distances: np.ndarray, length: int, speeds: SpeedRange) -> np.ndarray:
    """The share of the window's single-frame best matches inside the cone of allowed speeds."""
    queries, references = distances.shape
    nearest = distances.argmin(axis=1)
    # A best match votes for a run of references; mark each run's ends, then sum along the row.
    edges = np.zeros((queries, references + 1), np.int32)
    for age in range(min(length, queries)):
        rows, earlier = np.arange(age, queries), nearest[: queries - age]
        first, last = round(speeds.slowest * age), round(speeds.fastest * age)
        edges[rows, np.minimum(earlier + first, references)] += 1
        edges[rows, np.minimum(earlier + last + 1, references)] -= 1
    return edges[:, :-1].cumsum(axis=1, dtype=np.float32) / length


def noseqslam(distances: np.ndarray, length: int, speeds: SpeedRange) -> np.ndarray:
    """Minus the mean distance along the best path that advances 0 to `max_advance` a step."""
    paths = distances.copy()
    for _ in range(min(length, len(distances)) - 1):
        arriving = paths[:-1].copy()
        for step in range(1, min(speeds.max_advance + 1, distances.shape[1])):
            np.minimum(arriving[:, step:], paths[:-1, :-step], out=arriving[:, step:])
        np.add(distances[1:], arriving, out=paths[1:])
    return -paths / length


SCORERS = {Matcher.SEQSLAM: seqslam, Matcher.CONE: cone_seqslam, Matcher.NOSEQSLAM: noseqslam}


def match_sequence(
    distances: Callable[[slice], np.ndarray],
    queries: int,
    matcher: Matcher,
    length: int,
    speeds: SpeedRange,
) -> tuple[np.ndarray, np.ndarray]:
    """Each query's best reference and the confidence in it.

    `distances` gives rows on request, so that the whole matrix is never held.
    """
    block = max(4 * length, VALUES_A_BLOCK // distances(slice(0, 1)).size)
    best, confidence = np.empty(queries, int), np.empty(queries)
    for start in range(0, queries, block):
        lead = min(start, length - 1)
        own = slice(start, start + block)
        rows = distances(slice(start - lead, own.stop))
        scores = SCORERS[matcher](rows, length, speeds)[lead:]
        top = scores.max(axis=1, keepdims=True)
        best[own] = np.where(scores == top, rows[lead:], np.inf).argmin(axis=1)
        confidence[own] = top[:, 0] if matcher is Matcher.CONE else lead_over_rival(scores)
    return best, confidence


def lead_over_rival(scores: np.ndarray) -> np.ndarray:
    """How far each row's best score is above the best at another place."""
    elsewhere = np.abs(np.arange(scores.shape[1]) - scores.argmax(axis=1)[:, None])
    rivals = np.where(elsewhere > CONTRAST_RADIUS, scores, scores.min(axis=1, keepdims=True))
    return scores.max(axis=1) - rivals.max(axis=1)


def contrast_normalised(distances: np.ndarray) -> np.ndarray:
    """Each distance as standard deviations from the mean of its neighbours along the route."""

    def local_sum(values: np.ndarray) -> np.ndarray:
        return cv2.blur(values, (2 * CONTRAST_RADIUS + 1, 1), borderType=cv2.BORDER_CONSTANT)

    exact = distances.astype(float)
    count = local_sum(np.ones_like(exact[:1]))
    mean = local_sum(exact) / count
    spread = np.sqrt(np.maximum(local_sum(exact**2) / count - mean**2, 1e-12))
    return ((exact - mean) / spread).astype(np.float32)
