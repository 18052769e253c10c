"""Where hazards and turns lie too close together for all their warnings to be heard in time."""

from intoer_nav.routes.route import Route

SLOWEST_WARNING_S = 4.0  # at the lowest speech rate, in the wordiest language
HEAD_START_S = 12.0  # the first warning of a group can come this early


def crowded_stretches(route: Route) -> list[tuple[int, int]]:
    """The first and last frame of each."""
    stretches: list[tuple[int, int]] = []
    first_frame, spoken_s = 0, -float("inf")
    for mark in (mark for mark in route.marks if mark.hazard or mark.turn):
        reached_s = route.walking_s(mark.frame)
        if spoken_s <= reached_s - HEAD_START_S:
            first_frame, spoken_s = mark.frame, reached_s - HEAD_START_S
        spoken_s += SLOWEST_WARNING_S * (bool(mark.hazard) + bool(mark.turn))
        if mark.hazard and spoken_s > reached_s:
            stretches = [*(s for s in stretches if s[0] != first_frame), (first_frame, mark.frame)]
    return stretches
