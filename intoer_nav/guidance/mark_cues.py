"""Applying a row of the table to a mark: whether its cue is due, and by when it must be heard."""

import math
from collections.abc import Iterator
from typing import Any

from intoer_nav.guidance.announcement import Phrase, Rank
from intoer_nav.guidance.delivery import SpeakingTime
from intoer_nav.guidance.gaps import HERE, Gap
from intoer_nav.guidance.itinerary import Fix
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.spent import Spent, Topic
from intoer_nav.guidance.table import NOTICE, NOTICE_M, Rule
from intoer_nav.guidance.wording import Wording
from intoer_nav.network.waypoints import Waypoint

FORESEEN_S = 12.0  # a warning is given this far ahead at most, and the voice kept free for it
ACTS_AFTER_S = 0.5  # from the last word
ROUGH_M = 1.5  # of uncertainty: a turn call is hedged beyond it


class MarkCues:
    def __init__(self, words: Wording, spent: Spent, speaking_s: SpeakingTime) -> None:
        self.words, self.spent, self.speaking_s = words, spent, speaking_s

    def cue(
        self,
        rule: Rule,
        fix: Fix,
        mark: Waypoint,
        what: Phrase,
        gap: Gap | None = None,
        *,
        backward: bool = False,
        early_s: float = 0.0,
        **details: Any,
    ) -> Iterator[Cue]:
        """The cue, unless it is spent, out of its window, or beyond the evidence.

        `early_s`, in the recording's seconds, is added to the lead. A warning or a turn call is
        also given while it is still to come, so that the voice is free for it.
        """
        rough = rule.kind is Kind.TURN and fix.uncertainty_m > ROUGH_M
        hedge = rule.hedge if rough or not fix.confirmed else None
        if not fix.confirmed and (hedge is None or fix.probability < hedge.probability):
            return
        sure = Topic(rule.name, mark, backward=backward)
        # A turn is called once, however it was worded: a walker turns each time.
        topic = sure._replace(hedged=bool(hedge) and rule.kind is not Kind.TURN)
        gap = gap or fix.gap(mark.along_s)
        wait_s, left_s = gap.seconds_until(rule.lead) - early_s, gap.seconds_until(rule.deadline)
        if left_s < -1e-6 or wait_s > FORESEEN_S or sure in self.spent or topic in self.spent:
            return
        kind, key = (hedge.kind, hedge.words) if hedge else (rule.kind, rule.words)
        usual = {"key": topic, "subject": mark, "place": mark.name}
        cue = Cue.of(kind, self._phrase(key, rule, fix, gap, what), **usual | details)
        pace = max(fix.position.pace, 1e-3)
        if rule.kind in (Kind.TURN, Kind.HAZARD):  # the words must end in time to act
            needed_s = self.speaking_s(cue.phrase) + ACTS_AFTER_S
            wait_s = min(wait_s, gap.seconds_until(HERE) - needed_s * pace)
        if wait_s > 1e-6:
            if cue.rank < Rank.REMINDER:
                return
            cue.due_s = fix.time_s + wait_s / pace
        self.spent.watch(topic, rule, fix.time_s, early_s)
        cue.expires_s = fix.time_s + max(left_s, 0) / pace
        yield cue

    def _phrase(self, key: str, rule: Rule, fix: Fix, gap: Gap, what: Phrase) -> Phrase:
        words = self.words
        if rule.lead is not NOTICE or gap.metres is None or not fix.confirmed:
            return words.sentence(what) if key == "mark.itself" else words.tell(key, what=what)
        # One stride either way is all the same, so the words don't depend on the frame rate.
        metres = NOTICE_M if math.isclose(gap.metres, NOTICE_M, abs_tol=1) else gap.metres
        distance = words.distance(metres, fix.uncertainty_m)
        return words.tell("mark.in_distance", distance=distance, what=what)
