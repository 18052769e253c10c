"""The options of `places`, and turning what was typed in them into the fields of a mark."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from intoer_nav.errors import UserError
from intoer_nav.routes.marks import Hazard, Turn, parse_hazard, parse_turn

if TYPE_CHECKING:
    from intoer_nav.routes.route import Route


class Part(StrEnum):
    NAME = "name"
    TURN = "turn"
    HAZARD = "hazard"
    NOTE = "note"
    END = "end"
    VOICE = "voice"


Text = str | None
Place = Annotated[Text, Argument(help="The name of the place.", show_default=False)]
NewName = Annotated[Text, Argument(help="What is announced there.", show_default=False)]
NumberOption = Annotated[int | None, Option(metavar="N", help="Its number in the list.")]
NameOption = Annotated[Text, Option(metavar="TEXT", help="What is announced there.")]
FrameOption = Annotated[Text, Option(metavar="N", help="Where: a frame, counted from 0.")]
TimeOption = Annotated[Text, Option(metavar="M:SS", help="Where: a time in the recording.")]
TurnOption = Annotated[Text, Option(metavar="WAY", help=f"One of: {', '.join(Turn)}.")]
HazardOption = Annotated[Text, Option(metavar="KIND", help=f"One of: {', '.join(Hazard)}.")]
NoteOption = Annotated[Text, Option(metavar="TEXT", help='Such as "rail on the right".')]
EndFrameOption = Annotated[Text, Option(metavar="N", help="The frame where the hazard ends.")]
EndTimeOption = Annotated[Text, Option(metavar="M:SS", help="The time when the hazard ends.")]
ClearOption = Annotated[
    list[Part] | None, Option(metavar="PART", help=f"Take off one of: {', '.join(Part)}.")
]


def fields(
    route: "Route",
    name: Text,
    frame: Text,
    time: Text,
    turn: Text,
    hazard: Text,
    note: Text,
    end_frame: Text,
    end_time: Text,
) -> dict[str, Any]:
    """Only those that were given."""
    from intoer_nav.typed.values import checked, parse_text

    values = {
        "name": None if name is None else required_name(name),
        "frame": _frame(route, frame, time),
        "turn": checked(parse_turn, turn, "turn"),
        "hazard": checked(parse_hazard, hazard, "hazard"),
        "note": checked(parse_text, note, "note"),
        "end_frame": _frame(route, end_frame, end_time),
    }
    return {field: value for field, value in values.items() if value is not None}


def cleared(parts: list[Part]) -> dict[str, Any]:
    values: dict[str, Any] = {
        "end_frame" if part is Part.END else part.value: None
        for part in parts
        if part is not Part.VOICE
    }
    return values | ({"has_clip": False} if {Part.VOICE, Part.NAME} & set(parts) else {})


def required_name(typed: str) -> str:
    from intoer_nav.typed.values import checked, parse_text

    if not (name := checked(parse_text, typed, "name")):
        raise UserError("The name is empty.")
    return name


def _frame(route: "Route", frame: Text, time: Text) -> int | None:
    from intoer_nav.routes.mark_edits import frame_of
    from intoer_nav.routes.planned_marks import Moment
    from intoer_nav.typed.values import checked, parse_frame, parse_time

    if frame is None and time is None:
        return None
    if frame is not None and time is not None:
        raise UserError("Give a frame or a time, not both.")
    moment = Moment(checked(parse_frame, frame, "frame"), checked(parse_time, time, "time") or 0)
    return frame_of(route, moment)
