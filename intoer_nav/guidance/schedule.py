"""One voice: which cue is spoken when. A cue is spent only once it has been heard."""

import math
from collections import Counter, deque
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass

from intoer_nav.guidance.announcement import Announcement, Phrase, Priority, Rank
from intoer_nav.guidance.delivery import PAUSE_S, Delivery, SpeakingTime, reworded
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.precedence import cuts_in, has_room

MOST_FALSE_STARTS = 2
NEVER_GIVEN_UP = (Kind.FAULT, Kind.RECOVERED, Kind.LOST)
LULL_S = 4.0  # which they wait for instead, unless they are urgent
RESUMES_WITHIN_S = 10.0

Heard = dict[Hashable, Announcement]  # the last that was heard, by the key of its cue


@dataclass(frozen=True, eq=False)
class _Speech:
    delivery: Delivery
    announcement: Announcement
    before: Announcement | None  # what had been heard under its key

    @property
    def cue(self) -> Cue:
        return self.delivery.cue


class Schedule:
    def __init__(self, speaking_s: SpeakingTime) -> None:
        self.heard: Heard = {}
        self._speaking_s = speaking_s
        self._offered: list[Cue] = []
        self._added: list[Cue] = []
        self._playing: _Speech | None = None
        self._finished: deque[_Speech] = deque(maxlen=256)  # which may yet turn out to be unheard
        self._partly_heard: dict[Hashable, tuple[_Speech, Phrase]] = {}  # and what is left
        self._false_starts: Counter[Hashable] = Counter()
        self._now_s = self._offered_s = self._free_s = self._busy_s = -math.inf

    @property
    def wake_s(self) -> float | None:
        """When something waiting may get its turn, if no event comes first."""
        if not any(cue.due_s <= self._offered_s for cue in self._waiting()):
            return None
        times_s = (
            self._free_s,
            self._busy_s,
            *(self._playing.delivery.pauses_s if self._playing else ()),
        )
        return min((time_s for time_s in times_s if time_s > self._now_s), default=None)

    def offer(self, cues: Iterable[Cue], time_s: float, *, confirmed: bool) -> None:
        """A cue with a key stands until the next offer, and one without until it expires."""
        cues, self._offered_s = list(cues), time_s
        self._offered = [cue for cue in cues if cue.key is not None]
        self._added += [cue for cue in cues if cue.key is None]
        self._added = [
            cue
            for cue in self._added
            if time_s <= cue.expires_s and (confirmed or not cue.needs_confirmed)
        ]
        standing = set(map(_name, (*self._offered, *self._added)))
        # A moment's doubt withdraws a note, which must not then start afresh.
        for name in self._false_starts.keys() - standing if confirmed else ():
            del self._false_starts[name]
            if name in self._partly_heard:  # its first words were the news
                self._spend(self._partly_heard[name][0])

    def advance(self, until_s: float, *, inclusive: bool = True) -> list[Announcement]:
        """What begins up to that time. Unless `inclusive`, the last instant awaits an offer."""
        said = []
        while (wake_s := self.wake_s) is not None and wake_s < until_s:
            self._pass_to(wake_s)
            said += self._begin()
        self._pass_to(until_s)
        return said + self._begin() if inclusive else said

    def pass_over(self, cue: Cue) -> None:
        """Spends a cue without a sound, as when muted."""
        if cue.key is not None:
            self.heard[cue.key] = Delivery(
                cue, cue.phrase, self._now_s, lambda _: 0.0
            ).announcement()

    def hush(self) -> None:
        def ends(cue: Cue) -> bool:
            return cue.priority in (Priority.ANSWER, Priority.CHATTER)

        self._added = [cue for cue in self._added if not ends(cue)]
        self._offered = [cue for cue in self._offered if not ends(cue)]
        self._busy_s = -math.inf
        if self._playing and ends(self._playing.cue):
            self._finish(self._playing)
            self._free_s = self._now_s

    def wait_for_voice(self, until_s: float) -> None:
        """Only a warning or a turn call begins before then."""
        self._busy_s = until_s

    def unheard(self, starts_s: Collection[float], *, begun: bool) -> None:
        """Those announcements are due again, if there is still time."""
        for speech in (self._playing, *reversed(self._finished)):
            if not (speech and speech.announcement.start_s in starts_s):
                continue
            key = speech.cue.key
            if speech is self._playing:
                self._playing, self._free_s = None, self._now_s
            if self.heard.get(key) is speech.announcement:
                del self.heard[key]
                self.heard.update({key: speech.before} if speech.before else {})
            if key is None and speech.cue not in self._added:
                self._added.append(speech.cue)
            if begun:
                self._cut(speech)

    def _waiting(self) -> list[Cue]:
        playing = self._playing and _name(self._playing.cue)
        return [
            cue
            for cue in (*self._offered, *self._added)
            if self._now_s <= cue.expires_s and _name(cue) != playing
        ]

    def _pass_to(self, time_s: float) -> None:
        self._now_s = max(self._now_s, time_s)
        if self._playing and self._playing.announcement.end_s <= self._now_s:
            self._finish(self._playing)

    def _begin(self) -> list[Announcement]:
        playing = self._playing
        if (new := self._next()) is None:
            return []
        if playing:
            self._cut(playing)
        said = new.announcement(interrupts=bool(playing))
        self._playing, self._free_s = (
            _Speech(new, said, self.heard.get(new.cue.key)),
            said.end_s + PAUSE_S,
        )
        if new.cue.rank >= Rank.REMINDER:  # nothing cuts it short
            self._spend(self._playing)
        return [said]

    def _next(self) -> Delivery | None:
        playing, now_s, waiting = self._playing, self._now_s, self._waiting()
        if not playing and now_s < self._free_s:
            return None
        for cue in sorted(waiting, key=lambda cue: (-cue.rank, cue.deadline_s)):
            held = cue.rank < Rank.REMINDER and now_s < self._busy_s
            often_cut = (
                cue.rank < Rank.FAULT and self._false_starts[_name(cue)] >= MOST_FALSE_STARTS
            )
            if cue.due_s > self._offered_s or held or (often_cut and now_s < self._free_s + LULL_S):
                continue
            new, others = self._delivery(cue), [other for other in waiting if other is not cue]
            if (not playing or cuts_in(new, playing.delivery)) and has_room(
                new, others, self._offered_s
            ):
                return new
        return None

    def _delivery(self, cue: Cue) -> Delivery:
        last = self._finished[-1].delivery if self._finished and not self._playing else None
        if cue.sequel and last and last.cue.subject == cue.follows and last.leads_into(self._now_s):
            return Delivery(cue, cue.sequel, self._now_s, self._speaking_s)
        cut, rest = self._partly_heard.get(_name(cue), (None, cue.phrase))
        words = reworded(rest, cue.phrase) if cut and cut.cue.kind is cue.kind else cue.phrase
        heading = None if last and last.cue.subject == cue.subject else cue.heading
        return Delivery(cue, words, self._now_s, self._speaking_s, heading)

    def _finish(self, speech: _Speech) -> None:
        self._playing = None
        self._finished.append(speech)
        self._spend(speech)

    def _spend(self, speech: _Speech) -> None:
        name = _name(speech.cue)
        self._partly_heard.pop(name, None)
        self._offered = [cue for cue in self._offered if _name(cue) != name]
        self._added = [cue for cue in self._added if _name(cue) != name]
        if speech.cue.key is not None:
            self.heard[speech.cue.key] = speech.announcement

    def _cut(self, speech: _Speech) -> None:
        """A cue that gets no further, time after time, is given up."""
        cue, name, rest = speech.cue, _name(speech.cue), speech.delivery.left_at(self._now_s)
        self._false_starts[name] += rest == speech.delivery.words
        if rest != speech.delivery.words:
            self._partly_heard[name] = speech, rest
            cue.expires_s = max(cue.expires_s, self._now_s + RESUMES_WITHIN_S * (cue.key is None))
        elif self._false_starts[name] >= MOST_FALSE_STARTS and cue.kind not in NEVER_GIVEN_UP:
            self._spend(speech)


def _name(cue: Cue) -> Hashable:
    return cue if cue.key is None else cue.key
