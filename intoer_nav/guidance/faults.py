"""Speaking each fault once, and its end once."""

from intoer_nav.guidance.events import Fault, FaultKind
from intoer_nav.guidance.kinds import Kind, Message
from intoer_nav.guidance.wording import Phrase, Wording

BLINDING = (
    FaultKind.NO_CAMERA,
    FaultKind.COVERED_LENS,
    FaultKind.DARKNESS,
    FaultKind.FROZEN_PICTURE,
)


class Faults:
    def __init__(self, words: Wording) -> None:
        self._words = words
        self._active: dict[tuple[FaultKind, str | None], Phrase] = {}

    @property
    def can_see(self) -> bool:
        return not any(kind in BLINDING for kind, _ in self._active)

    @property
    def in_force(self) -> list[Phrase]:
        """Those that bear on the walk. A damaged route would be tedious to hear of all day."""
        return [p for (kind, _), p in self._active.items() if kind is not FaultKind.DAMAGED_ROUTE]

    def report(self, fault: Fault) -> list[Message]:
        key = fault.kind, fault.subject
        if fault.active == (key in self._active):
            return []
        kind = Kind.FAULT if fault.active else Kind.RECOVERED
        phrase = self._words.tell(f"{kind}.{fault.kind}", subject=fault.subject or "")
        if fault.active:
            self._active[key] = phrase
        else:
            del self._active[key]
        return [Message(kind, phrase)]
