"""What the choice is at a fork, and warning where a recording may have missed a turn."""

from collections.abc import Iterator

from intoer_nav.guidance import table
from intoer_nav.guidance.announcement import Phrase, Rank
from intoer_nav.guidance.gaps import HERE
from intoer_nav.guidance.itinerary import Fix
from intoer_nav.guidance.kinds import Cue
from intoer_nav.guidance.mark_cues import MarkCues
from intoer_nav.guidance.wording import Wording, is_place, turn_deg
from intoer_nav.network.forks import Branch, Fork
from intoer_nav.network.waypoints import marks_on_ground, waypoint

MOST_BRANCHES = 4


def junction_cues(marks: MarkCues, fix: Fix, *, planned: bool) -> Iterator[Cue]:
    """The fix is confirmed. With a destination, only its turn is of interest."""
    for fork in () if planned else fix.forks:
        due = fix.gap(fork.along_s).within(HERE, table.FORK.lead)
        if due and len(fork.branches) > 1:
            yield from marks.cue(table.FORK, fix, fork.waypoint, _choice(marks.words, fork))
    for gap in fix.itinerary.unmeasured:
        yield from marks.cue(table.UNMEASURED, fix, gap, Phrase(""), rank=Rank.NOTICE)


def _choice(words: Wording, fork: Fork) -> Phrase:
    return words.listed([_branch(words, fork, branch) for branch in fork.branches[:MOST_BRANCHES]])


def _branch(words: Wording, fork: Fork, branch: Branch) -> Phrase:
    """By the last place on its first route. A direction that is not known is not given."""
    network, number = fork.network, branch.routes[0]
    fork_s = network.route_s(number, fork.ground_s)
    beyond = [m for m in marks_on_ground(network) if m.route == number and m.route_s > fork_s]
    last = max((m for m in beyond if is_place(m.mark)), key=lambda m: m.route_s, default=None)
    route = words.say("fork.route", route=words.route(network.routes[number]))
    what = words.place(waypoint(network, last, 0)) if last else route
    if branch.turn:
        return words.say("fork.side", side=words.side(turn_deg(branch.turn)), what=what)
    return words.say("fork.straight" if branch.is_straight else "fork.other", what=what)
