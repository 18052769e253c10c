import cv2
import numpy as np
import pytest

import intoer_nav
from intoer_nav.frame import Frame, View
from intoer_nav.simulation import Conditions, Course, Walk, World
from tests.support.commands import output_of, write_images
from tests.support.route_file import copy_of_fixture, tamper

SPOILED = range(8, 16)


def images_of(seed, offset_m=0.0):
    world = World(Course([30], []), seed=seed)
    return [f.view.image for f in Walk(world, Conditions(depth=False), fps=1, offset_m=offset_m)]


@pytest.fixture(scope="module")
def images():
    return images_of(seed=2)


def weak_in(path, images):
    frames = [Frame.of(index, float(index), View(image)) for index, image in enumerate(images)]
    return intoer_nav.record(path, frames).weak_stretches


@pytest.mark.parametrize(
    ("reason", "spoil"),
    [
        ("dark", lambda image: image // 8),
        ("blank", lambda image: np.random.default_rng(0).normal(150, 2, image.shape).astype("u1")),
        ("blurred", lambda image: cv2.GaussianBlur(image, (0, 0), 4)),
        ("blurred", lambda image: cv2.blur(image, (25, 1))),
    ],
    ids=["dark", "blank", "out of focus", "smeared"],
)
def test_a_spoiled_stretch_is_found(tmp_path, images, reason, spoil):
    spoiled = [spoil(image) if index in SPOILED else image for index, image in enumerate(images)]
    (stretch,) = weak_in(tmp_path / "a.route", spoiled)
    assert stretch.reason == reason
    assert (stretch.first_frame, stretch.last_frame) == pytest.approx((8, 15), abs=2)


def test_a_stretch_that_comes_twice_is_found_both_times(tmp_path, images):
    again = images_of(seed=2, offset_m=0.1)
    first, second = weak_in(tmp_path / "a.route", images + again[2:9])
    assert first.reason == second.reason == "like another stretch"
    assert first.last_frame < 13 and second.first_frame >= len(images)


def test_ground_that_is_shared_with_another_route_is_not_weak(tmp_path, images):
    assert not weak_in(tmp_path / "first.route", images)
    assert not weak_in(tmp_path / "second.route", images_of(seed=2, offset_m=0.1))


def test_a_route_that_looks_the_same_but_is_not_joined_is_named(tmp_path, images):
    assert not weak_in(tmp_path / "first.route", images)
    assert not weak_in(tmp_path / "elsewhere.route", images_of(seed=3))
    weak = weak_in(tmp_path / "second.route", images_of(seed=2, offset_m=0.1)[::-1])
    assert {(one.reason, one.other) for one in weak} == {("like another route", "first")}


def test_record_and_the_page_report_it_and_leave_other_routes_alone(tmp_path):
    walk, route = write_images(tmp_path / "walk"), tmp_path / "a.route"
    for index in range(4, 9):
        cv2.imwrite(str(path := walk / f"{index}.jpg"), cv2.imread(str(path)) // 8)
    (tmp_path / "damaged.route").write_text("not a route")
    tamper(stale := copy_of_fixture(tmp_path / "b.route"), "UPDATE descriptors SET models = x'00'")
    before = stale.read_bytes()
    said = output_of("record", route, "--from", walk)
    assert "Weak stretch at frame 4 to 8, time 0:04 to 0:08. Dark." in said
    output_of("info", route, "--html", tmp_path / "a.html")
    assert "<h3>Dark</h3>" in (tmp_path / "a.html").read_text()
    assert stale.read_bytes() == before
