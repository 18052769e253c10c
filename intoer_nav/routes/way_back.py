"""A way back shares no pictures with the way out, so each needs its own marks."""

from intoer_nav.routes.marks import Mark
from intoer_nav.routes.route import Route


def lacking_hazards(outward: Route, back: Route) -> list[Mark]:
    """Each hazard of the way back stands for the outward one of its kind that it best mirrors."""
    lacking = [mark for mark in outward.marks if mark.hazard]
    for theirs in (mark for mark in back.marks if mark.hazard):
        mirrored = 1 - _share(back, theirs)
        if alike := [mark for mark in lacking if mark.hazard is theirs.hazard]:
            lacking.remove(min(alike, key=lambda mark: abs(_share(outward, mark) - mirrored)))
    return lacking


def _share(route: Route, mark: Mark) -> float:
    middle_s = route.walking_s((mark.frame + (mark.end_frame or mark.frame)) / 2)
    return middle_s / max(float(route.keyframe_walking_s[-1]), 1.0)
