"""Putting names, distances and directions into the wearer's language and units."""

from collections.abc import Sequence
from functools import reduce

from intoer_nav.guidance.announcement import Clip, Phrase
from intoer_nav.guidance.catalogue import load_catalogue
from intoer_nav.guidance.itinerary import Ending, Itinerary
from intoer_nav.guidance.settings import Directions, Settings, Units
from intoer_nav.network.waypoints import Waypoint
from intoer_nav.routes.marks import Mark, Turn
from intoer_nav.routes.route import Route

FEET_PER_METRE = 3.28084
FEET_PER_MILE = 5280
ABOUT_ABOVE_M = 1.0  # of uncertainty
SHARP_ABOVE_DEG = 125
USUAL_TURN_DEG = {
    Turn.LEFT: -90,
    Turn.RIGHT: 90,
    Turn.SLIGHT_LEFT: -45,
    Turn.SLIGHT_RIGHT: 45,
    Turn.AROUND: 180,
}


class Wording:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._catalogue = settings, load_catalogue(settings.language)

    def say(self, key: str, /, **slots: Phrase | str | int) -> Phrase:
        phrases = {name: slot for name, slot in slots.items() if isinstance(slot, Phrase)}
        text = self._catalogue.say(key, **slots | {n: slot.text for n, slot in phrases.items()})
        template = self._catalogue.templates[key]
        in_order = sorted(phrases, key=lambda name: template.find(f"{{{name}}}"))
        return Phrase(text, tuple(clip for name in in_order for clip in phrases[name].clips))

    def tell(self, key: str, /, **slots: Phrase | str | int) -> Phrase:
        """A whole sentence."""
        return _capitalised(self.say(key, **slots))

    def sentence(self, words: Phrase) -> Phrase:
        if words.text.endswith(tuple(".!?。！？")):
            return _capitalised(words)
        return self.tell("sentence", words=words)

    def joined(self, *sentences: Phrase | None) -> Phrase:
        said = [sentence for sentence in sentences if sentence]
        text = self._catalogue.say("between_sentences").join(sentence.text for sentence in said)
        return Phrase(text, tuple(clip for sentence in said for clip in sentence.clips))

    def route(self, route: Route) -> Phrase:
        return Phrase(route.name, (Clip(route.id, None, route.name),) * route.has_clip)

    def place(self, mark: Waypoint) -> Phrase:
        name = mark.name or self._catalogue.say("unnamed", number=mark.mark_id)
        return Phrase(name, (Clip(mark.route_id, mark.mark_id, name),) * mark.has_clip)

    def at_landmark(self, what: Phrase, mark: Waypoint) -> Phrase:
        if not is_place(mark):
            return what
        return self.say("mark.at_landmark", what=what, place=self.place(mark))

    def mark(self, mark: Waypoint) -> Phrase:
        """All that is at a mark: "steps, and turn left at the railing"."""
        if mark.hazard and mark.turn:
            what = self.say("mark.both", first=self.hazard(mark), second=self.turn(mark))
        elif mark.hazard or mark.turn:
            what = self.hazard(mark) if mark.hazard else self.turn(mark)
        else:
            return self.place(mark)
        return self.at_landmark(what, mark)

    def end(self, itinerary: Itinerary) -> Phrase:
        if itinerary.ending is Ending.JOIN:
            return self.say("mark.next_route", route=self.route(itinerary.route))
        if itinerary.ending is Ending.FORK:
            return self.say("mark.fork")
        return self.say("mark.end" if itinerary.route.finished else "mark.recording_end")

    def listed(self, items: Sequence[Phrase]) -> Phrase:
        return reduce(
            lambda first, second: self.say("mark.list", first=first, second=second), items
        )

    def walking_time(self, seconds: float) -> Phrase:
        if seconds < 90:
            return self.say("distance.seconds", number=max(5, _round_figure(seconds)))
        return self.say("distance.minutes", number=round(seconds / 60))

    def hazard(self, mark: Waypoint) -> Phrase:
        return self.say(f"hazard.{mark.hazard}")

    def turn(self, mark: Waypoint) -> Phrase:
        return self._turn(mark.turn, turn_deg(mark))

    def turn_by(self, degrees: float) -> Phrase:
        nearest = min(USUAL_TURN_DEG, key=lambda turn: abs(USUAL_TURN_DEG[turn] - degrees))
        return self._turn(nearest, degrees)

    def _turn(self, turn: Turn | None, degrees: float) -> Phrase:
        if turn is not Turn.AROUND and self._settings.directions is Directions.CLOCK:
            hours = min(5, max(1, int(abs(degrees) / 30 + 0.5)))
            return self.say("turn.clock", hour=hours if degrees > 0 else 12 - hours)
        sharp = turn in (Turn.LEFT, Turn.RIGHT) and abs(degrees) > SHARP_ABOVE_DEG
        return self.say(f"turn.sharp {turn}" if sharp else f"turn.{turn}")

    def side(self, rightwards: float) -> Phrase:
        return self.say("side.right" if rightwards > 0 else "side.left")

    def distance(self, metres: float, uncertainty_m: float = 0.0) -> Phrase:
        if self._settings.units is Units.FEET:
            feet = max(2, _round_figure(metres * FEET_PER_METRE))
            key, number = ("feet", feet) if feet < 3000 else ("miles", feet / FEET_PER_MILE)
        elif (whole := _round_figure(metres)) > 1000:
            key, number = "kilometres", whole / 1000
        else:
            key, number = "metres" if whole > 1 else "metre", whole
        spoken = self.say(f"distance.{key}", number=f"{round(number, 1):g}")
        about = uncertainty_m > ABOUT_ABOVE_M
        return self.say("distance.about", distance=spoken) if about else spoken


def is_place(mark: Mark | Waypoint) -> bool:
    return bool(mark.name) or mark.has_clip


def turn_deg(mark: Mark | Waypoint) -> float:
    """The measured angle, unless somebody has since corrected the turn to one it does not fit."""
    usual = USUAL_TURN_DEG[mark.turn] if mark.turn else 0
    measured = mark.turn_deg or 0
    fits = measured * usual > 0 and 0.33 < measured / usual < 1.8
    return measured if fits else usual


def _round_figure(value: float) -> int:
    """Odometry drifts, so a long distance claims fewer figures."""
    step = 1 if value < 15 else 5 if value < 100 else 10 if value < 1000 else 100
    return step * round(value / step)


def _capitalised(phrase: Phrase) -> Phrase:
    """Only a plain lower-case word changes: not iPhone, and not a name that a clip stands for."""
    word = phrase.text.partition(" ")[0].rstrip(".,:")
    recorded = any(phrase.text.startswith(clip.stands_for) for clip in phrase.clips)
    if recorded or not (word.isalpha() and word.islower()):
        return phrase
    return Phrase(phrase.text[0].upper() + phrase.text[1:], phrase.clips)
