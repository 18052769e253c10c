"""The wearer's side of the core: their requests, the mute, and the one voice."""

from collections.abc import Callable, Iterator, Sequence

from intoer_nav.guidance import answers, table
from intoer_nav.guidance.announcement import Announcement, Phrase, Priority
from intoer_nav.guidance.cues import Cues
from intoer_nav.guidance.delivery import in_one_breath
from intoer_nav.guidance.events import (
    Busy,
    Command,
    Fault,
    Hush,
    LaneChoice,
    Rate,
    Request,
    Unheard,
    VoiceEvent,
)
from intoer_nav.guidance.faults import Faults
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.lane import LaneCues
from intoer_nav.guidance.schedule import Schedule
from intoer_nav.guidance.settings import Settings
from intoer_nav.guidance.wording import Wording
from intoer_nav.routes.route import Route
from intoer_nav.tracking.position import Position, State

NOT_REPEATED = (Kind.REPEAT, Kind.ANSWER, Kind.REASSURANCE)
STILL_TRUE_FOR_S = 1.5
ANSWER_KEEPS_S = 10.0
REPLY = "reply"  # the key of the answer to a question

SpeechTimer = Callable[[Phrase, int], float]  # seconds, at so many words a minute


class Dialogue:
    def __init__(
        self, settings: Settings, timer: SpeechTimer, choose: Callable[[str | None], None]
    ) -> None:
        """`choose` tells the tracker which route the wearer says they are on."""
        self.muted = False
        self._settings, self._timer, self._choose = settings, timer, choose
        self._words, self._rate_wpm = Wording(settings), settings.speech_rate_wpm
        self.schedule = Schedule(self._speaking_s)
        self._faults = Faults(self._words, self.schedule.heard)
        self.lane = LaneCues(self._words, self.schedule.heard, settings.lane)
        self._routes: dict[str, Route] = {}
        self._cues = self._new_walk()
        self._chosen: Route | None = None
        self._question: tuple[Request, float] | None = None  # and when it was asked
        self._said_last: list[Announcement] = []

    @property
    def route(self) -> Route | None:
        last = self._cues.progress.last
        only = next(iter(self._routes.values())) if len(self._routes) == 1 else None
        return self._chosen or (last and self._routes.get(last.route.id)) or only

    def use(self, routes: Sequence[Route]) -> None:
        """The walk goes on, if its route is among them."""
        self._routes, last = {route.id: route for route in routes}, self._cues.progress.last
        self._cues.itinerary.cache_clear()
        if not (last and last.route.id in self._routes):
            self._cues = self._new_walk(self._cues)
        if self._chosen:
            self._switch_to(self._routes.get(self._chosen.id))

    def respond(
        self, position: Position, faults: Sequence[Fault] = (), command: Command | None = None
    ) -> tuple[Announcement, ...]:
        """What has begun since the event before, and what begins now."""
        schedule, time_s = self.schedule, position.time_s
        said = self._advance(time_s, inclusive=False)
        for fault in faults:
            self._faults.report(fault)
            if fault.restored:
                schedule.pass_over(self._faults.cue(fault))
        walk, cues = self._cues, self._cues_at(position)
        if command:
            self._hush()
            answer = self._obey(command)
            cues = cues if walk is self._cues else []
            if answer and not command.restored:
                answer.expires_s = time_s + ANSWER_KEEPS_S
                cues.append(answer)
            self._question = None if answer else (command.request, time_s)
        cues = [*self.lane.merged(cues, time_s), *self._faults.cues(), *self._reply(position)]
        for cue in cues:
            if cue.due_s <= time_s and not self._is_wanted(cue):
                schedule.pass_over(cue)
        schedule.offer(
            filter(self._is_wanted, cues), time_s, confirmed=position.state is State.CONFIRMED
        )
        return said + self._advance(time_s)

    def follow_voice(self, event: VoiceEvent) -> tuple[Announcement, ...]:
        said = self._advance(event.time_s, inclusive=False)
        match event:
            case Hush():
                self._hush()
            case Busy(time_s, for_s):
                self.schedule.wait_for_voice(time_s + for_s)
            case Unheard(_, starts_s, begun):
                self.schedule.unheard(starts_s, begun=begun)
            case Rate(_, words_a_minute):
                self._rate_wpm = words_a_minute
            case LaneChoice(_, warnings):
                self.lane.warnings = warnings
        return said + self._advance(event.time_s)

    def _cues_at(self, position: Position) -> list[Cue]:
        return self._cues.follow(position, can_see=self._faults.can_see) if self._routes else []

    def _advance(self, until_s: float, *, inclusive: bool = True) -> tuple[Announcement, ...]:
        said = self.schedule.advance(until_s, inclusive=inclusive)
        for one in said:
            self._cues.begun(one)
            if one.kind not in NOT_REPEATED:
                goes_on = self._said_last and in_one_breath(self._said_last[-1].end_s, one.start_s)
                self._said_last = [*self._said_last[-2:], one] if goes_on else [one]
        return tuple(said)

    def _speaking_s(self, phrase: Phrase) -> float:
        return self._timer(phrase, self._rate_wpm)

    def _new_walk(self, old: Cues | None = None) -> Cues:
        if old:
            old.spent.clear()
        heard = self.schedule.heard
        return Cues(self._words, self._settings, heard, self._speaking_s, self._way_back)

    def _is_wanted(self, cue: Cue) -> bool:
        if not self.muted or cue.priority >= Priority.ANSWER:
            return True
        # Whoever counts on hazard warnings must know when they stop, and when they start again.
        last = self._cues.progress.last
        return cue.kind in (Kind.LOST, Kind.FOUND) and bool(last and last.itinerary.hazards)

    def _hush(self) -> None:
        self.schedule.hush()
        self.schedule.heard.pop(REPLY, None)
        self._question = None

    def _reply(self, position: Position) -> Iterator[Cue]:
        """Worded afresh until it is heard, as a warning or a turn may come first."""
        if self._question and REPLY not in self.schedule.heard:
            request, asked_s = self._question
            if position.time_s <= asked_s + ANSWER_KEEPS_S:
                phrase = (
                    self._repeat(position)
                    if request is Request.REPEAT
                    else self._words.joined(
                        *self._faults.in_force(asked_s),
                        *self.lane.in_the_way(),
                        self._where_am_i(position),
                    )
                )
                yield Cue.of(Kind(request), phrase, key=REPLY)

    def _obey(self, command: Command) -> Cue | None:
        """None for a question about the moment."""
        route = self.route
        match command.request:
            case Request.REPEAT | Request.WHERE_AM_I:
                return None
            case Request.MUTE | Request.UNMUTE:
                self.muted = command.request is Request.MUTE
                phrase = self._words.tell("answer.muted" if self.muted else "answer.unmuted")
            case _ if not self._routes:
                phrase = self._words.tell("answer.no_routes")
            case Request.CHOOSE_ROUTE:
                phrase = self._choose_route(command.argument)
            case _ if route is None:
                phrase = self._words.tell("answer.choose_route_first")
            case Request.PREVIEW:
                return Cue.of(Kind.PREVIEW, self._preview(route))
            case Request.CHOOSE_DESTINATION:
                phrase = self._choose_destination(route, command.argument)
            case Request.GO_BACK:
                phrase = self._go_back(route)
        return Cue.of(Kind.ANSWER, phrase)

    def _where_am_i(self, position: Position) -> Phrase:
        words = self._words
        if not self._routes:
            return words.tell("answer.no_routes")
        where = answers.where_am_i(words, self._cues, position)
        if position.state is State.LOST and self._chosen and len(self._routes) > 1:
            only = words.tell("position.only_route", route=words.route(self._chosen))
            where = words.joined(where, only)
        return where

    def _repeat(self, position: Position) -> Phrase:
        """An old "turn left" must not sound like a new one."""
        if not self._said_last:
            return self._words.tell("answer.nothing_to_repeat")
        words = self._words.joined(*(Phrase(one.text, one.clips) for one in self._said_last))
        fresh = position.time_s - self._said_last[0].start_s <= STILL_TRUE_FOR_S
        if fresh and position.state is State.CONFIRMED:
            return words
        return self._words.tell("answer.earlier", words=words)

    def _preview(self, route: Route) -> Phrase:
        cues = self._cues
        itinerary, fix = cues.itinerary(route), cues.fix
        here = fix if fix and fix.confirmed and fix.itinerary is itinerary else None
        destination = cues.destination.on(itinerary)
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
        if route and not (
            last and last.route.id == route.id
        ):  # a new walk, not a loss of the old one
            self._cues = self._new_walk(self._cues)
        self._chosen = route
        self._choose(route.id if route else None)

    def _way_back(self, route: Route) -> Route | None:
        linked_here = (other for other in self._routes.values() if other.return_id == route.id)
        return self._routes.get(route.return_id or "") or next(linked_here, None)

    def _choose_destination(self, route: Route, mark_id: str | None) -> Phrase:
        words, cues = self._words, self._cues
        if mark_id is None:
            cues.destination.chosen = None
            return words.tell("answer.destination", place=words.end(route))
        mark = next((mark for mark in route.marks if str(mark.id) == mark_id), None)
        if mark is None:
            return words.tell("answer.no_such_place")
        cues.destination.chosen = route.id, mark.id
        place, fix = words.place(route, mark), cues.fix
        behind = (
            fix
            and fix.confirmed
            and fix.route is route
            and fix.gap(mark.frame).seconds_until(table.PASSED) < 0
        )
        return words.joined(
            words.tell("answer.destination", place=place),
            words.tell("answer.destination_behind", place=place) if behind else None,
        )
