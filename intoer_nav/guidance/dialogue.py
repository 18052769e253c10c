"""The wearer's side of the core: their requests, the mute, and the one voice."""

from collections.abc import Callable, Iterator, Sequence

from intoer_nav.guidance import answers
from intoer_nav.guidance.announcement import Announcement, Phrase, Priority
from intoer_nav.guidance.choices import Choices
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
from intoer_nav.guidance.facing import bearing_deg
from intoer_nav.guidance.faults import Faults
from intoer_nav.guidance.journey import Journey
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.lane import LaneCues
from intoer_nav.guidance.schedule import Schedule
from intoer_nav.guidance.settings import Settings
from intoer_nav.guidance.steering import is_steerable
from intoer_nav.guidance.wording import Wording
from intoer_nav.network.ground import Network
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
        self._settings, self._timer = settings, timer
        self._words, self._rate_wpm = Wording(settings), settings.speech_rate_wpm
        self.schedule = Schedule(self._speaking_s)
        self._faults = Faults(self._words, self.schedule.heard)
        self.lane = LaneCues(self._words, self.schedule.heard, settings.lane)
        self._cues = Cues(self._words, settings, self.schedule.heard, self._speaking_s)
        self.choices = Choices(self._words, self._cues, choose)
        self._question: tuple[Request, float] | None = None  # and when it was asked
        self._said_last: list[Announcement] = []

    @property
    def journey(self) -> Journey:
        return self._cues.journey

    @property
    def bearing_deg(self) -> float | None:
        """Toward the path, for the steering tone."""
        fix, steering = self._cues.fix, self._settings.steering and not self.muted
        steerable = fix and fix.metric and is_steerable(fix) and not fix.on_silent_stretch
        return bearing_deg(fix) if fix and steering and steerable else None

    def use(self, network: Network) -> None:
        self._cues.use(network)
        self.choices.prefer(self.journey.preferred)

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
        cues = self._cues_at(position)
        if command:
            self._hush()
            answer = self._obey(command)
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
        return (
            self._cues.follow(position, can_see=self._faults.can_see)
            if self.journey.network.routes
            else []
        )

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
        match command.request:
            case Request.REPEAT | Request.WHERE_AM_I:
                return None
            case Request.MUTE | Request.UNMUTE:
                self.muted = command.request is Request.MUTE
                phrase = self._words.tell("answer.muted" if self.muted else "answer.unmuted")
            case _ if not self.journey.network.routes:
                phrase = self._words.tell("answer.no_routes")
            case Request.CHOOSE_ROUTE:
                phrase = self.choices.choose_route(command.argument)
            case Request.PREVIEW:
                return Cue.of(Kind.PREVIEW, self.choices.preview())
            case Request.CHOOSE_DESTINATION:
                phrase = self.choices.choose_destination(command.argument)
            case Request.GO_BACK:
                phrase = self.choices.go_back()
        return Cue.of(Kind.ANSWER, phrase)

    def _where_am_i(self, position: Position) -> Phrase:
        if not self.journey.network.routes:
            return self._words.tell("answer.no_routes")
        return answers.where_am_i(self._words, self._cues, position)

    def _repeat(self, position: Position) -> Phrase:
        """An old "turn left" must not sound like a new one."""
        if not self._said_last:
            return self._words.tell("answer.nothing_to_repeat")
        words = self._words.joined(*(Phrase(one.text, one.clips) for one in self._said_last))
        fresh = position.time_s - self._said_last[0].start_s <= STILL_TRUE_FOR_S
        if fresh and position.state is State.CONFIRMED:
            return words
        return self._words.tell("answer.earlier", words=words)
