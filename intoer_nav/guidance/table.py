"""What is said of a mark, from how far off, until when, and on what evidence.

A direction must be right wherever the walker may be. A hazard is spoken, hedged, if it lies
ahead of any place where they may well be.
"""

from typing import NamedTuple

from intoer_nav.guidance.gaps import Reach
from intoer_nav.guidance.itinerary import AT_HAZARD
from intoer_nav.guidance.kinds import Kind

PLAUSIBLE, LIKELY = 0.1, 0.5  # probabilities

NOTICE_M = 6.0
NOTICE = Reach(NOTICE_M + 0.4, 5.5)
CALL = Reach(0.7, 1.0)  # at the least: the time that the words take may add to it
AT = Reach(0.7, 0.75)
AT_END = Reach(1, 2)  # an estimate seldom quite reaches the last keyframe
JUST_PASSED = Reach(-1.5, -1.5)
PASSED = Reach(-3, -3.3)
LONG_PASSED = Reach(-10, -9)


class Hedge(NamedTuple):
    kind: Kind
    words: str
    probability: float  # of the place, at the least


class Rule(NamedTuple):
    """A cue is due from `lead` before its mark until `deadline`, which is negative past it."""

    name: str  # rules of one name are spent together
    kind: Kind
    lead: Reach
    deadline: Reach
    words: str  # a key of the phrase catalogue
    hedge: Hedge | None = None  # without one, the position must be confirmed


# fmt: off
HAZARD_NOTICE = Rule("warning", Kind.HAZARD_AHEAD, NOTICE, AT_HAZARD, "mark.hazard_ahead",
                     Hedge(Kind.MAYBE_HAZARD, "hedged.hazard_ahead", PLAUSIBLE))
HAZARD_CALL = Rule("caution", Kind.HAZARD, AT_HAZARD, PASSED, "mark.hazard_here",
                   Hedge(Kind.MAYBE_HAZARD, "hedged.hazard_near", PLAUSIBLE))
HAZARD_NOTE = Rule("note", Kind.NOTE, Reach(14, 12), LONG_PASSED, "mark.itself")
# Late rather than early: too soon, it would be heard in the road.
HAZARD_END = Rule("end", Kind.HAZARD_PASSED, Reach(-1.6, -2.1), LONG_PASSED, "mark.hazard_passed")

TURN_NOTICE = Rule("notice", Kind.AHEAD, NOTICE, Reach(1.5, 2), "mark.soon")
TURN_NEAR = Rule("near", Kind.NEAR_TURN, Reach(0.7, 3), LONG_PASSED, "hedged.turn_near",
                 Hedge(Kind.NEAR_TURN, "hedged.turn_near", PLAUSIBLE))
# Past its deadline the walker has turned already, and would turn twice.
TURN_CALL = Rule("call", Kind.TURN, CALL, Reach(-1, -2), "mark.itself",
                 Hedge(Kind.MAYBE_TURN, "hedged.turn_here", PLAUSIBLE))
TURN_FIRST_SEEN = TURN_CALL._replace(deadline=Reach(-0.3, -0.5))
# Far inside a corner, one meets the next leg well past its start.
TURN_FROM_INSIDE = TURN_CALL._replace(deadline=Reach(-5, -2))

PLACE_NOTICE = Rule("notice", Kind.AHEAD, NOTICE, Reach(2.5, 2.5), "mark.soon")
PLACE = Rule("name", Kind.AT_PLACE, AT, PASSED, "mark.itself")
LAST_PLACE = PLACE._replace(lead=Reach(2, 3))  # a walker stops on hearing of the arrival
PLACE_PASSED = Rule("name", Kind.PASSED, PASSED, LONG_PASSED, "mark.passed")
PLACE_NOTE = Rule("note", Kind.NOTE, AT, LONG_PASSED, "mark.itself")

ARRIVAL = Rule("arrival", Kind.ARRIVED, AT, LONG_PASSED, "mark.arrived",
               Hedge(Kind.MAYBE_ARRIVED, "hedged.arrived", PLAUSIBLE))
END = ARRIVAL._replace(lead=AT_END)
RECORDING_END = END._replace(kind=Kind.RECORDING_ENDS, words="mark.recording_ends")
DEAD_END = RECORDING_END._replace(words="plan.dead_end")
JOIN = Rule("join", Kind.JOIN, AT_END, LONG_PASSED, "plan.join")
FORK = Rule("fork", Kind.FORK, Reach(10, 9), Reach(0, 0), "fork.ahead")
UNMEASURED = Rule("break", Kind.NEAR_TURN, Reach(3, 3), Reach(0, 0), "hedged.unmeasured")
# fmt: on
