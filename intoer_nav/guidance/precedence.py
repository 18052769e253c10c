"""Whether one cue may begin, given what is being said and what is to come."""

from collections.abc import Sequence

from intoer_nav.guidance.announcement import Rank
from intoer_nav.guidance.delivery import PAUSE_S, Delivery, SpeakingTime
from intoer_nav.guidance.kinds import Cue, Kind

PATIENCE_S = 1.5  # of a name, while a clause of something less pressing is finished

STEERING = (Kind.STEER, Kind.MAYBE_STEER)


def cuts_in(new: Delivery, playing: Delivery) -> bool:
    """At the end of a clause, where it can wait that long."""
    if playing.cue.rank >= min(new.cue.rank, Rank.REMINDER):
        return False
    names_a_turn = playing.cue.rank is Rank.NOTICE and playing.cue.kind in (Kind.AHEAD, Kind.FORK)
    if new.cue.kind in STEERING and names_a_turn:
        return False  # "In 6 metres, turn", cut short by "Bear left", would be heard as a turn
    pause_s = min(time_s for time_s in playing.pauses_s if time_s >= new.start_s)
    return not new.start_s < pause_s <= _latest_start_s(new.cue, new)


def has_room(new: Delivery, others: Sequence[Cue], known_s: float) -> bool:
    """Nothing begins that a warning would cut short, or that would make a warning late.

    Of the others, those due after `known_s` are only expected.
    """
    rank, warnings = new.cue.rank, [cue for cue in others if cue.rank >= Rank.REMINDER]
    if rank is Rank.ANSWER:
        return True
    if rank < Rank.REMINDER:
        coming = (cue for cue in warnings if cue.due_s > known_s)
        return all(new.pauses_s[0] <= _latest_start_s(cue, new) for cue in coming)
    pressing = [cue for cue in warnings if cue.rank is Rank.PRESSING]
    if _in_time(pressing, new.end_s + PAUSE_S, new.speaking_s):
        return True
    return rank is Rank.PRESSING and not _in_time([new.cue, *pressing], new.start_s, new.speaking_s)


def _latest_start_s(cue: Cue, now: Delivery) -> float:
    if cue.rank <= Rank.GUIDANCE:
        return min(now.start_s + PATIENCE_S, cue.expires_s - PATIENCE_S)
    if cue.rank is Rank.REMINDER:
        return max(cue.due_s, cue.deadline_s - now.speaking_s(cue.phrase) - PAUSE_S)
    return cue.due_s


def _in_time(cues: list[Cue], free_s: float, speaking_s: SpeakingTime) -> bool:
    for cue in sorted(cues, key=lambda cue: cue.deadline_s):
        free_s = max(free_s, cue.due_s) + speaking_s(cue.phrase) + PAUSE_S
        if free_s - PAUSE_S > cue.deadline_s:
            return False
    return True
