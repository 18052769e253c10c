"""Warning of marked hazards, early enough for every word to be heard before they are reached."""

import math
from collections.abc import Iterator
from typing import Any

from intoer_nav.guidance import table
from intoer_nav.guidance.announcement import Phrase, Priority, Rank
from intoer_nav.guidance.delivery import PAUSE_S
from intoer_nav.guidance.gaps import HERE, Gap
from intoer_nav.guidance.itinerary import Fix
from intoer_nav.guidance.kinds import Cue
from intoer_nav.guidance.mark_cues import FORESEEN_S, MarkCues
from intoer_nav.guidance.progress import FACING_BACK_DEG, Progress
from intoer_nav.guidance.spent import Topic
from intoer_nav.guidance.wording import turn_deg
from intoer_nav.network.waypoints import Waypoint
from intoer_nav.routes.route import WALKING_PACE_M_S

REACTION_S = 1.0  # between a warning's last word and the hazard
CLOSE_S = 3.1  # of walking: hazards so close together are warned of in one breath


class Hazards:
    def __init__(self, marks: MarkCues, progress: Progress) -> None:
        self._marks, self._words, self._progress = marks, marks.words, progress

    def cues(self, fix: Fix) -> Iterator[Cue]:
        backward = self._progress.backward and fix.followed
        ahead = [
            (mark, *self._approach(fix, mark)) for mark in fix.hazards[:: -1 if backward else 1]
        ]
        starts_s, pace = self._latest_starts_s(fix, ahead), max(1.0, fix.position.pace)
        before: tuple[Waypoint, Gap] | None = None
        lead_s = 0.0  # by which the first of a close group is nearer than this one
        for mark, gap, turned in ahead:
            apart_s = gap.seconds - before[1].seconds if before else math.inf
            lead_s = lead_s + apart_s if apart_s <= CLOSE_S and fix.confirmed else 0.0
            early_s = max(
                lead_s + table.NOTICE.seconds * (pace - 1) + _short_cut_s(fix, mark),
                gap.seconds_until(table.NOTICE) - starts_s[mark],
            )
            yield from self._warnings(fix, mark, gap, turned, early_s, before and before[0])
            if fix.confirmed and not turned:
                yield from self._afterwards(fix, mark, gap)
            before = mark, gap

    def _approach(self, fix: Fix, mark: Waypoint) -> tuple[Gap, bool]:
        """Also whether the walker comes at it against the route's direction."""
        gap = fix.gap_to_stretch(mark)
        # A hazard just passed may be reached again before the change of way is known.
        facing_back = fix.metric is not None and abs(fix.metric.heading_deg) > FACING_BACK_DEG
        turned = fix.followed and (self._progress.backward or (facing_back and gap.behind_by(HERE)))
        return gap.reversed() if turned else gap, turned

    def _latest_starts_s(
        self, fix: Fix, ahead: list[tuple[Waypoint, Gap, bool]]
    ) -> dict[Waypoint, float]:
        """How much ground each warning can wait, and still leave time for those after it."""
        pace, speaking_s = max(1.0, fix.position.pace), self._marks.speaking_s
        turns = [
            (fix.gap(m.along_s).seconds, self._words.turn(m)) for m in fix.marks[::-1] if m.turn
        ]
        starts_s, start_s = {}, math.inf
        for mark, gap, turned in ahead[::-1]:
            if gap.seconds > 0 and not self._is_warned_of(fix, mark, turned):
                words_s = pace * (speaking_s(self._longest_warning(fix, mark)) + PAUSE_S)
                start_s = min(start_s, gap.seconds - 2 * REACTION_S * pace) - words_s
                for turn_s, call in turns:  # each is called on the spot, so make way for it
                    call_s = turn_s - pace * (speaking_s(call) + REACTION_S)
                    if turn_s > 0 and start_s < turn_s + pace * REACTION_S:
                        start_s = min(start_s, call_s - words_s)
            starts_s[mark] = start_s
        return starts_s

    def _longest_warning(self, fix: Fix, mark: Waypoint) -> Phrase:
        words, what = self._words, self._words.hazard(mark)
        if fix.metric is None:
            return words.tell("mark.hazard_ahead", what=what)
        return words.tell("mark.in_distance", distance=words.distance(table.NOTICE_M), what=what)

    def _warnings(
        self,
        fix: Fix,
        mark: Waypoint,
        gap: Gap,
        turned: bool,
        early_s: float,
        before: Waypoint | None,
    ) -> Iterator[Cue]:
        what, pace = self._words.hazard(mark), max(1.0, fix.position.pace)
        reached_s = fix.time_s + (gap.seconds - fix.slack_s) / pace
        first = {"rank": Rank.PRESSING, "deadline_s": reached_s - REACTION_S}
        again = {"rank": Rank.REMINDER, "deadline_s": reached_s - REACTION_S / 2}
        details: dict[str, Any] = {"backward": turned}
        details |= again if self._is_warned_of(fix, mark, turned) else first
        if fix.confirmed and before:
            sequel = self._words.tell("mark.hazard_next", what=what)
            details |= {"follows": before, "sequel": sequel}
        notice, call = table.HAZARD_NOTICE, table.HAZARD_CALL
        call_s = fix.slack_s + call.lead.seconds * (pace - 1)
        if gap.seconds_until(call.lead) > call_s:
            early_s = fix.slack_s + min(early_s, FORESEEN_S * pace - notice.lead.seconds)
            yield from self._marks.cue(notice, fix, mark, what, gap, early_s=early_s, **details)
            details |= again
        yield from self._marks.cue(call, fix, mark, what, gap, early_s=call_s, **details)

    def _afterwards(self, fix: Fix, mark: Waypoint, gap: Gap) -> Iterator[Cue]:
        what = self._words.hazard(mark)
        if mark.note and self._is_warned_of(fix, mark, turned=False):
            yield from self._marks.cue(
                table.HAZARD_NOTE,
                fix,
                mark,
                Phrase(mark.note),
                gap,
                priority=Priority.URGENT,
                rank=Rank.NOTICE,
                heading=self._words.tell("mark.heading", what=what),
                deadline_s=fix.time_s + abs(gap.seconds),  # the nearest first
            )
        if mark.end_s > mark.along_s and self._progress.walked_up_to(mark.end_s):
            yield from self._marks.cue(table.HAZARD_END, fix, mark, what, gap)

    def _is_warned_of(self, fix: Fix, mark: Waypoint, turned: bool) -> bool:
        return any(
            Topic(rule.name, mark, hedged, turned) in self._marks.spent
            for rule in (table.HAZARD_NOTICE, table.HAZARD_CALL)
            for hedged in {False, not fix.confirmed}
        )


def _short_cut_s(fix: Fix, hazard: Waypoint) -> float:
    """Somebody on the inside of a corner reaches what lies beyond it sooner than the route does."""
    offset_m = fix.metric.offset_m if fix.metric else 0.0
    corners = (
        turn_deg(m) for m in fix.marks if m.turn and fix.along_s < m.along_s <= hazard.along_s
    )
    inside_deg = max((min(abs(deg), 120) for deg in corners if deg * offset_m > 0), default=0)
    return 2 * abs(offset_m) * math.tan(math.radians(inside_deg / 2)) / WALKING_PACE_M_S
