"""Keeping a route's turn marks in step with its path while it is recorded."""

from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np

from intoer_nav.recording.survey import Survey
from intoer_nav.recording.turns import ARM_M, Corner, find_corners
from intoer_nav.routes.marks import Mark, Turn
from intoer_nav.routes.store.writer import RouteWriter

SAME_TURN_M = 3.0
OPEN_M = 2 * ARM_M  # the path still to come can change the turns this far back
SIDE = {
    Turn.LEFT: -1,
    Turn.SLIGHT_LEFT: -1,
    Turn.RIGHT: 1,
    Turn.SLIGHT_RIGHT: 1,
    Turn.AROUND: 0,
}


class TurnMarks:
    """A turn that the user marked stays as they said it, and only gains its measured angle."""

    def __init__(self, writer: RouteWriter, survey: Survey) -> None:
        self._writer, self._survey = writer, survey
        self._found: set[int] = set()  # ids of the marks made here

    def update(self, *, whole: bool = False) -> None:
        stations = self._survey.stations
        open_from_m = -np.inf if whole or not stations else stations[-1].distance_m - OPEN_M
        first = len(stations)
        while first and stations[first - 1].distance_m > open_from_m - OPEN_M:
            first -= 1
        for _, numbers in groupby(range(first, len(stations)), lambda n: stations[n].segment):
            self._update_segment(list(numbers), open_from_m)

    def _update_segment(self, numbers: list[int], open_from_m: float) -> None:
        stations = [self._survey.stations[number] for number in numbers]
        frames = np.array([station.frame for station in stations])
        distances_m = np.array([station.distance_m for station in stations])

        @cache
        def at_m(spot: Mark | Corner) -> float:
            return float(np.interp(spot.frame, frames, distances_m))

        xy = np.array([self._survey.world_t_camera(number)[:2, 3] for number in numbers])
        marks = [m for m in self._writer.marks() if m.turn and frames[0] <= m.frame <= frames[-1]]
        for corner in find_corners(xy, frames):
            near = [mark for mark in marks if abs(at_m(mark) - at_m(corner)) < SAME_TURN_M]
            ranks = [(m.id in self._found, abs(at_m(m) - at_m(corner))) for m in near]
            mark = near[ranks.index(min(ranks))] if near else None
            if mark:
                marks.remove(mark)
            if at_m(corner) > open_from_m:
                self._save(corner, mark)
        for mark in marks:
            if mark.id in self._found and at_m(mark) > open_from_m:
                self._writer.remove_mark(mark.id)

    def _save(self, corner: Corner, mark: Mark | None) -> None:
        if mark is None or mark.id in self._found:
            found = Mark(corner.frame, turn=corner.turn, turn_deg=corner.turn_deg)
            self._found.add(self._writer.save_mark(replace(found, id=mark.id if mark else 0)).id)
        elif mark.turn and SIDE[mark.turn] == SIDE[corner.turn]:
            self._writer.save_mark(replace(mark, turn_deg=corner.turn_deg))
