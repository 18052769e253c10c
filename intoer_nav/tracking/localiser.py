"""Frames in, positions out: each one confirmed, uncertain or lost."""

import math
from dataclasses import replace

from intoer_nav.frame import Frame
from intoer_nav.routes.atlas import Atlas
from intoer_nav.tracking.belief import Belief
from intoer_nav.tracking.levelling import Leveller
from intoer_nav.tracking.motion import Motion
from intoer_nav.tracking.position import Doubt, Position, State
from intoer_nav.tracking.search import Finding, Search
from intoer_nav.tracking.trust import Trail, Trust, weight_of
from intoer_nav.vision.geometry import Geometry
from intoer_nav.vision.picture import Picture

LOOK_EVERY_S = 0.19
STANDING_LOOK_EVERY_S = 0.79
FIX_HOLDS_S = 1.5  # until the next look
MISS_FORGIVEN_S = 0.65  # one blurred frame of many is no reason for doubt
UNCERTAIN_FOR_S = 8.0
LEAST_BELIEF = 0.9
OUTDONE_AT, EQUAL_AT = 1.4, 0.8  # the rival's inliers as a share of this place's


class Localiser:
    def __init__(self, atlas: Atlas, geometry: Geometry = Geometry.FUNDAMENTAL) -> None:
        self._atlas, self._search = atlas, Search(atlas, geometry)
        self._leveller, self._motion, self._trust = Leveller(atlas), Motion(), Trust()
        self._last = Position(-math.inf)  # of the last frame looked at
        self._axis_s = 0.0
        self._confirmed: Trail | None = None
        self._confirmed_s = -math.inf
        self._hopeful_s = -math.inf  # when the present spell of doubt began
        self._fitted_s = -math.inf  # when an unproven place last fitted

    def update(self, frame: Frame) -> Position:
        elapsed_s = frame.time_s - self._last.time_s
        resting = self._motion.is_standing and self._last.doubt is not Doubt.COASTING
        if elapsed_s < (STANDING_LOOK_EVERY_S if resting else LOOK_EVERY_S):
            return self.tick(frame.time_s)
        finding = self._look(frame, elapsed_s)
        self._last = self._judge(finding, frame.time_s, min(elapsed_s, 60.0))
        return self._last

    def tick(self, time_s: float) -> Position:
        position = replace(self._last, time_s=time_s, sighting=None, support=())
        if position.state is State.CONFIRMED:
            unseen_s = min(time_s - self._last.time_s, FIX_HOLDS_S)
            position = self._at(position, self._axis_s + self._motion.pace * max(unseen_s, 0))
            if time_s - self._confirmed_s > FIX_HOLDS_S:
                position = replace(position, state=State.UNCERTAIN, doubt=Doubt.COASTING)
        return self._timed_out(position)

    def choose_route(self, route_id: str | None) -> None:
        numbers = [n for n, route in enumerate(self._atlas.routes) if route.id == route_id]
        self._search.only_route = numbers[0] if numbers else None
        if numbers and self._last.route is not self._atlas.routes[numbers[0]]:
            self._search.belief, self._trust = Belief(), Trust()
            self._last, self._confirmed = Position(self._last.time_s), None

    def _look(self, frame: Frame, elapsed_s: float) -> Finding:
        picture, descriptor = self._leveller.level(Picture.of(frame.view.image))
        motion = self._motion
        motion.see(frame.time_s, descriptor)
        self._search.belief.walk(elapsed_s, max(motion.pace, 0.7 * motion.novelty))
        finding = self._search.run(
            descriptor,
            self._atlas.models.find_points(picture),
            weight_s=min(elapsed_s, 1.0) * max(motion.novelty, 0.3),
            sure=self._last.state is State.CONFIRMED,
        )
        best = finding.here or finding.rival
        self._leveller.learn(frame.time_s, best.match if best else None)
        return finding

    def _judge(self, finding: Finding, time_s: float, elapsed_s: float) -> Position:
        position = self._at(Position(time_s, sighting=finding.sighting), finding.axis_s)
        trail, rivalry, before_s = None, 0.0, self._axis_s
        if finding.here:
            best = finding.here
            rivalry = finding.rival.inliers / best.inliers if finding.rival else 0.0
            trail = self._trust.follow(finding.axis_s, time_s)
            moving_s = min(elapsed_s, 1.0) * self._motion.novelty
            trail.extend(finding.axis_s, time_s, weight_of(best), rivalry, moving_s)
        self._trust.age(elapsed_s, trail)
        follows_on = trail is not None and abs(finding.axis_s - before_s) < 2 + 3 * elapsed_s
        self._motion.advance(time_s, elapsed_s, finding.axis_s if follows_on else None)
        self._axis_s = finding.axis_s

        sharp = self._search.belief.share_within(finding.axis_s, 3.0) >= LEAST_BELIEF
        if finding.here and trail and trail.proven and sharp and rivalry < OUTDONE_AT:
            self._confirmed, self._confirmed_s, self._hopeful_s = trail, time_s, time_s
            support = (finding.here.match, *finding.here.beside)
            return replace(position, state=State.CONFIRMED, support=support)
        return self._timed_out(self._doubted(position, finding, rivalry))

    def _doubted(self, position: Position, finding: Finding, rivalry: float) -> Position:
        time_s, trail = position.time_s, self._confirmed
        unseen_s = time_s - self._confirmed_s
        if trail and unseen_s <= UNCERTAIN_FOR_S and trail.leads_to(finding.axis_s, time_s):
            if unseen_s <= MISS_FORGIVEN_S and trail.proven and not finding.rival:
                return replace(position, state=State.CONFIRMED)
            return replace(position, state=State.UNCERTAIN, doubt=Doubt.COASTING)
        if trail and unseen_s <= UNCERTAIN_FOR_S and not finding.here:
            # The belief has drifted to a mere resemblance; the last fix is the better guide.
            coasted = self._at(position, trail.axis_s + self._motion.pace * unseen_s)
            return replace(coasted, state=State.UNCERTAIN, doubt=Doubt.COASTING)
        if not finding.here:
            return position
        if time_s - self._fitted_s > UNCERTAIN_FOR_S:
            self._hopeful_s = time_s
        self._fitted_s = time_s
        if finding.rival and rivalry >= EQUAL_AT:
            rival = self._atlas.locate(finding.rival.axis_s)[0]
            return replace(position, state=State.UNCERTAIN, doubt=Doubt.AMBIGUOUS, rival=rival)
        return replace(position, state=State.UNCERTAIN, doubt=Doubt.UNPROVEN)

    def _timed_out(self, position: Position) -> Position:
        """Doubt lasts only so long. A lost position keeps its doubt while something still fits."""
        if (
            position.state is State.UNCERTAIN
            and position.time_s - self._hopeful_s > UNCERTAIN_FOR_S
        ):
            return replace(position, state=State.LOST, doubt=None, rival=None)
        return position

    def _at(self, position: Position, axis_s: float) -> Position:
        route, map_frame = self._atlas.locate(axis_s)
        return replace(position, route=route, map_frame=map_frame)
