"""The words in which a cue is delivered, and where long ones can stop and be taken up again."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from intoer_nav.guidance.announcement import Announcement, Phrase
from intoer_nav.guidance.kinds import Cue, Kind

PAUSE_S = 0.15  # between announcements
RESUMED = (Kind.NOTE, Kind.PREVIEW, Kind.LOST, Kind.OFF_PLAN)  # the others start again
# Not the point of 11.10, and not the comma of "In 6 metres, turn left", which needs both halves.
SENTENCE_END = r"(?<=[.!?;]) +|(?<=[。！？；])(?=.)"
CLAUSE_END = SENTENCE_END + r"|(?<=[^.!?;]{24},) +|(?<=[^。！？；]{10}，)(?=.)"

SpeakingTime = Callable[[Phrase], float]


@dataclass(frozen=True, eq=False)
class Delivery:
    cue: Cue
    words: Phrase
    start_s: float
    speaking_s: SpeakingTime
    heading: Phrase | None = None

    @property
    def end_s(self) -> float:
        return self._end_of(self.words)

    @property
    def pauses_s(self) -> list[float]:
        """When each clause ends, the last one too."""
        clauses = (_part(self.words, self.words.text[: end.start()]) for end in self._clause_ends())
        return [*map(self._end_of, clauses), self.end_s]

    def left_at(self, time_s: float) -> Phrase:
        """From the start of the clause that is then being spoken."""
        ends = [
            end for end, pause_s in zip(self._clause_ends(), self.pauses_s) if pause_s <= time_s
        ]
        return _part(self.words, self.words.text[ends[-1].end() :]) if ends else self.words

    def leads_into(self, start_s: float) -> bool:
        return self.cue.kind is not Kind.NOTE and in_one_breath(self.end_s, start_s)

    def announcement(self, *, interrupts: bool = False) -> Announcement:
        cue, phrase = self.cue, self._headed(self.words)
        handling, times_s = (cue.priority, cue.rank), (self.start_s, self.end_s)
        return Announcement(
            cue.kind.value, phrase.text, *handling, *times_s, cue.place, phrase.clips, interrupts
        )

    def _clause_ends(self) -> list[re.Match[str]]:
        # The tail of a list of hazards, taken up alone, would sound like a warning.
        ends = CLAUSE_END if self.cue.kind is Kind.NOTE else SENTENCE_END
        return list(re.finditer(ends, self.words.text)) if self.cue.kind in RESUMED else []

    def _end_of(self, words: Phrase) -> float:
        return self.start_s + self.speaking_s(self._headed(words))

    def _headed(self, words: Phrase) -> Phrase:
        if self.heading is None:
            return words
        return Phrase(f"{self.heading.text} {words.text}", self.heading.clips + words.clips)


def reworded(rest: Phrase, whole: Phrase) -> Phrase:
    """What is left to say, as it is worded now: an old distance or bearing would mislead."""
    if whole.text.endswith(rest.text):
        return rest
    starts = [0, *(end.end() for end in re.finditer(SENTENCE_END, whole.text))]
    left = 1 + len(re.findall(SENTENCE_END, rest.text))
    return _part(whole, whole.text[starts[-left:][0] :])


def _part(words: Phrase, text: str) -> Phrase:
    return Phrase(text, tuple(clip for clip in words.clips if clip.stands_for in text))


def in_one_breath(end_s: float, start_s: float) -> bool:
    return abs(start_s - end_s) < 2 * PAUSE_S
