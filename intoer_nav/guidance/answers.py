"""What the wearer hears on asking where they are."""

from intoer_nav.guidance import previews
from intoer_nav.guidance.announcement import Phrase
from intoer_nav.guidance.cues import Cues
from intoer_nav.guidance.facing import way_ahead
from intoer_nav.guidance.itinerary import Fix
from intoer_nav.guidance.journey import Journey
from intoer_nav.guidance.loss import at_hazards, looks_like, whereabouts
from intoer_nav.guidance.table import AT, AT_END
from intoer_nav.guidance.wording import Wording, is_place
from intoer_nav.tracking.position import Position


def where_am_i(words: Wording, cues: Cues, position: Position) -> Phrase:
    fix, last = cues.fix, cues.progress.last
    if fix and fix.confirmed:
        return _where_confirmed(words, cues, fix)
    doubt = cues.loss.doubt(position, last) if last else None
    route, rival = position.route, position.rival
    if route and rival and rival is not route:
        both = {"route": words.route(route), "rival": words.route(rival)}
        return words.joined(words.tell("position.looks_like_two", **both), doubt)
    if cues.fix and doubt:
        return doubt
    advice = words.tell("position.how_to_be_found")
    if cues.likeliest:
        return words.joined(looks_like(words, cues.likeliest), doubt, advice)
    return words.joined(doubt or words.tell("position.unrecognised"), advice)


def way_on(journey: Journey, fix: Fix) -> list[previews.Leg]:
    planned = journey.plan.legs if journey.plan else ()
    return previews.legs_from(planned or [fix.itinerary], fix.along_s)


def _where_confirmed(words: Wording, cues: Cues, fix: Fix) -> Phrase:
    itinerary, plan = fix.itinerary, cues.journey.plan
    sentences: list[Phrase | None] = [*at_hazards(words, fix, "position.at_hazard")]
    if any(map(is_place, itinerary.marks)):
        sentences.append(words.sentence(whereabouts(words, fix)))
    if cues.progress.backward:
        sentences.append(words.tell("hedged.wrong_way"))
    elif fix.gap(itinerary.end.along_s).ahead_by(AT_END):
        sentences += [way_ahead(words, fix), *_what_is_next(words, cues.journey, fix)]
    else:
        sentences.append(words.sentence(words.end(itinerary)))
    if plan and not plan.legs:
        sentences.append(previews.plan(words, plan, fix))
    return words.joined(*sentences, words.tell("position.located", route=words.route(fix.route)))


def _what_is_next(words: Wording, journey: Journey, fix: Fix) -> list[Phrase | None]:
    ahead = (mark for mark in previews.worth_naming(fix.itinerary) if mark.along_s > fix.along_s)
    mark = next(mark for mark in ahead if fix.gap(mark.along_s).ahead_by(AT))
    what, metres = previews.named(words, fix.itinerary, mark), fix.gap(mark.along_s).metres
    if metres is None:
        return [words.tell("answer.next", what=what)]
    legs, distance = way_on(journey, fix), words.distance(metres, fix.uncertainty_m)
    further = mark != legs[-1][0].destination
    return [
        words.tell("answer.next_in", distance=distance, what=what),
        previews.to_go(words, legs) if further else None,
    ]
