"""One line of JSON Lines for each frame."""

from collections.abc import Iterable, Iterator
from typing import Any

from intoer_nav.frame import Frame
from intoer_nav.guidance.announcement import Announcement
from intoer_nav.guidance.events import Event, Step


def rows(steps: Iterable[tuple[Event, Step]]) -> Iterator[dict[str, Any]]:
    """What is said between two frames joins the later one's row, or after them all, the last."""
    held: dict[str, Any] | None = None
    between: list[dict[str, Any]] = []
    for event, step in steps:
        if not isinstance(event, Frame):
            between += map(_said, step.said)
            continue
        if held:
            yield held
        held = row(event, step)
        held["said"], between = between + held["said"], []
    if held:
        yield held | {"said": held["said"] + between}


def row(frame: Frame, step: Step) -> dict[str, Any]:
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
        "said": [_said(announcement) for announcement in step.said],
    }


def _said(announcement: Announcement) -> dict[str, Any]:
    return {
        "kind": announcement.kind,
        "place": announcement.place,
        "text": announcement.text,
        "priority": announcement.priority.name.lower(),
    }


def _rounded(value: float) -> float:
    return round(float(value), 3)
