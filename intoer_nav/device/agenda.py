"""What is waiting to be said, and which of it comes next."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from intoer_nav.guidance.announcement import Priority
from intoer_nav.speech.rendering import RecordedNames

LONG_ANSWER_CHARACTERS = 160
SENTENCE_END = re.compile(r"(?<=\.) |(?<=。)(?=.)")


@dataclass(frozen=True, eq=False)
class Utterance:
    text: str = ""
    priority: Priority = Priority.ANSWER
    expires_s: float = math.inf  # monotonic
    needs_confirmed: bool = False
    names: RecordedNames = ()
    tone: np.ndarray | None = None  # played after the words
    cannot_wait: bool = False  # as a turn cannot: it gives way only to what is urgent

    @property
    def rank(self) -> float:
        return max(self.priority, Priority.ANSWER + 0.5 if self.cannot_wait else 0)


class Agenda:
    def __init__(self) -> None:
        self.current: Utterance | None = None
        self._waiting: list[Utterance] = []

    def __bool__(self) -> bool:
        return bool(self.current or self._waiting)

    def add(self, utterance: Utterance) -> None:
        if utterance.priority is Priority.ANSWER and len(utterance.text) > LONG_ANSWER_CHARACTERS:
            # A place must not expire behind a long preview, so all but its start gives way.
            first, *rest = SENTENCE_END.split(utterance.text)
            later = replace(utterance, priority=Priority.CHATTER, expires_s=math.inf)
            self._waiting += [
                replace(utterance, text=first),
                *(replace(later, text=t) for t in rest),
            ]
        else:
            self._waiting.append(utterance)

    def hush(self) -> bool:
        """Forgets answers and chatter, as a key was pressed. True if one of them is playing."""
        dropped = (Priority.ANSWER, Priority.CHATTER)
        self._waiting = [waiting for waiting in self._waiting if waiting.priority not in dropped]
        playing = self.current is not None and self.current.priority in dropped
        if playing:
            self.current = None
        return playing

    def finish(self) -> None:
        self.current = None

    def advance(self, now_s: float, confirmed: bool) -> Utterance | None:
        """What to start now, in place of the current utterance if there is one."""
        self._waiting = [
            waiting
            for waiting in self._waiting
            if now_s <= waiting.expires_s and (confirmed or not waiting.needs_confirmed)
        ]
        best = max(self._waiting, key=lambda waiting: waiting.rank, default=None)
        if best is None or (self.current and best.rank <= self.current.rank):
            return None
        self._waiting.remove(best)
        if self.current and _worth_starting_again(self.current):
            self._waiting.insert(0, self.current)
        self.current = best
        return best


def _worth_starting_again(interrupted: Utterance) -> bool:
    return interrupted.priority > Priority.CHATTER or interrupted.expires_s == math.inf
