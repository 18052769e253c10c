"""Finding and changing the marks of a route that has been recorded."""

from dataclasses import replace

import numpy as np

from intoer_nav.errors import UserError
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.planned_marks import PAST_THE_END_S, Moment, clock
from intoer_nav.routes.route import Route
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.routes.summary import timeline
from intoer_nav.typed.values import plain


def find_mark(route: Route, name: str | None, number: int | None) -> Mark:
    if (name is None) == (number is None):
        raise UserError("Say which place: give its name, or --number and its number in the list.")
    if name is None:
        found, wanted = [mark for mark in route.marks if mark.id == number], f"number {number}"
    else:
        alike = [mark for mark in route.marks if mark.name and plain(mark.name) == plain(name)]
        found, wanted = [mark for mark in alike if mark.name == name] or alike, f'called "{name}"'
    if not found:
        raise UserError(f"{route.name} has no place {wanted}.")
    if len(found) > 1:
        numbers = ", ".join(str(mark.id) for mark in found)
        raise UserError(f"More than one place is {wanted}. Choose with --number: {numbers}.")
    return found[0]


def frame_of(route: Route, moment: Moment) -> int:
    if not moment.reached_by(route.last_frame, route.duration_s + PAST_THE_END_S):
        raise UserError(
            f"{str(moment).capitalize()} is beyond the end of {route.name}, whose last frame is"
            f" {route.last_frame}, at {clock(route.duration_s)}."
        )
    if moment.frame is not None:
        return moment.frame
    frames, times_s = timeline(route)
    return round(float(np.interp(moment.time_s, times_s, frames)))


def save_edited(writer: RouteWriter, before: Mark, after: Mark) -> Mark:
    if (after.turn, after.frame) != (before.turn, before.frame):
        after = replace(after, turn_deg=None)  # it was measured for the turn as it stood
    if before.hazard and not after.hazard:
        after = replace(after, end_frame=None)
    if before.id and not _says_something(after):
        raise UserError(f"That would leave nothing. Use places remove with --number {before.id}.")
    check_mark(after)
    with writer.transaction():
        if before.has_clip and not after.has_clip:
            writer.set_clip(before.id, None)
        return writer.save_mark(after)


def check_mark(mark: Mark) -> None:
    if not _says_something(mark):
        raise UserError("A place needs a name, a turn, a hazard or a note.")
    if mark.end_frame is not None and not mark.hazard:
        raise UserError("Only a hazard can have an end.")
    if mark.end_frame is not None and mark.end_frame < mark.frame:
        raise UserError("The hazard would end before it starts.")


def _says_something(mark: Mark) -> bool:
    return bool(mark.name or mark.turn or mark.hazard or mark.note)
