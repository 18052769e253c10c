"""The wearer's side of the core: their requests, the mute, and what was said last."""

from collections.abc import Callable, Sequence

from intoer_nav.guidance import answers
from intoer_nav.guidance.announcement import Announcement, Priority
from intoer_nav.guidance.cues import Cues
from intoer_nav.guidance.events import Command, Fault, Request
from intoer_nav.guidance.faults import Faults
from intoer_nav.guidance.kinds import Kind, Message
from intoer_nav.guidance.places import LATEST
from intoer_nav.guidance.settings import Settings
from intoer_nav.guidance.wording import Phrase, Wording
from intoer_nav.routes.route import Route
from intoer_nav.tracking.position import Position, State

NOT_REPEATED = (Kind.REPEAT, Kind.ANSWER, Kind.REASSURANCE)
STILL_TRUE_FOR_S = 1.5


class Dialogue:
    def __init__(
        self, routes: Sequence[Route], settings: Settings, choose: Callable[[str | None], None]
    ) -> None:
        """`choose` tells the tracker which route the wearer says they are on."""
        self.muted = False
        self._routes = {route.id: route for route in routes}
        self._settings, self._choose = settings, choose
        self._words = Wording(settings)
        self._faults = Faults(self._words)
        self._cues = Cues(self._words, settings, self._way_back)
        self._chosen: Route | None = None
        self._said_last: list[Announcement] = []

    @property
    def route(self) -> Route | None:
        last = self._cues.progress.last
        only = next(iter(self._routes.values())) if len(self._routes) == 1 else None
        return self._chosen or (last.route if last else only)

    def respond(
        self, position: Position, faults: Sequence[Fault] = (), command: Command | None = None
    ) -> tuple[Announcement, ...]:
        # Where one fault gives way to another, the first one's end is no good news.
        messages = [message for fault in faults for message in self._faults.report(fault)][-1:]
        if self._routes:
            messages += self._cues.follow(position, can_see=self._faults.can_see)
        if command:
            messages.append(self._answer(command, position))
        if not messages:
            return ()
        said = [message.at(position.time_s) for message in messages]
        heard = sorted(filter(self._is_heard, said), key=lambda one: -one.priority)
        self._said_last = [one for one in heard if one.kind not in NOT_REPEATED] or self._said_last
        return tuple(heard)

    def _is_heard(self, announcement: Announcement) -> bool:
        if not self.muted or announcement.priority >= Priority.ANSWER:
            return True
        # Whoever counts on hazard warnings must know when they stop, and when they start again.
        last = self._cues.progress.last
        return announcement.kind in (Kind.LOST, Kind.FOUND) and bool(
            last and last.itinerary.hazards
        )

    def _answer(self, command: Command, position: Position) -> Message:
        route = self.route
        match command.request:
            case Request.REPEAT:
                return Message(Kind.REPEAT, self._repeat(position))
            case Request.MUTE | Request.UNMUTE:
                self.muted = command.request is Request.MUTE
                phrase = self._words.tell("answer.muted" if self.muted else "answer.unmuted")
            case Request.WHERE_AM_I:
                return Message(Kind.WHERE_AM_I, self._where_am_i(position))
            case _ if not self._routes:
                phrase = self._words.tell("answer.no_routes")
            case Request.CHOOSE_ROUTE:
                phrase = self._choose_route(command.argument)
            case _ if route is None:
                phrase = self._words.tell("answer.choose_route_first")
            case Request.PREVIEW:
                return Message(Kind.PREVIEW, self._preview(route))
            case Request.CHOOSE_DESTINATION:
                phrase = self._choose_destination(route, command.argument)
            case Request.GO_BACK:
                phrase = self._go_back(route)
        return Message(Kind.ANSWER, phrase)

    def _where_am_i(self, position: Position) -> Phrase:
        words = self._words
        if not self._routes:
            return words.joined(*self._faults.in_force, words.tell("answer.no_routes"))
        where = answers.where_am_i(words, self._cues, position)
        if position.state is State.LOST and self._chosen and len(self._routes) > 1:
            only = words.tell("position.only_route", route=words.route(self._chosen))
            where = words.joined(where, only)
        return words.joined(*self._faults.in_force, where)

    def _repeat(self, position: Position) -> Phrase:
        """An old "turn left" must not sound like a new one."""
        if not self._said_last:
            return self._words.tell("answer.nothing_to_repeat")
        words = self._words.joined(*(Phrase(one.text, one.clips) for one in self._said_last))
        fresh = position.time_s - self._said_last[0].time_s <= STILL_TRUE_FOR_S
        if fresh and position.state is State.CONFIRMED:
            return words
        return self._words.tell("answer.earlier", words=words)

    def _preview(self, route: Route) -> Phrase:
        cues = self._cues
        itinerary, fix = cues.itinerary(route), cues.fix
        here = fix if fix and fix.confirmed and fix.itinerary is itinerary else None
        destination = cues.arrival.destination(itinerary)
        return answers.preview(self._words, itinerary, here, destination)

    def _choose_route(self, route_id: str | None) -> Phrase:
        if route_id is None:
            self._switch_to(None)
            return self._words.tell("answer.any_route")
        if route_id not in self._routes:
            return self._words.tell("answer.no_such_route")
        self._switch_to(route := self._routes[route_id])
        return self._words.tell("answer.route_chosen", route=self._words.route(route))

    def _go_back(self, route: Route) -> Phrase:
        if (way_back := self._way_back(route)) is None:
            return self._words.tell("answer.no_way_back")
        self._switch_to(way_back)
        return self._words.tell("answer.going_back", route=self._words.route(way_back))

    def _switch_to(self, route: Route | None) -> None:
        last = self._cues.progress.last
        if route and not (last and last.route is route):  # a new walk, not a loss of the old one
            self._cues = Cues(self._words, self._settings, self._way_back)
        self._chosen = route
        self._choose(route.id if route else None)

    def _way_back(self, route: Route) -> Route | None:
        linked_here = (other for other in self._routes.values() if other.return_id == route.id)
        return self._routes.get(route.return_id or "") or next(linked_here, None)

    def _choose_destination(self, route: Route, mark_id: str | None) -> Phrase:
        words, cues = self._words, self._cues
        if mark_id is None:
            cues.arrival.chosen = None
            return words.tell("answer.destination", place=words.say("mark.end"))
        mark = next((mark for mark in route.marks if str(mark.id) == mark_id), None)
        if mark is None:
            return words.tell("answer.no_such_place")
        cues.arrival.chosen = route, mark
        place, fix = words.place(route, mark), cues.fix
        behind = (
            fix and fix.confirmed and fix.route is route and fix.gap(mark.frame).behind_by(LATEST)
        )
        return words.joined(
            words.tell("answer.destination", place=place),
            words.tell("answer.destination_behind", place=place) if behind else None,
        )
