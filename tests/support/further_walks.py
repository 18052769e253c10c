"""A short simulated route and further walks along it, for measuring and adapting."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import cache

import cv2

import intoer_nav
from intoer_nav.simulation import Conditions, Course, Walk, World

FRAMES = 36


@cache
def _walk(seed, light, offset_m, world_seed):
    world = World(Course(legs_m=[22, 24], turns_deg=[40]), seed=world_seed)
    conditions = Conditions(seed=seed, light=light, depth=False)
    walk = Walk(world, conditions, fps=1, offset_m=offset_m)
    return [walk.frame(index).view.image for index in range(FRAMES)]


def write_walk(folder, seed=1, light=1.0, offset_m=0.0, world_seed=1):
    """Equal indices are the same place."""
    folder.mkdir()
    for index, image in enumerate(_walk(seed, light, offset_m, world_seed)):
        cv2.imwrite(str(folder / f"{index}.jpg"), image)
    return folder


def route_and_walk(folder, name=None):
    (folder / "places.yaml").write_text("- {frame: 20, name: bench}")
    route, first = folder / "park.route", write_walk(folder / "first")
    intoer_nav.record(route, first, places=folder / "places.yaml", name=name)
    return route, write_walk(folder / "dusk", seed=2, light=0.6, offset_m=0.2)


def lasting_contents(route):
    tables = ("route", "keyframes", "views", "appearances", "marks", "projections")
    with closing(sqlite3.connect(route)) as database:
        return [database.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


def run(*arguments):
    command = [sys.executable, "-m", "intoer_nav", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)
