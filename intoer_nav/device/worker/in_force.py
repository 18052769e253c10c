"""The faults and the wearer's choices that still hold, kept across a reload or a restart."""

from collections.abc import Sequence

from intoer_nav.guidance.events import Command, Fault, Request


class InForce:
    def __init__(self, events: Sequence[Command | Fault]) -> None:
        self.events = tuple(events)

    def holds(self, fault: Fault) -> bool:
        """Whether the fault would be no news."""
        return any(_topic(event) == _topic(fault) for event in self.events) == fault.active

    def note(self, event: Command | Fault) -> None:
        kept = tuple(other for other in self.events if _topic(other) != _topic(event))
        match event:
            case Fault(active=False):
                self.events = kept
            case (
                Fault()
                | Command(request=Request.MUTE | Request.CHOOSE_DESTINATION | Request.CHOOSE_ROUTE)
            ):
                self.events = (*kept, event)
            case Command(request=Request.UNMUTE):
                self.forget(Request.MUTE)

    def forget(self, *requests: Request) -> None:
        self.events = tuple(event for event in self.events if _topic(event) not in requests)


def _topic(event: Command | Fault) -> object:
    return event.request if isinstance(event, Command) else (event.kind, event.subject)
