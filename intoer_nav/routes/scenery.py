"""A keyframe's points, less any on a caption or whatever else moved with the camera."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from intoer_nav.routes.store.derived import load_points
from intoer_nav.routes.store.reader import RouteReader
from intoer_nav.routes.store.views import load_view
from intoer_nav.vision.features import Models, Points
from intoer_nav.vision.fixtures import REMEMBERED_VIEWS, Fixtures
from intoer_nav.vision.picture import Picture

MOST_ON_FIXTURES = 0.05  # of the stored points


class Scenery:
    """For the keyframes of one recording."""

    def __init__(self, reader: RouteReader, models: Models, keyframes: np.ndarray) -> None:
        self._reader, self._models, self._keyframes = reader, models, keyframes

    def points(self, keyframe: int) -> Points:
        stored, sample = load_points(self._reader, self._models, keyframe), self._sample
        if (~sample.shows(stored.xy_px)).sum() <= MOST_ON_FIXTURES * len(stored):
            return stored
        # Lettering has the strongest corners, so too few of the stored ones are scenery.
        return self._models.find_points(replace(self._picture(keyframe), fixtures=sample.fixtures))

    @cached_property
    def _sample(self) -> Picture:
        """A picture with the fixtures that views from all along the route show."""
        fixtures, count = Fixtures(), len(self._keyframes)
        spread = np.unique(np.linspace(0, count - 1, REMEMBERED_VIEWS).astype(int))
        pictures = map(self._picture, self._keyframes[spread])
        return [fixtures.masked(second, picture) for second, picture in enumerate(pictures)][-1]

    def _picture(self, keyframe: int) -> Picture:
        return Picture.of(load_view(self._reader, keyframe).image)
