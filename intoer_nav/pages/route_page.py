"""One page about a route, for an instructor."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from intoer_nav.pages import data_uri, render
from intoer_nav.pages.route_plan import Plan
from intoer_nav.recording.weak import WeakStretch
from intoer_nav.routes.store.reader import RouteReader
from intoer_nav.routes.store.views import load_view
from intoer_nav.routes.summary import details_of, overview, title_of, where
from intoer_nav.vision.picture import resized, size_with_area

PICTURE_SIDE_PX = 260


@dataclass(frozen=True)
class Card:
    title: str
    where: str
    picture: str
    lines: Sequence[str] = ()
    spot: tuple[float, float] = (0, 0)
    is_hazard: bool = False
    number: int = 0


def route_page(reader: RouteReader, weak: Sequence[WeakStretch]) -> str:
    route = reader.route()
    plan = Plan(route, reader.poses())

    @cache
    def picture(keyframe: int) -> str:
        image = load_view(reader, keyframe).image
        return data_uri(resized(image, size_with_area(image, PICTURE_SIDE_PX)))

    def picture_at(frame: float) -> str:
        return picture(route.keyframes.id[np.abs(route.keyframes.frame - frame).argmin()])

    return render(
        "route.html",
        name=route.name,
        overview=overview(route, reader.path),
        plan=plan,
        ends=[("Start", plan.spot(0), 30), ("End", plan.spot(route.last_frame), -30)],
        marks=[
            Card(
                title_of(mark),
                where(route, mark.frame, mark.end_frame),
                picture_at(mark.frame),
                details_of(mark),
                plan.spot(mark.frame),
                mark.hazard is not None,
                mark.id,
            )
            for mark in route.marks
        ],
        weak=[
            Card(
                str(one),
                where(route, one.first_frame, one.last_frame),
                picture_at((one.first_frame + one.last_frame) / 2),
            )
            for one in weak
        ],
        hazard_lines=[plan.line(m.frame, m.end_frame) for m in route.marks if m.end_frame],
        weak_lines=[plan.line(one.first_frame, one.last_frame) for one in weak],
    )
