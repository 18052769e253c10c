"""A mark is spoken of once a pass: what was heard is spent until the walker has been away."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from intoer_nav.guidance.announcement import Announcement
from intoer_nav.guidance.gaps import Reach
from intoer_nav.guidance.itinerary import Fix
from intoer_nav.guidance.kinds import Kind
from intoer_nav.guidance.progress import BROKEN_AFTER_S, SETTLED_AFTER_S
from intoer_nav.guidance.schedule import Heard
from intoer_nav.guidance.table import LONG_PASSED, Rule
from intoer_nav.network.waypoints import Waypoint
from intoer_nav.routes.route import WALKING_PACE_M_S
from intoer_nav.typed.values import plain

MARGIN_S = 3.0  # beyond where a cue is due, so that jitter does not repeat it
# After a loss the walker may have been anywhere, so these are said afresh.
WARNINGS = (Kind.HAZARD, Kind.HAZARD_AHEAD, Kind.TURN, Kind.NEAR_TURN, Kind.MISSED_TURN)


class Topic(NamedTuple):
    """The key of a cue about a mark."""

    rule: str
    mark: Waypoint
    hedged: bool = False
    backward: bool = False


class _Watch(NamedTuple):
    lead: Reach
    is_warning: bool
    near_s: float  # when the walker was last there
    elsewhere_s: float = 0.0  # how long they have since been confirmed elsewhere


class Spent:
    def __init__(self, heard: Heard) -> None:
        self._heard = heard
        self._watched: dict[Topic, _Watch] = {}
        self._rearmed = deque[Announcement](maxlen=8)
        self._time_s = 0.0

    def __contains__(self, topic: Topic) -> bool:
        return topic in self._heard

    def was_named(self, name: str, since_s: float) -> bool:
        return any(
            plain(said.place or "") == plain(name)
            and said.kind == Kind.AT_PLACE
            and said.start_s >= since_s
            for said in (*self._heard.values(), *self._rearmed)
        )

    def watch(self, topic: Topic, rule: Rule, time_s: float, early_s: float = 0.0) -> None:
        """For each cue that is offered. `early_s` is how far before its lead it is."""
        lead = Reach(rule.lead.metres + WALKING_PACE_M_S * early_s, rule.lead.seconds + early_s)
        self._watched[topic] = _Watch(lead, rule.kind in WARNINGS, time_s)

    def rearm(self, fixes: Sequence[Fix], time_s: float) -> None:
        confirmed = bool(fixes) and fixes[0].confirmed
        elapsed_s, self._time_s = min(time_s - self._time_s, 1.0), time_s
        for topic, watch in list(self._watched.items()):
            if any(_is_near(fix, topic, watch.lead) for fix in fixes):
                watch = watch._replace(near_s=time_s, elsewhere_s=0.0)
            elif confirmed:
                watch = watch._replace(elsewhere_s=watch.elsewhere_s + elapsed_s)
            self._watched[topic] = watch
            lost = watch.is_warning and time_s - watch.near_s > BROKEN_AFTER_S
            if lost or watch.elsewhere_s >= SETTLED_AFTER_S:
                del self._watched[topic]
                self._rearmed += filter(None, [self._heard.pop(topic, None)])


def _is_near(fix: Fix, topic: Topic, lead: Reach) -> bool:
    others = (*fix.hazards, *(fork.waypoint for fork in fix.forks), *fix.itinerary.unmeasured)
    ends = fix.itinerary.end, fix.itinerary.destination
    here = next((mark for mark in (*fix.marks, *ends, *others) if mark == topic.mark), None)
    if here is None or not (fix.confirmed or topic.hedged):
        return False
    gap = fix.gap_to_stretch(here).divided(-1 if topic.backward else 1)
    until_s = gap.less(fix.slack_s).seconds_until(lead)
    return until_s <= MARGIN_S and gap.seconds_until(LONG_PASSED) >= -MARGIN_S
