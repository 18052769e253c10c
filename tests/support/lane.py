"""Short simulated walks up to one thing, and what the core makes of them without a route."""

from dataclasses import replace

import numpy as np

from intoer_nav.frame import Frame
from intoer_nav.guidance.settings import Settings
from intoer_nav.navigator import Navigator
from intoer_nav.simulation import Block, Conditions, Course, Walk, World
from intoer_nav.speech.timer import Timer

AT_M = 6.0
WORN = Conditions(wide_depth=True, depth_range_m=8.0)
SIGN = Block(AT_M, (-0.1, 1.2), (1.55, 2.1))
KERB_DOWN = [(AT_M, -0.13)]


def flight(rise_m, at_m=AT_M, count=8):
    return [(at_m + 0.28 * number, rise_m) for number in range(count)]


def walk_to(*blocks, steps=(), until_m=AT_M - 0.6, along_m=None, glance_deg=lambda _: 0, **worn):
    world = World(Course([max(until_m, AT_M) + 6], steps_m=steps), 1, blocks=blocks)
    along_m = np.arange(0, until_m, 0.24) if along_m is None else along_m
    return Walk(world, replace(WORN, **worn), along_m=along_m, glance_deg=glance_deg)


def edited(walk, edit):
    """`edit` takes a frame's index and its view."""
    return [Frame.of(frame.index, frame.time_s, edit(frame.index, frame.view)) for frame in walk]


def steps_of(events, **settings):
    navigator = Navigator(None, Settings(**settings), Timer(Settings()))
    return [step for _, step in navigator.follow(events)]


def texts(steps):
    return [said.text for step in steps for said in step.said]


def kinds_found(steps):
    return {thing.kind for step in steps for thing in step.ahead}
