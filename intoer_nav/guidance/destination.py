"""Arrival, the end of the recorded way, and what the wearer is told of each plan."""

from collections.abc import Iterator

from intoer_nav.guidance import previews, table
from intoer_nav.guidance.announcement import Rank
from intoer_nav.guidance.itinerary import Ending, Fix
from intoer_nav.guidance.journey import Journey, Plan
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.mark_cues import MarkCues
from intoer_nav.guidance.progress import WAVER_S, Progress
from intoer_nav.guidance.schedule import Heard
from intoer_nav.guidance.spent import Topic
from intoer_nav.guidance.wording import is_place
from intoer_nav.network.places import way_back
from intoer_nav.network.waypoints import Waypoint

APPROACH = table.LAST_PLACE.lead
PLAN = "plan"  # the key of what was said of it


class Destination:
    def __init__(self, marks: MarkCues, progress: Progress, heard: Heard) -> None:
        self._marks, self._words, self._progress, self._heard = marks, marks.words, progress, heard
        self._approaching: Waypoint | None = None  # the end that the walker is walking up to
        self._told: Plan | None = None
        self._telling: Cue | None = None

    def cues(self, journey: Journey, fix: Fix, last: Fix) -> Iterator[Cue]:
        """`last` is confirmed."""
        goal, end = fix.itinerary.destination, fix.itinerary.end
        if fix.confirmed:
            self._follow_approach(journey, fix)
            yield from self._news(journey.plan, fix)
        elif fix.time_s - last.time_s < WAVER_S or last.along_s >= goal.along_s:
            return
        if goal is not end:
            passed = fix.gap(goal.along_s).seconds_until(table.PASSED) < 0
            if not passed or self._progress.walked_up_to(goal.along_s):
                is_last = end.along_s - goal.along_s < table.AT_END.seconds
                rule = table.END if is_last else table.ARRIVAL
                yield from self._arrival(rule, journey, fix, goal, goal)
        elif fix.itinerary.ending is Ending.JOIN:
            yield from self._marks.cue(table.JOIN, fix, end, self._words.route(fix.itinerary.route))
        elif self._approaching == end and fix.itinerary.ending is not Ending.FORK:
            places = [mark for mark in fix.marks if is_place(mark)]
            named = places and not fix.gap(places[-1].along_s).behind_by(APPROACH)
            rule = table.END if fix.itinerary.route.finished else table.RECORDING_END
            if journey.goal and rule is table.END:  # which is somewhere else
                rule = table.DEAD_END
            yield from self._arrival(rule, journey, fix, end, places[-1] if named else None)

    def _follow_approach(self, journey: Journey, fix: Fix) -> None:
        """A loop's start looks like its end, so being there is not enough."""
        goal, end = fix.itinerary.destination, fix.itinerary.end
        near_end = not fix.gap(end.along_s).ahead_by(APPROACH)
        if not near_end:
            self._approaching = end
        elif self._progress.previous is None and not self._progress.resumed:
            self._approaching = None
        if goal is not end and Topic(table.ARRIVAL.name, goal) in self._marks.spent:
            journey.head_for(None)
            self._approaching = None if near_end else self._approaching

    def _news(self, plan: Plan | None, fix: Fix) -> Iterator[Cue]:
        """A plan is spoken when it is the first for its goal, a detour, or none is left."""
        told, self._told = self._told, plan
        if plan and plan is not told:
            same = told and told.goal is plan.goal and bool(told.legs) == bool(plan.legs)
            if plan.off_plan or not same:
                self._heard.pop(PLAN, None)
                kind = Kind.OFF_PLAN if plan.off_plan else Kind.PREVIEW
                rank = Rank.NOTE if plan.legs and not plan.off_plan else Rank.CORRECTION
                self._telling = Cue.of(
                    kind, previews.plan(self._words, plan, fix), key=PLAN, rank=rank
                )
        if plan and self._telling and PLAN not in self._heard:
            if self._telling.kind is Kind.OFF_PLAN and plan.off_plan:  # the branch falls behind
                self._telling.phrase = previews.plan(self._words, plan, fix)
            yield self._telling

    def _arrival(
        self, rule: table.Rule, journey: Journey, fix: Fix, goal: Waypoint, named: Waypoint | None
    ) -> Iterator[Cue]:
        words, itinerary = self._words, fix.itinerary
        at_end = goal is itinerary.end
        outlook = [words.tell("mark.route_ends", route=words.route(itinerary.route))] * at_end
        near_end = itinerary.end.along_s - goal.along_s <= APPROACH.seconds
        if near_end and way_back(journey.network, itinerary.route):
            outlook.append(words.tell("mark.way_back"))
        is_there = named and abs(goal.along_s - named.along_s) <= table.AT_END.seconds
        what = words.place(named) if named and is_there else words.end(itinerary)
        for cue in self._marks.cue(rule, fix, goal, what):
            if cue.kind is not Kind.ARRIVED:
                pass
            elif not at_end and fix.gap(goal.along_s).seconds_until(table.JUST_PASSED) < 0:
                cue.phrase = words.tell("answer.destination_behind", place=what)
            else:
                cue.phrase = words.joined(cue.phrase, *outlook)
                if named:  # its name has just been heard, or is said now
                    arrived = words.tell("mark.arrived_at", what=words.place(named))
                    cue.sequel, cue.follows = cue.phrase, named
                    cue.phrase = words.joined(arrived, *outlook)
            yield cue
