"""Believing a thing only once it has been seen again, and knowing it when it comes back."""

import cmath
import itertools
import math
from dataclasses import dataclass, replace

from intoer_nav.lane.finding import Findings
from intoer_nav.lane.things import HALF_WIDTH_M, RANGE_M, Side, Thing, ThingKind
from intoer_nav.lane.travel import Move

LOOKS_TO_BELIEVE, LOOKS_FOR_A_DROP = 3, 2
BRINK_WITHIN_M = 0.2
MISSED_FOR_S = 0.5
AGAIN_WITHIN_M = 0.4  # of where it is expected
SAME_WITHIN_M = (1.0, 2.0)  # ahead and aside, once it is believed: an edge is long
COASTS_FOR_S = 0.7  # through blurred pictures
BRISK_M_S = 1.8
FORGOTTEN_BEYOND_M, FORGOTTEN_SLACK_M = 6.0, 15.0


@dataclass
class _Track:
    thing: Thing
    spot: complex  # on the plan, as in `travel`
    seen_s: float
    last_side: Side | None  # a side is free only if it was so the time before
    looks: int = 0
    slack_m: float = 0.0  # the walker may have come this much nearer, unmeasured
    is_believed: bool = False
    is_too_near: bool = False  # to be seen


class Following:
    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._numbers = itertools.count(1)
        self._time_s = self._measured_s = -math.inf
        self._velocity = 0j  # of the plan under the camera
        self._to_lane = 1 + 0j
        self._brink: complex | None = None  # where the ground ended, a look ago

    def move(self, move: Move | None, heading_rad: float, time_s: float) -> None:
        elapsed_s = time_s - self._time_s
        if move:
            self._velocity, self._measured_s = move.shift / elapsed_s, time_s
        elif time_s - self._measured_s <= COASTS_FOR_S:
            move = Move(1, self._velocity * elapsed_s)
        for track in self._tracks:
            if move:
                track.spot = move(track.spot)
            else:
                track.slack_m += BRISK_M_S * elapsed_s
        self._brink = move(self._brink) if move and self._brink else None
        self._time_s, self._to_lane = time_s, cmath.rect(1, heading_rad)
        self._tracks = [track for track in self._tracks if self._is_kept(track)]

    def see(self, found: Findings) -> None:
        for track in self._tracks:
            ahead_m = (track.spot * self._to_lane).imag
            was_followed = track.is_too_near or self._time_s - track.seen_s <= MISSED_FOR_S
            is_hidden = ahead_m < found.ground_from_m + AGAIN_WITHIN_M
            track.is_too_near = was_followed and is_hidden
        for thing in found.things:
            self._note(thing)
        self._brink = None if found.brink_m is None else 1j * found.brink_m / self._to_lane

    def things(self) -> tuple[Thing, ...]:
        """Those within range, the nearest first."""
        things = []
        for track in self._tracks:
            spot = track.spot * self._to_lane
            in_lane = abs(spot.real) <= 2 * HALF_WIDTH_M and 0 < spot.imag <= RANGE_M
            if track.is_believed and in_lane and self._is_current(track):
                things.append(replace(track.thing, distance_m=spot.imag))
        things.sort(key=lambda thing: thing.distance_m)
        return tuple(thing for thing in things if not _is_part_of_another(thing, things))

    def _note(self, thing: Thing) -> None:
        spot = 1j * thing.distance_m / self._to_lane
        known = (track for track in self._tracks if self._is_same(track, thing))
        if (track := min(known, key=lambda one: abs(one.spot - spot), default=None)) is None:
            numbered = replace(thing, number=next(self._numbers))
            self._tracks.append(track := _Track(numbered, spot, self._time_s, thing.free_side))
        # From nearer by, less of a flight may show.
        rise_m = max(thing.rise_m, track.thing.rise_m, key=abs)
        side = thing.free_side if thing.free_side is track.last_side else None
        track.thing = replace(thing, number=track.thing.number, rise_m=rise_m, free_side=side)
        track.spot, track.seen_s, track.slack_m = spot, self._time_s, 0.0
        track.last_side, track.looks = thing.free_side, track.looks + 1
        track.is_believed |= track.looks >= self._looks_needed(thing, spot)

    def _looks_needed(self, thing: Thing, spot: complex) -> int:
        """A drop shows late, as it hides behind its own edge. But that edge was seen before."""
        if not (thing.kind is ThingKind.STEP_DOWN and thing.is_deep):
            return LOOKS_TO_BELIEVE
        return 1 if self._brink and abs(self._brink - spot) < BRINK_WITHIN_M else LOOKS_FOR_A_DROP

    def _is_current(self, track: _Track) -> bool:
        # An obstacle may be a person, who does not stay where they were last seen.
        stays = track.thing.kind is not ThingKind.OBSTACLE and track.slack_m < AGAIN_WITHIN_M
        return self._time_s - track.seen_s <= MISSED_FOR_S or (track.is_too_near and stays)

    def _is_kept(self, track: _Track) -> bool:
        if not track.is_believed:
            return track.seen_s >= self._time_s - MISSED_FOR_S
        return abs(track.spot) < FORGOTTEN_BEYOND_M and track.slack_m < FORGOTTEN_SLACK_M

    def _is_same(self, track: _Track, thing: Thing) -> bool:
        expected = track.spot * self._to_lane
        ahead_m, aside_m = SAME_WITHIN_M if track.is_believed else (AGAIN_WITHIN_M,) * 2
        ahead_m += AGAIN_WITHIN_M * (thing.kind is ThingKind.OBSTACLE)  # it may be walking
        fits = -ahead_m - track.slack_m <= thing.distance_m - expected.imag <= ahead_m
        return track.thing.kind is thing.kind and fits and abs(expected.real) <= aside_m


def _is_part_of_another(thing: Thing, things: list[Thing]) -> bool:
    """From close by, stairs and overhangs look like obstacles."""
    return thing.kind is ThingKind.OBSTACLE and any(
        (other.kind is ThingKind.STEP_UP and other.is_deep and other.distance_m < thing.distance_m)
        or (other.kind is ThingKind.OVERHEAD and abs(other.distance_m - thing.distance_m) < 0.5)
        for other in things
    )
