"""What the voice has been handed: the core's announcements, and the device's own words.

The core has already decided when its announcements start. This only fits the two together, and
keeps account of what the core must be told was not heard.
"""

import math
from dataclasses import dataclass

import numpy as np

from intoer_nav.guidance.announcement import Priority, Rank
from intoer_nav.speech.rendering import RecordedNames


@dataclass(eq=False)
class Utterance:
    text: str = ""
    priority: Priority = Priority.ANSWER
    rank: Rank = Rank.ANSWER
    expires_s: float = math.inf  # monotonic
    names: RecordedNames = ()
    tone: np.ndarray | None = None  # played after the words
    start_s: float | None = None  # as the core planned it; None for the device's own words
    planned_end_s: float = math.inf  # monotonic
    interrupts: bool = False  # the core's last one, which it has dealt with
    heard: bool = False  # it has begun in the wearer's ears, and nothing has cut it off
    restarted: bool = False

    @property
    def is_own(self) -> bool:
        return self.start_s is None


class Agenda:
    def __init__(self) -> None:
        self.current: Utterance | None = None
        self.never_begun: list[Utterance] = []  # of the core's
        self.cut_off: list[Utterance] = []
        self._waiting: list[Utterance] = []

    def __bool__(self) -> bool:
        return bool(self.current or self._waiting)

    def add(self, utterance: Utterance) -> bool:
        """True if the current one must stop."""
        planned = [one for one in (self.current, *self._waiting) if one and not one.is_own]
        self._waiting.append(utterance)
        return self._drop(planned[-1:] if utterance.interrupts else [])

    def hush(self) -> bool:
        """Forgets answers and chatter, as a key was pressed. True if one of them is playing."""
        ended = (Priority.ANSWER, Priority.CHATTER)
        return self._drop([u for u in (self.current, *self._waiting) if u and u.priority in ended])

    def finish(self) -> None:
        self.current = None

    def advance(self, now_s: float) -> Utterance | None:
        """What to start now, in place of the current utterance if there is one."""
        stale = [waiting for waiting in self._waiting if now_s > waiting.expires_s]
        self._drop(stale)
        self.never_begun += [one for one in stale if not one.is_own]
        best, current = max(self._waiting, key=lambda one: one.rank, default=None), self.current
        if best is None or (current and not _cuts(best, current)):
            return None
        self._waiting.remove(best)
        if current:
            current.heard = False
            if not current.is_own:
                self.cut_off.append(current)
            elif current.priority is Priority.URGENT or not current.restarted:
                current.restarted = True
                self._waiting.insert(0, current)
        self.current = best
        return best

    def _drop(self, utterances: list[Utterance]) -> bool:
        self._waiting = [waiting for waiting in self._waiting if waiting not in utterances]
        if stops := self.current in utterances:
            self.current = None
        return stops


def _cuts(new: Utterance, current: Utterance) -> bool:
    unplanned = new.is_own or current.is_own or new.rank >= Rank.REMINDER
    return unplanned and current.rank < min(new.rank, Rank.REMINDER)
