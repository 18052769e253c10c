"""Telling the wearer what lies along a way."""

from collections import Counter
from collections.abc import Sequence

from intoer_nav.guidance.announcement import Phrase
from intoer_nav.guidance.itinerary import Ending, Fix, Itinerary
from intoer_nav.guidance.journey import Plan
from intoer_nav.guidance.wording import Wording, is_place
from intoer_nav.network.waypoints import Waypoint

LONGEST_PREVIEW = 12  # marks

Leg = tuple[Itinerary, float]  # and where on it the walker starts


def plan(words: Wording, made: Plan, fix: Fix) -> Phrase:
    """Its length and hazards, or why there is none."""
    goal = words.place(made.goal.mark)
    wrong = words.tell("plan.off") if made.off_plan else None
    if made.legs:
        legs = legs_from(made.legs, fix.along_s)
        marks = [m for leg, from_s in legs for m in leg.between(from_s, leg.destination.along_s)]
        opening = words.tell(
            "plan.again" if wrong else "plan.made", place=goal, length=length(words, legs)
        )
        joined = words.tell("plan.joins", number=len(legs) - 1) if len(legs) > 1 else None
        return words.joined(wrong, opening, _hazards(words, "plan.hazards", marks), joined)
    if made.off_plan and made.branch_s is not None:
        back = words.tell(
            "plan.branch_was", length=_length(words, [(fix.itinerary, made.branch_s, fix.along_s)])
        )
        passed = _hazards(
            words, "plan.hazards_passed", fix.itinerary.between(made.branch_s, fix.along_s)
        )
        return words.joined(wrong, back, passed, words.tell("plan.no_way_back"))
    passes = (fix.itinerary.path.along_s(spot_s, fix.along_s) for spot_s in made.goal.spots_s)
    behind = any(along_s is not None and along_s < fix.along_s for along_s in passes)
    where = words.tell("answer.destination_behind", place=goal) if behind else None
    return words.joined(wrong, where, words.tell("plan.unreachable", place=goal))


def legs_from(legs: Sequence[Itinerary], along_s: float) -> list[Leg]:
    return [(leg, 0.0 if number else along_s) for number, leg in enumerate(legs)]


def length(words: Wording, legs: Sequence[Leg]) -> Phrase:
    return _length(words, [(leg, from_s, leg.destination.along_s) for leg, from_s in legs])


def to_go(words: Wording, legs: Sequence[Leg]) -> Phrase | None:
    """Only a distance that was measured all the way."""
    metres = _metres([(leg, from_s, leg.destination.along_s) for leg, from_s in legs])
    return (
        words.tell("answer.to_go", distance=words.distance(metres))
        if metres and metres >= 1
        else None
    )


def preview(words: Wording, opening: Phrase, legs: Sequence[Leg]) -> Phrase:
    sentences = []
    for leg, along_s in legs:
        for mark in worth_naming(leg):
            if along_s <= mark.along_s <= leg.destination.along_s:
                what, metres = named(words, leg, mark), leg.metres_between(along_s, mark.along_s)
                if metres is None or metres < 1:
                    sentences.append(words.tell("answer.then", what=what))
                else:
                    sentences.append(
                        words.tell("answer.then_in", distance=words.distance(metres), what=what)
                    )
                along_s = mark.along_s
    left_out = len(sentences) - LONGEST_PREVIEW
    more = words.tell("answer.more", number=left_out) if left_out > 0 else None
    return words.joined(opening, to_go(words, legs), *sentences[:LONGEST_PREVIEW], more)


def worth_naming(itinerary: Itinerary) -> list[Waypoint]:
    marks = [mark for mark in itinerary.marks if is_place(mark) or mark.turn or mark.hazard]
    return [*marks, itinerary.end]


def named(words: Wording, itinerary: Itinerary, mark: Waypoint) -> Phrase:
    return words.end(itinerary) if mark is itinerary.end else words.mark(mark)


def _metres(spans: Sequence[tuple[Itinerary, float, float]]) -> float | None:
    parts = [leg.metres_between(from_s, to_s) for leg, from_s, to_s in spans]
    open_ended = any(
        leg.ending is Ending.FORK and to_s >= leg.end.along_s for leg, _, to_s in spans
    )
    return None if None in parts or open_ended else sum(filter(None, parts))


def _length(words: Wording, spans: Sequence[tuple[Itinerary, float, float]]) -> Phrase:
    if (metres := _metres(spans)) is not None:
        return words.distance(max(metres, 1))
    return words.walking_time(sum(to_s - from_s for _, from_s, to_s in spans))


def _hazards(words: Wording, key: str, marks: Sequence[Waypoint]) -> Phrase | None:
    counts = Counter(words.hazard(mark) for mark in marks if mark.hazard)
    each = [
        what if n == 1 else words.say("plan.times", what=what, number=n)
        for what, n in counts.items()
    ]
    return words.tell(key, hazards=words.listed(each)) if each else None
