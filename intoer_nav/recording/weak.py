"""The stretches of a route where a later walk is likely to lose its position."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from intoer_nav.network.atlas import Atlas
from intoer_nav.recording.selection import BLURRED_BELOW, sharpness
from intoer_nav.routes.store.reader import RECORDING
from intoer_nav.vision.geometry import candidate_pairs
from intoer_nav.vision.keypoints import corners
from intoer_nav.vision.picture import Picture

DARK_BELOW = 45  # grey level of the brightest tenth of the picture
CLEAR_CORNER, FEWEST_CLEAR_CORNERS = 1e-4, 20
TWIN_PAIRS, TWIN_SHARE = 45, 0.6  # the share is of the pairs with the keyframe's own neighbours
SHORTEST_S = 1.9  # the tracker coasts through anything shorter

Flaw = tuple[str, str | None]


@dataclass(frozen=True)
class WeakStretch:
    first_frame: int
    last_frame: int
    reason: str  # dark, blank, blurred, like another stretch or like another route
    other: str | None = None  # the route that it is like

    def __str__(self) -> str:
        return self.reason.capitalize() + (f" ({self.other})" if self.other else "")


def weak_stretches(atlas: Atlas, route_number: int = 0) -> list[WeakStretch]:
    own = (atlas.route_number == route_number) & (atlas.appearance == RECORDING)
    entries = sorted(np.flatnonzero(own).tolist(), key=lambda entry: atlas.frame[entry])
    walking_s = atlas.routes[route_number].walking_s
    looks = [_look_at(Picture.of(atlas.view(entry).image)) for entry in entries]
    blurred_below = BLURRED_BELOW * np.median([sharp for _, sharp in looks], axis=0)
    flaws = [
        flaw or (("blurred", None) if (sharp < blurred_below).any() else _twin(atlas, entry))
        for entry, (flaw, sharp) in zip(entries, looks)
    ]
    for i in range(1, len(flaws) - 1):  # one sound keyframe does not end a weak stretch
        if flaws[i] is None and flaws[i - 1] == flaws[i + 1]:
            flaws[i] = flaws[i - 1]
    stretches = []
    for flaw, run in groupby(zip(flaws, entries), key=lambda pair: pair[0]):
        members = [entry for _, entry in run]
        first, last = members[0], members[-1]
        length_s = walking_s(atlas.frame[last]) - walking_s(atlas.frame[first])
        if flaw and flaw[0] in ("dark", "blank"):
            # A picture with nothing in it hardly changes, so it cannot show the ground covered.
            times_s = atlas.routes[route_number].keyframes.time_s[entries.index(first) :]
            length_s = times_s[: len(members) + 1][-1] - times_s[0]
        if flaw and length_s >= SHORTEST_S:
            stretches.append(WeakStretch(int(atlas.frame[first]), int(atlas.frame[last]), *flaw))
    return stretches


def _look_at(picture: Picture) -> tuple[Flaw | None, np.ndarray]:
    flaw = None
    if np.percentile(picture.grey[::4, ::4], 90) < DARK_BELOW:
        flaw = ("dark", None)
    elif (corners(picture.grey)[1] > CLEAR_CORNER).sum() < FEWEST_CLEAR_CORNERS:
        flaw = ("blank", None)
    return flaw, sharpness(picture.grey)


def _twin(atlas: Atlas, entry: int) -> Flaw | None:
    def pairs_with(other: int) -> int:
        return candidate_pairs(atlas.points(entry), atlas.points(other)).inliers

    pairs, twin = max(
        ((pairs_with(other), other) for other in atlas.twins(entry)[:2]), default=(0, 0)
    )
    if pairs < TWIN_PAIRS or pairs < TWIN_SHARE * min(
        map(pairs_with, atlas.beside(entry)), default=0
    ):
        return None
    if atlas.route_number[twin] == atlas.route_number[entry]:
        return "like another stretch", None
    return "like another route", atlas.routes[atlas.route_number[twin]].name
