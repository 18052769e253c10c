"""Tracking each site's walks with a model that was fitted without that site."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from intoer_nav.frame import Frame, View
from intoer_nav.network.atlas import Atlas
from intoer_nav.tracking.belief import SAME_PLACE_S
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.observation import ObservationModel
from intoer_nav.tracking.position import State
from models.observation.sites import Revisit

RIGHT_WITHIN, WRONG_BEYOND = 3, 5  # frames
BANDS = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 1.0001)


@dataclass(frozen=True, eq=False)
class Tracked:
    revisit: Revisit
    confirmed_errors: list[float]  # in frames; infinite at a look-alike
    hypotheses: list[tuple[float, bool]]  # each one's probability, and whether it was true


def track(revisit: Revisit, atlas: Atlas, model: ObservationModel) -> Tracked:
    localiser, tracked = Localiser(atlas, model=model), Tracked(revisit, [], [])
    for index in range(len(revisit.walk)):
        position = localiser.update(Frame.of(index, index, View(revisit.image(index))))
        if position.state is State.CONFIRMED and revisit.is_known(index):
            tracked.confirmed_errors.append(revisit.error(index, position.map_frame or 0))
        for one in position.hypotheses if revisit.is_known(index) else ():
            is_true = revisit.error(index, one.map_frame) <= SAME_PLACE_S
            tracked.hypotheses.append((one.probability, is_true))
    return tracked


def site_row(site: str, walks: list[Tracked]) -> str:
    true = [one for one in walks if one.revisit.truth]
    alike = [one for one in walks if not one.revisit.truth]
    errors = np.array([error for one in true for error in one.confirmed_errors])
    frames = sum(one.revisit.is_known(n) for one in true for n in range(len(one.revisit.walk)))
    fooled = f"{sum(bool(one.confirmed_errors) for one in alike)} of {len(alike)}" if alike else ""
    right, wrong = (errors <= RIGHT_WITHIN).sum() / frames, (errors > WRONG_BEYOND).sum()
    return f"| {site} | {right:.3f} | {wrong} of {frames} | {fooled} |"


def calibration_rows(walks: Iterable[Tracked]) -> list[str]:
    probability, is_true = np.array([row for one in walks for row in one.hypotheses]).T
    rows = []
    for low, high in pairwise(BANDS):
        if (own := (probability >= low) & (probability < high)).any():
            said, found = probability[own].mean(), is_true[own].mean()
            rows.append(f"| {low:.2f} to {high:.2f} | {own.sum()} | {said:.3f} | {found:.3f} |")
    return rows
