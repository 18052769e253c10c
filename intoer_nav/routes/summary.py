"""A route and its marks in plain sentences, for the terminal and for its page."""

from pathlib import Path

import numpy as np

from intoer_nav.routes.crowding import crowded_stretches
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.neighbours import neighbours
from intoer_nav.routes.planned_marks import clock
from intoer_nav.routes.route import Route
from intoer_nav.routes.store.swapping import REPLACED, UNFINISHED, leftovers
from intoer_nav.routes.way_back import lacking_hazards


def overview(route: Route, path: Path) -> list[str]:
    kinds = {"place": "name", "turn": "turn", "hazard": "hazard"}
    counts = [
        _counted(sum(bool(getattr(mark, field)) for mark in route.marks), kind)
        for kind, field in kinds.items()
    ]
    lines = [
        f"{_counted(len(route.keyframes), 'keyframe')} from"
        f" {_counted(route.last_frame + 1, 'frame')}, lasting {clock(route.duration_s)}.",
        _length(route),
        "{}, {} and {}.".format(*counts),
    ]
    lines += crowding(route)
    lines += way_back_lines(route, path)
    if not route.finished:
        lines.append("The recording was cut short, so the route ends before the walk did.")
    return lines + kept_beside(path)


def kept_beside(path: Path) -> list[str]:
    """What `record --force` left beside a route."""
    sentences = {
        UNFINISHED: "An unfinished recording to replace {} is kept as {}.",
        REPLACED: "An earlier recording of {} is kept as {}.",
    }
    return [
        sentence.format(path.name, other.name)
        for state, sentence in sentences.items()
        for other in leftovers(path, state)
    ]


def crowding(route: Route) -> list[str]:
    return [
        f"The hazards and turns at {where(route, *stretch)} are too close together."
        " With slow speech or a fast pace, a warning there may come late."
        for stretch in crowded_stretches(route)
    ]


def line_of(route: Route, mark: Mark) -> str:
    place = f"Number {mark.id}: {title_of(mark)}, at {where(route, mark.frame, mark.end_frame)}."
    return " ".join([place, *details_of(mark)])


def title_of(mark: Mark) -> str:
    if mark.name:
        return mark.name
    return next(iter(_features(mark)), "Note")


def details_of(mark: Mark) -> list[str]:
    """What the title leaves out."""
    details = [f"{feature}." for feature in _features(mark)[0 if mark.name else 1 :]]
    if mark.has_clip:
        details.append("Announced in a recorded voice.")
    return [*details, f"Note: {mark.note}"] if mark.note else details


def where(route: Route, frame: int, end_frame: int | None = None) -> str:
    frames = [frame] if end_frame is None or end_frame == frame else [frame, end_frame]
    times = [clock(time_s) for time_s in np.interp(frames, *timeline(route))]
    parts = [f"frame {' to '.join(map(str, frames))}", f"time {' to '.join(times)}"]
    if route.length_m is not None and route.metres_between(0, frames[-1]) is not None:
        parts.append(
            " to ".join(f"{route.metres_between(0, one):.0f}" for one in frames) + " metres"
        )
    return ", ".join(parts)


def timeline(route: Route) -> tuple[np.ndarray, np.ndarray]:
    """Frames and their times, between which the rest can be interpolated."""
    return (
        np.array([0, *route.keyframes.frame, route.last_frame]),
        np.array([0, *route.keyframes.time_s, route.duration_s]),
    )


def _features(mark: Mark) -> list[str]:
    features = [f"Hazard: {mark.hazard}"] if mark.hazard else []
    if mark.turn:
        measured = "" if mark.turn_deg is None else f" ({abs(mark.turn_deg):.0f} degrees)"
        features.append(f"Turn {mark.turn.replace('slight', 'slightly')}{measured}")
    return features


def _length(route: Route) -> str:
    if route.length_m is None:
        return "No distance was measured, so none will be spoken."
    segments = route.keyframes.segment
    gaps = len(set(segments[segments >= 0].tolist())) - 1 + int((segments[[0, -1]] < 0).sum())
    unmeasured = f", and {_counted(gaps, 'part')} that could not be measured" if gaps else ""
    return f"{route.length_m:.1f} metres long{unmeasured}."


def way_back_lines(route: Route, path: Path) -> list[str]:
    """Its way back, and the hazards that either lacks. A link counts from both ends."""
    linked = [
        (other, reader.path)
        for reader, other in neighbours(path)
        if route.return_id in (other.id, *other.replaces) or other.return_id == route.id
    ]
    if not linked:
        return ["It is linked to a way back that is not in this folder."] * bool(route.return_id)
    # A newer recording comes before a backup.
    back, back_path = max(linked, key=lambda one: route.return_id in one[0].replaces)
    return [
        f"The way back is {back.name}, in {back_path.name}.",
        *lacking(route, back),
        *lacking(back, route),
    ]


def lacking(route: Route, back: Route) -> list[str]:
    return [
        f"{back.name} lacks the {mark.hazard} that {route.name} has at {where(route, mark.frame)}."
        for mark in lacking_hazards(route, back)
    ]


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}" + ("" if count == 1 else "s")
