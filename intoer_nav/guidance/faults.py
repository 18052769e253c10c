"""Speaking each fault once, and its end once."""

from collections.abc import Iterator

from intoer_nav.guidance.announcement import Phrase, Rank
from intoer_nav.guidance.events import Fault, FaultKind
from intoer_nav.guidance.kinds import Cue, Kind
from intoer_nav.guidance.schedule import Heard
from intoer_nav.guidance.wording import Wording

BLINDING = (
    FaultKind.NO_CAMERA,
    FaultKind.COVERED_LENS,
    FaultKind.DARKNESS,
    FaultKind.FROZEN_PICTURE,
)


class Faults:
    def __init__(self, words: Wording, heard: Heard) -> None:
        self._words, self._heard = words, heard
        self._latest: dict[tuple[FaultKind, str | None], Fault] = {}

    @property
    def can_see(self) -> bool:
        return not any(fault.active and fault.kind in BLINDING for fault in self._latest.values())

    def in_force(self, asked_s: float) -> list[Phrase]:
        """Those that bear on the walk, unless they have been spoken since the question."""
        heard = (
            f
            for key, f in self._latest.items()
            if self._was_told(key) and self._heard[key].start_s < asked_s
        )
        # A damaged route would be tedious to hear of all day.
        faults = (fault for fault in heard if fault.kind is not FaultKind.DAMAGED_ROUTE)
        return [self.cue(fault).phrase for fault in faults if fault.active]

    def report(self, fault: Fault) -> None:
        self._latest[fault.kind, fault.subject] = fault

    def cues(self) -> Iterator[Cue]:
        """For each fault that is not as the wearer last heard it to be."""
        for key, fault in self._latest.items():
            if fault.active == self._was_told(key):
                continue
            # Where one fault gives way to another, the first one's end is no good news.
            if not fault.active and fault.kind in BLINDING and not self.can_see:
                del self._heard[key]
            else:
                yield self.cue(fault)

    def cue(self, fault: Fault) -> Cue:
        kind = Kind.FAULT if fault.active else Kind.RECOVERED
        phrase = self._words.tell(f"{kind}.{fault.kind}", subject=fault.subject or "")
        rank = Rank.NOTE if fault.kind is FaultKind.DAMAGED_ROUTE else Rank.FAULT
        return Cue.of(kind, phrase, key=(fault.kind, fault.subject), rank=rank)

    def _was_told(self, key: tuple[FaultKind, str | None]) -> bool:
        return key in self._heard and self._heard[key].kind == Kind.FAULT
