"""The core's handling of pictures. Its tracker is scripted, so that only the pictures matter."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from intoer_nav.errors import UnreadableFrame
from intoer_nav.frame import Frame, View
from intoer_nav.guidance.events import Command, Fault, FaultKind, Request, Tick
from intoer_nav.guidance.log import rows
from intoer_nav.guidance.settings import Settings
from intoer_nav.navigator import Navigator
from intoer_nav.simulation import Conditions, Course, Walk, World
from intoer_nav.speech.timer import Timer
from intoer_nav.tracking.position import Position, State
from tests.support.script import Script, route

TIMER = Timer(Settings())
COVERED = ["Camera sees nothing. The lens may be covered.", "Camera sees again."]
DARK = ["Too dark to see.", "Enough light again."]
FROZEN = ["Camera picture frozen. Guidance has stopped.", "Camera picture moving again."]


class CountingTracker:
    def __init__(self, state=State.LOST):
        self.state, self.updates_s = state, []

    def update(self, frame):
        assert frame.view
        self.updates_s.append(frame.time_s)
        return Position(frame.time_s, self.state)

    def tick(self, time_s):
        return Position(time_s)

    def choose_route(self, route_id):
        pass


@pytest.fixture(scope="module")
def scene():
    walk = Walk(World(Course([10], []), seed=1), Conditions(seed=2, size_px=(212, 120)))
    return walk.frame(0).view


def noisy(image, depth_m=None):
    """A live camera, whose noise differs in every frame."""
    grain = np.random.default_rng(0).normal(0, 2, (7, *image.shape))
    views = [View(np.clip(image + one, 0, 255).astype(np.uint8), depth_m) for one in grain]
    return lambda index: views[index % 7]


def walk(navigator, *spells, fps=10):
    """Each spell is its seconds and its camera. Returns the frames, and what was said."""
    cameras = [camera for seconds, camera in spells for _ in range(round(seconds * fps))]
    frames = [Frame.of(index, index / fps, camera(index)) for index, camera in enumerate(cameras)]
    return frames, [said.text for frame in frames for said in navigator.handle(frame).said]


def heard(scene, camera, seconds=10, fps=10, tracker=None):
    navigator, good = Navigator(None, Settings(), TIMER, tracker), noisy(scene.image)
    return walk(navigator, (2, good), (seconds, camera), (4, good), fps=fps)[1]


@pytest.mark.parametrize("fps", [1, 5, 30])
def test_each_ailment_is_spoken_once_with_its_recovery(scene, fps):
    hand = cv2.GaussianBlur(scene.image, (0, 0), 30) * (0.3, 0.3, 0.8)
    assert heard(scene, noisy(hand), fps=fps) == COVERED
    assert heard(scene, lambda _: View(np.zeros_like(scene.image)), fps=fps) == COVERED
    assert heard(scene, noisy(scene.image * 0.05), fps=fps) == DARK
    # A folder of photos may hold the same file many times over.
    assert heard(scene, lambda _: scene, fps=fps) == (FROZEN if fps > 1 else [])


def test_depth_tells_a_dark_room_or_a_blank_wall_from_a_cover(scene):
    assert heard(scene, noisy(scene.image * 0.0, scene.depth_m)) == DARK
    assert heard(scene, noisy(scene.image * 0.0 + 150, scene.depth_m)) == []


def test_a_passing_sleeve_dusk_and_a_slow_video_are_no_faults(scene):
    assert heard(scene, noisy(scene.image * 0.0), seconds=2) == []
    assert heard(scene, noisy(scene.image * 0.3)) == []
    live = noisy(scene.image)
    assert heard(scene, lambda index: live(index // 30), fps=30, tracker=CountingTracker()) == []


def test_a_dark_picture_that_is_recognised_is_no_fault(scene):
    assert heard(scene, noisy(scene.image * 0.05), tracker=CountingTracker(State.CONFIRMED)) == []


def test_a_real_night_walk_is_no_fault(shared):
    files = sorted((shared / "data/gardens_point/night_right").iterdir())[::4]
    night = len(files), lambda index: View(cv2.imread(str(files[index])))
    assert walk(Navigator(None, Settings(), TIMER), night, fps=1)[1] == []


def test_one_ailment_giving_way_to_another_is_no_recovery(scene):
    spells = (5, noisy(scene.image * 0.05)), (5, noisy(scene.image * 0.0 + 60))
    assert walk(Navigator(None, Settings(), TIMER), *spells)[1] == [DARK[0], COVERED[0]]


def test_a_covered_lens_is_hardly_looked_at(scene):
    tracker = CountingTracker()
    spells = (20, noisy(scene.image * 0.0 + 40)), (3, noisy(scene.image))
    frames, _ = walk(Navigator(None, Settings(), TIMER, tracker), *spells)
    assert not [time_s for time_s in tracker.updates_s if 4 < time_s < 20]
    assert min(time_s for time_s in tracker.updates_s if time_s >= 20) <= 21
    assert sum("view" in vars(frame) for frame in frames[40:200]) == 16


def test_a_frozen_picture_does_not_stay_confirmed(scene):
    navigator = Navigator(None, Settings(), TIMER, CountingTracker(State.CONFIRMED))
    walk(navigator, (4, lambda _: scene))
    assert navigator.handle(Frame.of(40, 4, scene)).position.state is State.LOST


def test_an_unreadable_frame_is_skipped_with_a_warning(caplog):
    def load():
        raise UnreadableFrame("Frame 7 is no picture.")

    step = Navigator(None, Settings(), TIMER, CountingTracker()).handle(Frame(7, 7.0, load))
    assert step.position.time_s == 7
    assert caplog.messages == ["Frame 7 is no picture. Skipping it."]


@pytest.mark.parametrize("request_", Request)
def test_every_request_is_answered_with_no_route_loaded(request_):
    navigator = Navigator(None, Settings(), TIMER)
    assert not navigator.handle(Tick(0)).said + navigator.handle(Tick(60)).said
    assert len(navigator.handle(Command(61, request_)).said) == 1


def test_what_is_said_between_frames_is_kept_in_the_rows(scene):
    navigator = Navigator(None, Settings(), TIMER)
    events = [
        Fault(0, FaultKind.LOW_BATTERY),
        Frame.of(0, 1, scene),
        Frame.of(1, 2, scene),
        Command(3, Request.MUTE),
    ]
    first, last = rows((event, navigator.handle(event)) for event in events)
    assert [said["kind"] for said in first["said"] + last["said"]] == ["fault", "answer"]
    assert (last["frame"], last["state"], last["route"]) == (1, "lost", None)


def test_a_row_holds_the_measured_position(scene):
    frame = Frame.of(17, 17.0, scene)
    position = Script(route(depth=True)).at(40.4, offset_m=-0.5, heading_deg=10).position
    step = replace(Navigator(None, Settings(), TIMER).handle(frame), position=position)
    assert next(rows([(frame, step)])) == {
        "frame": 17,
        "time_s": 17.0,
        "state": "confirmed",
        "doubt": None,
        "route": "campus",
        "map_frame": 40,
        "distance_m": 48.48,
        "offset_m": -0.5,
        "heading_deg": 10,
        "uncertainty_m": 0.1,
        "position_m": [0, 0, 0],
        "ahead": [],
        "said": [],
    }
