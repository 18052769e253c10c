"""Which way to face, and the way back to known ground."""

import math

from intoer_nav.guidance.announcement import Phrase
from intoer_nav.guidance.itinerary import Fix
from intoer_nav.guidance.steering import homing_deg
from intoer_nav.guidance.wording import Wording
from intoer_nav.tracking.position import Position

ASKEW_DEG = 22  # half-way between twelve o'clock and one, and a little for sway


def bearing_deg(fix: Fix) -> float | None:
    """Where the way goes, to the right of the camera. At a corner it goes two ways."""
    if fix.at_corner:
        return None
    if fix.metric:
        return math.remainder(homing_deg(fix.metric) - fix.metric.heading_deg, 360)
    return None if fix.position.heading_deg is None else -fix.position.heading_deg


def way_ahead(words: Wording, fix: Fix) -> Phrase | None:
    """Nothing for somebody who faces it."""
    degrees = bearing_deg(fix)
    if degrees is None or abs(degrees) < ASKEW_DEG or fix.on_silent_stretch:
        return None
    return words.tell("position.route_lies", hour=_hour(degrees))


def known_ground(words: Wording, position: Position) -> Phrase | None:
    if (way := position.known_ground) is None or way.distance_m < 2:
        return None
    distance = words.say("distance.about", distance=words.distance(way.distance_m))
    return words.tell("position.known_ground", distance=distance, hour=_hour(way.bearing_deg))


def _hour(degrees: float) -> int:
    return round(degrees / 30) % 12 or 12
