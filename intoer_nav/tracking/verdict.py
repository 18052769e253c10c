"""Deciding from each frame's result whether the position is confirmed, uncertain or lost."""

import math
from dataclasses import replace

from intoer_nav.network.atlas import TWINS_APART_S, Atlas
from intoer_nav.tracking.chance import NEVER_CHANCE_INLIERS
from intoer_nav.tracking.fixes import Verification
from intoer_nav.tracking.motion import Motion
from intoer_nav.tracking.position import Doubt, Position, State
from intoer_nav.tracking.search import SearchResult
from intoer_nav.tracking.trust import Clue, Trail, Trust, weight_of

FIX_HOLDS_S = 1.5  # until the next look
MISS_FORGIVEN_S = 0.65  # one blurred frame of many is no reason for doubt
UNCERTAIN_FOR_S = 8.0
LEAST_BELIEF = 0.9
OUTDONE_AT, STANDS_OUT_AT = 1.4, 0.7  # a rival's inliers as a share of this place's
LEAP_EVIDENCE, LEAP_AFTER_S = 3.0, 2.5
FAINT_INLIERS = 20
FAINT_AFTER_GAP_S = 3.5


class Verdict:
    def __init__(self, atlas: Atlas, motion: Motion) -> None:
        self._atlas, self._motion, self._trust = atlas, motion, Trust()
        self.last = Position(-math.inf)  # of the last frame looked at
        self._axis_s = 0.0
        self._confirmed: Clue | None = None
        self._trail: Trail | None = None  # which that clue belongs to
        self._hopeful_s = -math.inf  # when the present spell of doubt began
        self._fitted_s = -math.inf  # when any place last fitted

    def judge(self, result: SearchResult, time_s: float, elapsed_s: float) -> Position:
        here = result.here
        clue = self._clue(result, here, time_s) if here else None
        trail = self._trust.update(clue, elapsed_s)
        position = self._at(Position(time_s, sighting=result.sighting), result.axis_s)
        if trail and trail.proven and self._leaves_lift(position):
            trail.doubt()
        if here and trail and self._confirms(result, here, trail):
            self._confirmed, self._trail, self._hopeful_s = clue, trail, time_s
            position = replace(position, state=State.CONFIRMED, support=(here.match, *here.beside))
        else:
            position = self._doubted(position, result, trail)
        self._fitted_s = time_s if here else self._fitted_s
        self._axis_s, self.last = result.axis_s, self._timed_out(position)
        return self.last

    def renew(self, time_s: float) -> Position:
        """The view is the one last judged, so the verdict on it stands."""
        if self.last.state is State.CONFIRMED and self._confirmed:
            self._confirmed = replace(self._confirmed, time_s=time_s)
            self._hopeful_s = self._fitted_s = time_s
        self.last = replace(self.last, time_s=time_s, sighting=None, support=())
        return self._timed_out(self.last)

    def carried_to(self, time_s: float) -> Position:
        """The position between the frames that are looked at."""
        position = replace(self.last, time_s=time_s, sighting=None, support=())
        if position.state is State.CONFIRMED:
            unseen_s = min(max(time_s - self.last.time_s, 0), FIX_HOLDS_S)
            position = self._at(position, self._axis_s + self._motion.pace * unseen_s)
            if self._unconfirmed_for_s(time_s) > FIX_HOLDS_S:
                position = replace(position, state=State.UNCERTAIN, doubt=Doubt.COASTING)
        if time_s - self.last.time_s > UNCERTAIN_FOR_S:
            position = replace(position, doubt=None, rival=None)
        return self._timed_out(position)

    def _clue(self, result: SearchResult, here: Verification, time_s: float) -> Clue:
        route_of, rival_share, rivalry = self._atlas.route_number, 0.0, 0.0
        for rival in result.rivals:
            # A few metres on, the same scenery is in view, and a fair match is only natural.
            nearby = abs(rival.axis_s - here.axis_s) <= TWINS_APART_S
            share = rival.inliers / here.inliers * (0.5 if nearby else 1)
            rivalry = max(rivalry, share)
            if route_of[rival.match.entry] == route_of[here.match.entry]:
                rival_share = max(rival_share, share)
        weight, novelty = weight_of(here, rival_share), self._motion.novelty
        return Clue(time_s, result.axis_s, weight, rivalry, novelty, here.strength)

    def _leaves_lift(self, position: Position) -> bool:
        """A lift looks the same whichever floor it opens on."""
        route = position.route
        if route is None or position.map_frame is None or not route.lift_exits_s:
            return False
        before, before_frame = self._atlas.locate(self._axis_s)
        passed = (route.walking_s(before_frame), route.walking_s(position.map_frame))
        return before is route and any(passed[0] < s <= passed[1] for s in route.lift_exits_s)

    def _confirms(self, result: SearchResult, here: Verification, trail: Trail) -> bool:
        # A faint match can be chance, or scenery that stays in view as the walker moves on.
        stuck = self._motion.novelty > 0.5 and self._motion.pace < 0.4
        interrupted = trail.last.time_s - self._fitted_s > FAINT_AFTER_GAP_S
        if here.inliers < FAINT_INLIERS and (stuck or interrupted):
            return False
        # To take a position up again, a match no better than chance allows must at least stand out.
        regaining = self.last.state is not State.CONFIRMED and here.strength < NEVER_CHANCE_INLIERS
        bar = (STANDS_OUT_AT if regaining else OUTDONE_AT) * here.inliers
        outdone = result.rival is not None and result.rival.inliers >= bar
        return trail.proven and result.belief >= LEAST_BELIEF and not outdone

    def _doubted(self, position: Position, result: SearchResult, trail: Trail | None) -> Position:
        time_s, last = position.time_s, self._confirmed
        unconfirmed_s = self._unconfirmed_for_s(time_s)
        if last and self._trail and unconfirmed_s <= UNCERTAIN_FOR_S:
            follows = self._trail.leads_to(result.axis_s, time_s)
            forgiven = unconfirmed_s <= MISS_FORGIVEN_S and self._trail.proven
            if follows and forgiven and not result.rival:
                return replace(position, state=State.CONFIRMED)
            # One good match elsewhere is likelier a look-alike than a leap.
            leapt = trail and (trail.evidence >= LEAP_EVIDENCE or unconfirmed_s > LEAP_AFTER_S)
            if not follows and not leapt:
                position = self._at(position, last.axis_s + self._motion.pace * unconfirmed_s)
            if follows or not leapt:
                return replace(position, state=State.UNCERTAIN, doubt=Doubt.COASTING)
        if not trail:
            return position
        if time_s - self._fitted_s > UNCERTAIN_FOR_S:
            self._hopeful_s = time_s
        if result.rival and trail.is_contested:
            rival = self._atlas.locate(result.rival.axis_s)[0]
            return replace(position, state=State.UNCERTAIN, doubt=Doubt.AMBIGUOUS, rival=rival)
        return replace(position, state=State.UNCERTAIN, doubt=Doubt.UNPROVEN)

    def _timed_out(self, position: Position) -> Position:
        """Doubt lasts only so long. A lost position still tells what fits, for whoever asks."""
        overdue = position.time_s - self._hopeful_s > UNCERTAIN_FOR_S
        if position.state is not State.UNCERTAIN or not overdue:
            return position
        doubt = None if position.doubt is Doubt.COASTING else position.doubt
        return replace(position, state=State.LOST, doubt=doubt)

    def _unconfirmed_for_s(self, time_s: float) -> float:
        return time_s - self._confirmed.time_s if self._confirmed else math.inf

    def _at(self, position: Position, axis_s: float) -> Position:
        route, map_frame = self._atlas.locate(axis_s)
        return replace(position, route=route, map_frame=map_frame)
