"""Labelled features: each frame against its true place, an unrelated one, or a look-alike."""

from collections import deque
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np

from intoer_nav.network.atlas import TWINS_APART_S, Atlas
from intoer_nav.tracking.localiser import EASY_EFFORT
from intoer_nav.tracking.observation import Features
from intoer_nav.tracking.resemblance import Resemblance
from intoer_nav.tracking.verification import Verification, Verifier
from intoer_nav.vision.descriptor import with_pitches
from intoer_nav.vision.fixtures import Fixtures
from intoer_nav.vision.geometry import Geometry
from intoer_nav.vision.picture import Picture
from models.observation.sites import Revisit

FAINT_BELOW, FAINT_OVER = 0.1, 5  # the share of points that are inliers, and frames either way
EASY_EVERY, ASTRAY_FRAMES = 3, 4


class Label(IntEnum):
    CLEAR = 0
    FAINT = 1
    ALIKE = 2
    UNRELATED = 3


@dataclass(eq=False)
class Examples:
    """Of one revisit."""

    site: str
    points: list[tuple[Label, Features]] = field(default_factory=list)
    descriptor: list[tuple[Label, float]] = field(default_factory=list)
    strength: float = 0.0  # the mean share of points that are inliers


def examples_of(revisit: Revisit, atlas: Atlas) -> Examples:
    examples, rng, matched = Examples(revisit.site), np.random.default_rng(0), []
    resemblance, fixtures = Resemblance(atlas), Fixtures()
    scores: dict[int, float] = {}
    astray_s = deque[float](maxlen=ASTRAY_FRAMES)
    for number, index in enumerate(filter(revisit.is_known, range(len(revisit.walk)))):
        picture = fixtures.masked(index, Picture.of(revisit.image(index)))
        queries = with_pitches(atlas.models.describe(picture))
        effort = 1.0 if index % EASY_EVERY else EASY_EFFORT
        points = atlas.models.find_points(replace(picture, effort=effort))
        verifier = Verifier(atlas, Geometry.FUNDAMENTAL, points)
        ranked = atlas.shortlist(queries, len(atlas))
        if revisit.truth is None:
            matched.append(max(map(verifier.verify, ranked[:2].tolist()), key=_share))
            continue
        true_s = atlas.routes[0].walking_s(revisit.truth[index] or 0)
        matched.append(verifier.verify(atlas.nearest_entry(true_s)))
        # A loop's two ends are one place.
        apart_s = np.abs(atlas.axis_s[ranked] - true_s)
        far = ranked[(apart_s > TWINS_APART_S) & (apart_s < atlas.network.end_s[0] - TWINS_APART_S)]
        if len(far):
            # The tracker tries the wrong places that look most alike, so those are the negatives.
            wrong = int(far[int(len(far) * rng.uniform() ** 2 / 2)])
            examples.points.append((Label.UNRELATED, verifier.verify(wrong).features))
            astray_s.append(atlas.axis_s[wrong] - true_s)
            # A wrong place earns evidence only by going on fitting as the walker goes on.
            places_s = atlas.within_route(np.array([true_s]), np.array([0, astray_s[0]]))[0]
            scores[number], wrong_score = resemblance.at(places_s, queries[0], 1.0)
            examples.descriptor.append((Label.UNRELATED, wrong_score))
    shares = list(map(_share, matched))
    for index, one in enumerate(matched):
        faint = np.median(shares[max(0, index - FAINT_OVER) : index + FAINT_OVER + 1]) < FAINT_BELOW
        label = Label.ALIKE if revisit.truth is None else Label.FAINT if faint else Label.CLEAR
        examples.points.append((label, one.features))
        if index in scores:
            examples.descriptor.append((label, scores[index]))
    examples.strength = float(np.mean(shares))
    return examples


def _share(one: Verification) -> float:
    return one.features.inlier_share
