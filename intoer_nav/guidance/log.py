"""One line of JSON Lines for each frame."""

from collections.abc import Iterable, Iterator
from typing import Any

from intoer_nav.frame import Frame
from intoer_nav.guidance.announcement import Announcement
from intoer_nav.guidance.events import Event, Step
from intoer_nav.lane.things import Thing


def rows(
    walk: Iterable[tuple[Event, Step]], *, only_frames: bool = False
) -> Iterator[dict[str, Any]]:
    """Speech stands in the row during which it starts, or else in the first or the last.

    So a row waits for the next frame, unless `only_frames` can come and no speech is waiting.
    """
    held: dict[str, Any] | None = None
    said: list[Announcement] = []
    for event, step in walk:
        said += step.said
        if not isinstance(event, Frame):
            continue
        if held:
            yield held | {"said": [_said(one) for one in said if one.start_s < event.time_s]}
            said = [one for one in said if one.start_s >= event.time_s]
        held = _row(event, step)
        if only_frames and step.wake_s is None:
            yield held | {"said": list(map(_said, said))}
            held, said = None, []
    if held:
        yield held | {"said": list(map(_said, said))}


def _row(frame: Frame, step: Step) -> dict[str, Any]:
    position, metric = step.position, step.position.metric
    return {
        "frame": frame.index,
        "time_s": _rounded(frame.time_s),
        "state": position.state.value,
        "doubt": position.doubt and position.doubt.value,
        "route": position.route and position.route.name,
        "map_frame": None if position.map_frame is None else round(float(position.map_frame)),
        "distance_m": metric and _rounded(metric.distance_m),
        "offset_m": metric and _rounded(metric.offset_m),
        "heading_deg": metric and _rounded(metric.heading_deg),
        "uncertainty_m": metric and _rounded(metric.uncertainty_m),
        "position_m": metric and [_rounded(value) for value in metric.world_t_camera[:3, 3]],
        "ahead": list(map(_ahead, step.ahead)),
    }


def _ahead(thing: Thing) -> dict[str, Any]:
    return {
        "kind": thing.kind.value,
        "distance_m": round(thing.distance_m, 2),
        "free_side": thing.free_side and thing.free_side.value,
    }


def _said(announcement: Announcement) -> dict[str, Any]:
    return {
        "kind": announcement.kind,
        "place": announcement.place,
        "text": announcement.text,
        "priority": announcement.priority.name.lower(),
        "start_s": _rounded(announcement.start_s),
        "end_s": _rounded(announcement.end_s),
    }


def _rounded(value: float) -> float:
    return round(float(value), 3)
