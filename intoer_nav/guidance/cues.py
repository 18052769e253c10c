"""A position in, and out every cue that it calls for and that has not been heard."""

import math
from collections.abc import Iterator
from dataclasses import replace

from intoer_nav.guidance.announcement import Announcement, Rank
from intoer_nav.guidance.delivery import SpeakingTime
from intoer_nav.guidance.destination import Destination
from intoer_nav.guidance.gaps import Reach
from intoer_nav.guidance.hazards import Hazards
from intoer_nav.guidance.itinerary import AT_HAZARD, Ending, Fix
from intoer_nav.guidance.journey import Journey
from intoer_nav.guidance.junctions import junction_cues
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.loss import LossAndRecovery
from intoer_nav.guidance.mark_cues import MarkCues
from intoer_nav.guidance.places import Places
from intoer_nav.guidance.precedence import STEERING
from intoer_nav.guidance.progress import BROKEN_AFTER_S, WAVER_S, Progress
from intoer_nav.guidance.schedule import Heard
from intoer_nav.guidance.settings import Settings, Verbosity
from intoer_nav.guidance.spent import Spent
from intoer_nav.guidance.steering import VEERING_M, Steering
from intoer_nav.guidance.straying import Straying
from intoer_nav.guidance.table import LIKELY, PLAUSIBLE
from intoer_nav.guidance.turns import Turns
from intoer_nav.guidance.wording import Wording
from intoer_nav.network.ground import Network
from intoer_nav.tracking.position import Doubt, Position, State
from intoer_nav.tracking.transitions import STANDING_PACE

REASSURE_EVERY = Reach(10, 10)


class Cues:
    def __init__(
        self,
        words: Wording,
        settings: Settings,
        heard: Heard,
        speaking_s: SpeakingTime,
    ) -> None:
        self.journey = Journey(Network(()))
        self.fix: Fix | None = None  # of the newest position, if it is confirmed or carried on
        self.likeliest: Fix | None = None  # otherwise, the place that probably fits
        self.progress, self.spent = Progress(), Spent(heard)
        marks, progress = MarkCues(words, self.spent, speaking_s), self.progress
        self._destination = Destination(marks, progress, heard)
        self.loss = LossAndRecovery(words, progress, heard)
        self._steering = Steering(words, progress) if settings.steering else None
        self._hazards, self._turns = (
            Hazards(marks, progress),
            Turns(marks, progress, self._steering),
        )
        self._places = Places(marks, progress, settings.verbosity)
        self._straying = Straying(words, progress, heard)
        self._marks = marks
        self._words, self._reassures = words, settings.verbosity is Verbosity.DETAILED
        self._spoke_at_s = math.inf

    def use(self, network: Network) -> None:
        """The wearer's choices hold, where their routes are still there."""
        old, self.journey = self.journey, Journey(network)
        preferred = network.number.get(old.preferred.id) if old.preferred else None
        self.journey.prefer(None if preferred is None else network.routes[preferred])
        if old.goal:
            same = (p for p in self.journey.places if set(p.ids) & set(old.goal.ids))
            self.journey.head_for(next(same, None))
        if self.progress.last and self.progress.last.route.id not in network.number:
            self.progress.last = None

    def follow(self, position: Position, *, can_see: bool = True) -> list[Cue]:
        self.fix = fix = self._followed(position)
        if fix:
            self.progress.follow(fix)
        fixes = [fix] if fix and fix.confirmed else [*self._plausible(position, fix)]
        fixes += self._down_branches(fix) if fix else ()
        self.spent.rearm(fixes, position.time_s)
        warnings = [cue for one in fixes for cue in self._hazards.cues(one)]
        cues = warnings if len(fixes) == 1 else _soonest_of_each(warnings)
        if fix and (last := self.progress.last):
            cues += self._turns.cues(fix, last)
            if fix.confirmed:
                cues += self._places.cues(fix)
                planned = bool(self.journey.plan and self.journey.plan.legs)
                if not (self.progress.backward or fix.on_silent_stretch):
                    cues += junction_cues(self._marks, fix, planned=planned)
            cues += self._destination.cues(self.journey, fix, last)
            cues += self._straying.follow(fix)
            cues += self._steering.follow(fix) if self._steering else ()
        likely = (one for one in fixes if not one.followed and one.probability >= LIKELY)
        self.likeliest = None if fix else next(likely, None)
        if not (fix and fix.confirmed):
            return [
                *cues,
                *self.loss.unconfirmed(
                    position, self.likeliest, can_see=can_see, expected=self._is_changing_route()
                ),
            ]
        busy = any(cue.due_s <= fix.time_s for cue in cues)
        return [*self.loss.confirmed(fix, busy=busy), *cues, *self._reassurance(fix)]

    def begun(self, said: Announcement) -> None:
        if said.kind in (Kind.TURN, Kind.MAYBE_TURN):
            self._turns.called(self.fix)
        if self._steering and said.kind in STEERING:
            self._steering.advised()
        if said.kind in (Kind.TURN, Kind.MAYBE_TURN) or said.rank is Rank.CORRECTION:
            self.progress.directed_s = said.end_s
        self._spoke_at_s = self.fix.along_s if self.fix else math.inf

    def _followed(self, position: Position) -> Fix | None:
        route, frame, last = position.route, position.map_frame, self.progress.last
        if route is None or frame is None:
            return None
        if position.state is State.CONFIRMED:
            if not self.progress.settled and position.pace > STANDING_PACE:
                # The pace is not yet known well, and early is safer than late.
                position = replace(position, pace=max(position.pace, 1))
            itinerary, along_s = self.journey.follow(route, frame)
            return Fix(itinerary, position, along_s)
        if not (last and position.state is State.UNCERTAIN and position.doubt is Doubt.COASTING):
            return None
        itinerary, along_s = self.journey.place(route, frame)
        slack_s = float(position.time_s - last.time_s >= WAVER_S)
        return (
            Fix(itinerary, position, along_s, LIKELY, slack_s)
            if itinerary is last.itinerary
            else None
        )

    def _plausible(self, position: Position, followed: Fix | None) -> Iterator[Fix]:
        if followed:
            yield followed
        if followed and followed.metric:
            return
        last = self.progress.last
        unseen_s = position.time_s - last.time_s if last else math.inf
        if last and WAVER_S <= unseen_s <= BROKEN_AFTER_S and position.state is not State.LOST:
            # Whatever the pictures suggest, the walker may have gone straight on.
            onward = Position(position.time_s, pace=last.position.pace)
            slack_s = 1 + unseen_s * max(1.0, last.position.pace)
            yield Fix(last.itinerary, onward, last.along_s, PLAUSIBLE, slack_s)
        for one in position.hypotheses:
            if one.probability >= PLAUSIBLE:
                itinerary, along_s = self.journey.place(one.route, one.map_frame)
                yield Fix(
                    itinerary,
                    position,
                    along_s,
                    one.probability,
                    max(1.0, 2 * one.spread_s),
                    followed=False,
                )

    def _down_branches(self, fix: Fix) -> Iterator[Fix]:
        """Whichever way the walker is expected to go, they may take another."""
        hazards = [mark for fork in fix.forks for mark in fork.hazards if mark not in fix.hazards]
        if ahead := [mark for mark in hazards if mark.along_s >= fix.along_s]:
            astray = Fix(
                fix.itinerary, Position(fix.time_s, pace=fix.position.pace), fix.along_s, PLAUSIBLE
            )
            astray.hazards = sorted(ahead, key=lambda mark: mark.along_s)
            yield astray

    def _is_changing_route(self) -> bool:
        if (last := self.progress.last) is None:
            return False
        itinerary, preferred = last.itinerary, self.journey.preferred
        at_end = not last.gap(itinerary.end.along_s).ahead_by(AT_HAZARD)
        return at_end and (itinerary.ending is Ending.JOIN or preferred not in (None, last.route))

    def _reassurance(self, fix: Fix) -> Iterator[Cue]:
        if self.progress.previous is None or self.progress.backward or fix.on_silent_stretch:
            self._spoke_at_s = fix.along_s
        on_path = fix.metric is None or abs(fix.metric.offset_m) < VEERING_M
        self._spoke_at_s = min(self._spoke_at_s, fix.along_s)
        if self._reassures and on_path and fix.gap(self._spoke_at_s).behind_by(REASSURE_EVERY):
            phrase = self._words.tell("steer.reassure")
            yield Cue.of(Kind.REASSURANCE, phrase, key=Kind.REASSURANCE, expires_s=fix.time_s)


def _soonest_of_each(cues: list[Cue]) -> list[Cue]:
    by_key: dict[object, Cue] = {}
    for cue in sorted(cues, key=lambda cue: cue.due_s):
        by_key.setdefault(cue.key, cue)
    return list(by_key.values())
