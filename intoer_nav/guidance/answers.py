"""What the wearer hears on asking where they are, or what the route holds."""

from intoer_nav.guidance.announcement import Phrase
from intoer_nav.guidance.cues import Cues
from intoer_nav.guidance.itinerary import Fix, Itinerary
from intoer_nav.guidance.loss import at_hazards, looks_like, whereabouts
from intoer_nav.guidance.table import AT, AT_END
from intoer_nav.guidance.wording import Wording, is_place
from intoer_nav.routes.marks import Mark
from intoer_nav.tracking.position import Position

LONGEST_PREVIEW = 12  # marks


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


def preview(words: Wording, itinerary: Itinerary, fix: Fix | None, destination: Mark) -> Phrase:
    """From the walker's position where it is confirmed, and from the start otherwise."""
    route = itinerary.route
    frame = fix.frame if fix else float(route.keyframes.frame[0])
    key = "answer.preview_from_here" if fix else "answer.preview_from_start"
    sentences = [
        words.tell(key, route=words.route(route)),
        _to_go(words, itinerary, frame, destination),
    ]
    marks = [mark for mark in _worth_naming(itinerary) if frame <= mark.frame <= destination.frame]
    for mark in marks[:LONGEST_PREVIEW]:
        what, metres = _named(words, itinerary, mark), route.metres_between(frame, mark.frame)
        if metres is None or metres < 1:
            sentences.append(words.tell("answer.then", what=what))
        else:
            sentences.append(
                words.tell("answer.then_in", distance=words.distance(metres), what=what)
            )
        frame = mark.frame
    if len(marks) > LONGEST_PREVIEW:
        sentences.append(words.tell("answer.more", number=len(marks) - LONGEST_PREVIEW))
    return words.joined(*sentences)


def _where_confirmed(words: Wording, cues: Cues, fix: Fix) -> Phrase:
    itinerary, destination = fix.itinerary, cues.destination.on(fix.itinerary)
    sentences: list[Phrase | None] = [*at_hazards(words, fix, "position.at_hazard")]
    if any(map(is_place, fix.route.marks)):
        sentences.append(words.sentence(whereabouts(words, fix)))
    if cues.progress.backward:
        sentences.append(words.tell("hedged.wrong_way"))
    elif destination.frame < fix.frame and destination is not itinerary.end:
        place = words.place(fix.route, destination)
        sentences.append(words.tell("answer.destination_behind", place=place))
    elif fix.gap(itinerary.end.frame).ahead_by(AT_END):
        sentences += _what_is_next(words, fix, destination)
    else:
        sentences.append(words.sentence(words.end(fix.route)))
    return words.joined(*sentences, words.tell("position.located", route=words.route(fix.route)))


def _what_is_next(words: Wording, fix: Fix, destination: Mark) -> list[Phrase | None]:
    ahead = (mark for mark in _worth_naming(fix.itinerary) if mark.frame > fix.frame)
    mark = next(mark for mark in ahead if fix.gap(mark.frame).ahead_by(AT))
    what, metres = _named(words, fix.itinerary, mark), fix.gap(mark.frame).metres
    if metres is None:
        return [words.tell("answer.next", what=what)]
    distance = words.distance(metres, fix.uncertainty_m)
    further = mark.frame < destination.frame
    return [
        words.tell("answer.next_in", distance=distance, what=what),
        _to_go(words, fix.itinerary, fix.frame, destination) if further else None,
    ]


def _to_go(words: Wording, itinerary: Itinerary, frame: float, destination: Mark) -> Phrase | None:
    metres = itinerary.route.metres_between(frame, destination.frame)
    if metres is None or metres < 1:
        return None
    return words.tell("answer.to_go", distance=words.distance(metres))


def _worth_naming(itinerary: Itinerary) -> list[Mark]:
    marks = [mark for mark in itinerary.route.marks if is_place(mark) or mark.turn or mark.hazard]
    return [*marks, itinerary.end]


def _named(words: Wording, itinerary: Itinerary, mark: Mark) -> Phrase:
    return (
        words.end(itinerary.route) if mark is itinerary.end else words.mark(itinerary.route, mark)
    )
