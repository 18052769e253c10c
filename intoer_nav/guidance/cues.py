"""Positions in, what is worth saying out. Each rule sees only the evidence it may speak from."""

from collections.abc import Callable
from functools import cache

from intoer_nav.guidance.hazards import Hazards
from intoer_nav.guidance.itinerary import Fix, Itinerary, is_fix
from intoer_nav.guidance.kinds import Message
from intoer_nav.guidance.loss import LossAndRecovery
from intoer_nav.guidance.notices import Notices
from intoer_nav.guidance.places import Arrival, Places
from intoer_nav.guidance.progress import Progress
from intoer_nav.guidance.settings import Settings
from intoer_nav.guidance.steering import Steering
from intoer_nav.guidance.straying import Straying
from intoer_nav.guidance.turns import Turns
from intoer_nav.guidance.wording import Wording
from intoer_nav.routes.route import Route
from intoer_nav.tracking.position import Position, State


class Cues:
    def __init__(
        self, words: Wording, settings: Settings, way_back: Callable[[Route], Route | None]
    ) -> None:
        self.itinerary = cache(Itinerary)
        self.fix: Fix | None = None  # of the newest position
        self.progress = progress = Progress()
        self.arrival = Arrival(words, progress, way_back)
        self._hazards = Hazards(words, progress)
        self.loss = LossAndRecovery(words, progress, self._hazards)
        self._steering = Steering(words, progress) if settings.steering else None
        self._turns = Turns(words, progress, self._steering)
        self._places = Places(words, progress, settings.verbosity)
        self._notices = Notices(words, progress, settings.verbosity)
        self._straying = Straying(words, progress)

    def follow(self, position: Position, *, can_see: bool = True) -> list[Message]:
        self.fix = fix = self._fix(position)
        if fix and fix.confirmed:
            return self._confirmed(fix)
        last = self.progress.last
        hedged = []
        if fix and last and fix.itinerary is last.itinerary:
            hedged = self._coasting(fix, last)
        elif last and position.state is State.UNCERTAIN:
            hedged = list(self._hazards.unplaced(position.time_s, last))
        return [*hedged, *self.loss.unconfirmed(position, can_see=can_see)]

    def _fix(self, position: Position) -> Fix | None:
        if position.route is None or position.map_frame is None or not is_fix(position):
            return None
        return Fix(self.itinerary(position.route), position, position.map_frame)

    def _confirmed(self, fix: Fix) -> list[Message]:
        self.progress.follow(fix)
        pressing = [*self._hazards.confirmed(fix), *self._turns.confirmed(fix)]
        rest = [*self._places.confirmed(fix), *self.arrival.confirmed(fix)]
        rest += self._corrections(fix)
        destination = self.arrival.destination(fix.itinerary)
        rest += self._notices.confirmed(fix, destination, busy=bool(pressing or rest))
        return [*pressing, *self.loss.confirmed(fix, busy=bool(pressing or rest)), *rest]

    def _coasting(self, fix: Fix, last: Fix) -> list[Message]:
        self.progress.follow(fix)
        return [
            *self._hazards.coasting(fix, last),
            *self._turns.coasting(fix, last),
            *self.arrival.coasting(fix, last),
            *self._corrections(fix),
        ]

    def _corrections(self, fix: Fix) -> list[Message]:
        return [
            *self._straying.follow(fix),
            *(self._steering.follow(fix) if self._steering else ()),
        ]
