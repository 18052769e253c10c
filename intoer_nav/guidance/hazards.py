"""Warning of marked hazards, from either side, and early when the position is in doubt."""

from collections.abc import Iterator

from intoer_nav.guidance.itinerary import HERE, Fix, Gap, Reach, end_of
from intoer_nav.guidance.kinds import Kind, Message
from intoer_nav.guidance.notices import NOTICE, in_distance
from intoer_nav.guidance.progress import (
    BROKEN_AFTER_S,
    FACING_BACK_DEG,
    WAVER_S,
    Latch,
    Progress,
    rearm_warnings,
)
from intoer_nav.guidance.wording import Phrase, Wording
from intoer_nav.routes.marks import Mark
from intoer_nav.tracking.position import Position

ACT = Reach(2.0, 2.5)
WELL_PAST = Reach(1.5, 2.0)
EARLY_NOTICE = Reach(9, 8)
EARLY_ACT = Reach(3, 3.5)
AHEAD_WHEN_LOST = Reach(24, 20)


class Hazards:
    def __init__(self, words: Wording, progress: Progress) -> None:
        self._words, self._progress = words, progress
        self._warned, self._hinted_near, self._left = (Latch(Reach(4, 7)) for _ in range(3))
        self._noticed, self._hinted = (Latch(Reach(11, 13)) for _ in range(2))

    def confirmed(self, fix: Fix) -> Iterator[Message]:
        latches = self._warned, self._hinted_near, self._left, self._noticed, self._hinted
        rearm_warnings(self._progress, fix, *latches)
        words = self._words
        for mark in fix.hazards:
            gap = self._gap(fix, mark)
            stepped_over = self._progress.just_crossed(mark.frame) and not gap.behind_by(NOTICE)
            if (gap.within(ACT, ACT) or stepped_over) and self._warned.fire(fix, mark):
                self._noticed.fire(fix, mark)
                warning = words.tell("mark.hazard_here", hazard=words.hazard(mark))
                note = words.sentence(Phrase(mark.note)) if mark.note else None
                yield Message(Kind.HAZARD, words.joined(warning, note), mark.name)
            elif gap.within(HERE, NOTICE) and self._noticed.fire(fix, mark):
                what = words.at_landmark(words.hazard(mark), fix.route, mark)
                notice = in_distance(words, fix, gap, what)
                notice = notice or words.tell("mark.hazard_ahead", hazard=what)
                yield Message(Kind.HAZARD_AHEAD, notice, mark.name)
            elif self._has_left(fix, mark, gap):
                passed = words.tell("mark.hazard_passed", hazard=words.hazard(mark))
                yield Message(Kind.HAZARD_PASSED, passed, mark.name)

    def coasting(self, fix: Fix, last: Fix) -> Iterator[Message]:
        unseen_s = fix.time_s - last.time_s
        for mark in fix.hazards:
            gap = self._gap(fix, mark)
            if self._has_turned_back_to(fix, gap):
                gap = gap.reversed()
            elif self._warned.is_spent(fix, mark) or self._gap(last, mark).behind_by(HERE):
                continue
            elif gap.metres is None:  # the walker may have kept going while the estimate stood
                gap = Gap(None, min(gap.seconds, self._gap(last, mark).seconds - unseen_s))
            if not gap.ahead_by(EARLY_ACT):
                key, due = "hedged.hazard_near", self._hinted_near.fire(fix, mark)
            else:
                early = unseen_s >= WAVER_S and not gap.ahead_by(EARLY_NOTICE)
                unheard = early and not self._noticed.is_spent(fix, mark)
                key, due = "hedged.hazard_ahead", unheard and self._hinted.fire(fix, mark)
            if due:
                hedged = self._words.tell(key, hazard=self._words.hazard(mark))
                yield Message(Kind.MAYBE_HAZARD, hedged, mark.name)

    def unplaced(self, time_s: float, last: Fix) -> Iterator[Message]:
        """The estimate has leapt to a look-alike, but the walker has likelier gone straight on."""
        if time_s - last.time_s <= BROKEN_AFTER_S:
            yield from self.coasting(Fix(last.itinerary, Position(time_s), last.frame), last)

    def when_lost(self, last: Fix) -> list[Phrase]:
        """The hazard that the walker was on, and those they were heading for, nearest first."""
        phrases = []
        for mark in last.hazards[:: -1 if self._progress.backward else 1]:
            gap = self._gap(last, mark)
            if gap.within(Reach(0.5, 1), HERE):
                hazard = self._words.hazard(mark)
                phrases.append(self._words.tell("position.was_at_hazard", hazard=hazard))
            elif gap.within(HERE, AHEAD_WHEN_LOST):
                phrases.append(self._words.tell(f"hazard_was_ahead.{mark.hazard}"))
        return list(dict.fromkeys(phrases))

    def _gap(self, fix: Fix, mark: Mark) -> Gap:
        gap = fix.gap_to_stretch(mark)
        if self._progress.backward:
            return gap.reversed()
        # Where the recorder walked slowly, their seconds are too short a warning.
        return Gap(gap.metres, min(gap.seconds, gap.seconds / self._progress.pace_ratio))

    def _has_turned_back_to(self, fix: Fix, gap: Gap) -> bool:
        """Facing a hazard just passed, which may be reached before the change of way is known."""
        facing_back = fix.metric is not None and abs(fix.metric.heading_deg) > FACING_BACK_DEG
        close_behind = gap.behind_by(HERE) and not gap.behind_by(EARLY_ACT)
        return facing_back and close_behind and not self._progress.backward

    def _has_left(self, fix: Fix, mark: Mark, gap: Gap) -> bool:
        """Said late rather than early: too soon, it would be heard in the road."""
        previous = self._progress.previous
        return (
            end_of(mark) > mark.frame
            and fix.frame > end_of(mark)
            and gap.behind_by(WELL_PAST)
            and previous is not None
            and not self._gap(previous, mark).behind_by(WELL_PAST)
            and self._left.fire(fix, mark)
        )
