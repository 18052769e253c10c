"""Which routes are laid on one another, and which must never be."""

import shutil

import numpy as np
import pytest

import intoer_nav
from intoer_nav.joining import assembly
from intoer_nav.joining.assembly import open_network
from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.routes.store.reader import read_route
from intoer_nav.routes.store.writer import RouteWriter
from intoer_nav.simulation import Conditions, Course, Walk, World
from intoer_nav.simulation.trial import record_walk
from tests.support.commands import output_of
from tests.support.route_file import copy_of_fixture

LEFT, RIGHT = Course([18, 12], [-90]), Course([18, 12], [90])


def recorded(path, models, world, course=None, offset_m=0.0, **conditions):
    walk = Walk(
        world,
        Conditions(**conditions),
        course=course,
        fps=5 if conditions.get("depth", True) else 2,
        offset_m=offset_m,
    )
    record_walk(path, walk, models)
    return path


def shared_m(paths, models):
    """Along the last route, the ends of each part that lies on another."""
    with open_network(paths, models) as atlas:
        network = atlas.network
        runs = [(n, run) for n, own in enumerate(network.runs) for run in own]
        laid = (run for n, run in runs if network.owner(run.ground_s[0]) != n)
        return [(1.2 * run.route_s[[0, -1]]).tolist() for run in laid]


@pytest.fixture(scope="module", params=[True, False], ids=["depth", "colour"])
def fork(request, models, tmp_path_factory):
    world, folder = World(LEFT, seed=31, others=[RIGHT]), tmp_path_factory.mktemp("fork")
    return request.param, [
        recorded(folder / "left.route", models, world, LEFT, depth=request.param),
        recorded(
            folder / "right.route",
            models,
            world,
            RIGHT,
            seed=5,
            light=0.7,
            pitch_deg=18,
            depth=request.param,
        ),
    ]


def test_a_fork_is_found_where_the_routes_part(fork, models):
    has_depth, paths = fork
    assert shared_m(paths, models) == [pytest.approx([0, 18], abs=1 if has_depth else 2.5)]


def test_routes_are_compared_once_whatever_is_marked_on_them(fork, models, tmp_path, monkeypatch):
    before = shared_m(fork[1], models)
    copies = [tmp_path / path.name for path in reversed(fork[1])]
    for path, copy in zip(reversed(fork[1]), copies):
        shutil.copy(path, copy)
    with RouteWriter(copies[0]) as writer:
        writer.save_mark(Mark(3, hazard=Hazard.KERB))
    monkeypatch.setattr(assembly, "find_overlaps", lambda *_: pytest.fail("compared again"))
    assert shared_m(copies, models) == before


def test_a_damaged_cache_is_made_again(fork, models, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    before = shared_m(fork[1], models)
    for file in (tmp_path / "intoer-nav/network").iterdir():
        file.write_bytes(file.read_bytes().replace(b".5", b".9")[:-1])
    assert shared_m(fork[1], models) == before


@pytest.mark.parametrize("depth", [True, False])
def test_the_two_pavements_of_a_street_are_not_joined(models, tmp_path, depth):
    world = World(Course([30], []), seed=32, width_m=11)
    west, east, again = (
        recorded(tmp_path / f"{n}.route", models, world, offset_m=offset_m, seed=n, depth=depth)
        for n, offset_m in enumerate((-3.5, 3.5, -3.0))
    )
    assert shared_m([west, east], models) == []
    assert np.sum(np.diff(shared_m([west, again], models))) > 20


def test_floors_that_look_alike_are_not_joined(models, tmp_path, shared):
    hallways = sorted((shared / "data/tower").glob("*_left"))
    met = [intoer_nav.record(tmp_path / f"{hall.name}.route", hall).meets for hall in hallways]
    assert len(met) > 5 and not any(met)


def test_a_route_of_the_first_format_is_compared_and_left_unchanged(fork, models, tmp_path):
    old = copy_of_fixture(tmp_path / "old.route")
    stored = read_route(old).revision
    assert len(shared_m([old, *fork[1]], models)) == 1 and read_route(old).revision == stored


def test_record_names_the_routes_that_a_new_one_meets(shared, tmp_path):
    for name, walk, frames in [
        ("gate", "day_left", slice(30)),
        ("far", "day_left", slice(120, 140)),
        ("new", "night_right", slice(10, 50)),
    ]:
        (pictures := tmp_path / name).mkdir()
        for image in sorted((shared / "data/gardens_point" / walk).iterdir())[frames]:
            shutil.copy(image, pictures)
        printed = output_of("record", tmp_path / f"{name}.route", "--from", pictures)
    assert "It meets these routes in its folder: gate." in printed
