"""What the wearer chooses: a route, a destination, or the way back."""

from collections.abc import Callable

from intoer_nav.errors import UserError
from intoer_nav.guidance import previews
from intoer_nav.guidance.announcement import Phrase
from intoer_nav.guidance.answers import way_on
from intoer_nav.guidance.cues import Cues
from intoer_nav.guidance.journey import Journey
from intoer_nav.guidance.wording import Wording
from intoer_nav.network.places import Place, way_back
from intoer_nav.routes.route import Route
from intoer_nav.typed.values import plain


class Choices:
    def __init__(
        self, words: Wording, cues: Cues, tell_tracker: Callable[[str | None], None]
    ) -> None:
        self._words, self._cues, self._tell_tracker = words, cues, tell_tracker

    @property
    def route(self) -> Route | None:
        """The one the wearer chose, or else was last confirmed on, or else the only one."""
        journey, last = self._cues.journey, self._cues.progress.last
        only = journey.network.routes[0] if len(journey.network.routes) == 1 else None
        return journey.preferred or (last and self._loaded(last.route.id)) or only

    def choose_route(self, route_id: str | None) -> Phrase:
        route = self._loaded(route_id)
        if route_id is not None and route is None:
            return self._words.tell("answer.no_such_route")
        self.prefer(route)
        if route is None:
            return self._words.tell("answer.any_route")
        return self._words.tell("answer.route_chosen", route=self._words.route(route))

    def go_back(self) -> Phrase:
        """From the route under foot, whichever was chosen."""
        journey, last = self._cues.journey, self._cues.progress.last
        if (route := (last and self._loaded(last.route.id)) or self.route) is None:
            return self._words.tell("answer.choose_route_first")
        if (back := way_back(journey.network, route)) is None:
            return self._words.tell("answer.no_way_back")
        journey.head_for(None)
        self.prefer(back)
        return self._words.tell("answer.going_back", route=self._words.route(back))

    def choose_destination(self, place_id: str | None) -> Phrase:
        words, journey = self._words, self._cues.journey
        place = next((place for place in journey.places if place_id in place.ids), None)
        if place_id is not None and place is None:
            return words.tell("answer.no_such_place")
        journey.head_for(place)
        if place is None:
            return words.tell("answer.no_destination")
        return words.tell("answer.destination", place=words.place(place.mark))

    def preview(self) -> Phrase:
        """From the walker's position where it is confirmed, and from a route's start otherwise."""
        words, journey, fix = self._words, self._cues.journey, self._cues.fix
        chosen = journey.network.number[journey.preferred.id] if journey.preferred else None
        if fix and fix.confirmed and (journey.goal or chosen in (None, *fix.routes)):
            opening = words.tell("answer.preview_from_here", route=words.route(fix.route))
            return previews.preview(words, opening, way_on(journey, fix))
        if (route := self.route) is None:
            return words.tell("answer.choose_route_first")
        opening = words.tell("answer.preview_from_start", route=words.route(route))
        whole = journey.along_route(journey.network.number[route.id])
        return previews.preview(words, opening, [(whole, 0.0)])

    def prefer(self, route: Route | None) -> None:
        self._cues.journey.prefer(route)
        self._tell_tracker(route.id if route else None)

    def _loaded(self, route_id: str | None) -> Route | None:
        return next((r for r in self._cues.journey.network.routes if r.id == route_id), None)


def place_called(journey: Journey, typed: str) -> Place:
    """By its name, or by "NAME on ROUTE" where two share one. Raises UserError."""

    def qualified(place: Place) -> str:
        return f"{place.mark.name} on {place.route.name}"

    places, wanted = journey.places, plain(typed)
    found = [place for place in places if plain(place.mark.name) == wanted]
    found = found or [place for place in places if plain(qualified(place)) == wanted]
    if len(found) > 1:
        choices = list(dict.fromkeys(f'"{qualified(place)}"' for place in found))
        advice = f"Say which: {', or '.join(choices)}" if len(choices) > 1 else "Rename one of them"
        raise UserError(f'More than one place is called "{typed}". {advice}.')
    if not found:
        names = list(dict.fromkeys(str(place.mark.name) for place in places))
        known = ", ".join(names[:20]) + ", and more" * (len(names) > 20) or "none"
        raise UserError(f'No place is called "{typed}". The places are: {known}.')
    return found[0]
