from dataclasses import replace

import numpy as np
import pytest

from intoer_nav.device.walks import WalkSaver, read_walk
from intoer_nav.guidance.events import Command, LaneChoice, Request
from intoer_nav.guidance.settings import LaneWarnings, Settings, load_settings
from intoer_nav.lane.things import Outlook, Thing, ThingKind
from intoer_nav.routes.marks import Hazard, Mark
from intoer_nav.simulation import Block
from tests.support.lane import AT_M, SIGN, edited, flight, kinds_found, steps_of, texts, walk_to
from tests.support.script import Script, route

BIN = Block(AT_M - 1, (-0.3, 0.9), (0, 0.9), 0.5)
OVERHANG = "Overhang ahead, on your right."


def in_the_dark(index, view):
    return replace(view, image=np.full_like(view.image, index % 3))


def test_a_warning_is_heard_when_muted():
    steps = steps_of([Command(0, Request.MUTE), *walk_to(SIGN)], verbosity="brief")
    assert texts(steps)[0].startswith("Muted") and texts(steps).count(OVERHANG) == 1


def test_a_warning_is_heard_in_the_dark():
    walk = walk_to(steps=flight(-0.17), along_m=np.arange(-2, AT_M - 1, 0.24))
    assert texts(steps_of(edited(walk, in_the_dark))) == ["Too dark to see.", "Drop ahead."]


def test_the_setting_chooses_what_is_spoken_and_not_what_is_found(tmp_path):
    sign, bin_ = list(walk_to(SIGN)), list(walk_to(BIN, until_m=4.5))
    (config := tmp_path / "config.yaml").write_text("lane: off")
    off = steps_of(sign, lane=load_settings(config, Settings).lane)
    assert not texts(off) and kinds_found(off) == {"overhead"}
    assert not texts(steps_of(bin_))
    assert texts(steps_of(bin_, lane="everything"))[0].startswith("Obstacle ahead")
    assert texts(steps_of([LaneChoice(0, LaneWarnings.DEFAULT), *sign], lane="off")) == [OVERHANG]


@pytest.mark.parametrize("away_m", [2.6, 1.9, 0.3])
def test_standing_at_an_edge_and_looking_about_it_is_said_once(away_m):
    along_m = [*np.arange(0, AT_M - away_m, 0.24), *[AT_M - away_m] * 100]

    def glance_deg(time_s):
        return 50 * np.sin(max(time_s - 6, 0))

    walk = walk_to(steps=[(AT_M, -1)], along_m=along_m, glance_deg=glance_deg)
    assert texts(steps_of(walk)) == ["Drop ahead."]


def test_each_edge_along_the_way_is_said_once_and_the_stairs_themselves_never():
    steps_m = [*flight(-0.17), *flight(0.17, 13), (20, -0.14)]
    assert texts(steps_of(walk_to(steps=steps_m, until_m=22))) == [
        "Drop ahead.",
        "Step down ahead.",
    ]


def test_where_am_i_adds_what_is_in_the_way_and_never_that_nothing_is():
    def answer(walk):
        return texts(steps_of([*walk, Command(len(walk) / 5, Request.WHERE_AM_I)]))[-1]

    assert answer(walk_to(BIN, until_m=3.2)) == "Obstacle in 2 metres. No route is loaded."
    assert answer(walk_to(until_m=3.2)) == "No route is loaded."


def test_a_long_failure_of_depth_is_said_once_and_so_is_its_end():
    def sunlit(index, view):
        works = not (5 <= index < 15 or 35 <= index < 90) or index % 10 == 0
        return replace(view, wide=replace(view.wide, depth_m=view.wide.depth_m * works))

    frames = edited(walk_to(until_m=27), sunlit)
    assert not texts(steps_of(frames[:35]))
    assert texts(steps_of(frames)) == [
        "No depth. Obstacle warnings are off.",
        "Obstacle warnings are back.",
    ]
    assert not texts(steps_of(frames, lane="off"))


def test_a_drop_is_spoken_of_as_soon_as_depth_of_short_range_shows_it():
    walk = walk_to(steps=flight(-0.17), depth_range_m=4)
    steps = steps_of(walk)
    assert texts(steps) == ["Drop ahead."]
    assert next(AT_M - m for m, step in zip(walk.along_m, steps) if step.said) > 1.7


def test_an_edge_is_not_spoken_of_without_depth_beyond_it():
    assert not kinds_found(steps_of(walk_to(steps=[(AT_M, -9)])))


def walked_to_marked_steps(edge_frame, *, depth=True, seen_from_m=3.0, hazard=Hazard.STEPS):
    script = Script(route(Mark(20, "gate", hazard=hazard), depth=depth), fps=5)
    for frame in np.arange(8, 28, 0.2):
        away_m = 1.2 * (edge_frame - frame)
        things = [Thing(ThingKind.STEP_DOWN, away_m, None, -1.0, 1)] * bool(
            0 < away_m <= seen_from_m
        )
        script.dialogue.lane.outlook = Outlook(tuple(things))
        script.at(frame)
    return script.said("hazard_ahead", "hazard", "step_down")


def test_a_drop_and_its_marked_hazard_are_one_warning():
    notice, call = walked_to_marked_steps(20.3)
    assert notice.kind == "hazard_ahead"
    assert (call.kind, call.text, call.place) == ("step_down", "Caution, steps down.", "gate")


def test_a_hazard_of_another_name_never_hides_a_drop():
    assert walked_to_marked_steps(20, hazard=Hazard.PLATFORM)[-1].text == "Caution, platform, drop."
    late = walked_to_marked_steps(20, hazard=Hazard.KERB, seen_from_m=1.7)
    assert [one.text for one in late[1:]] == ["Caution, kerb.", "Drop ahead."]


def test_a_drop_that_is_found_after_its_marked_hazard_was_called_adds_nothing():
    for depth in (True, False):
        said = walked_to_marked_steps(20, depth=depth, seen_from_m=1.7)
        assert [one.kind for one in said] == ["hazard_ahead", "hazard"]


@pytest.mark.parametrize("edge_frame", [17.5, 22.5])
def test_a_drop_away_from_the_marked_hazard_is_another_warning(edge_frame):
    said = [one.text for one in walked_to_marked_steps(edge_frame)]
    assert "Drop ahead." in said and "Caution, steps." in said


def test_a_saved_walk_keeps_the_whole_field_of_view(tmp_path):
    saver = WalkSaver(tmp_path, Settings())
    saver.save(LaneChoice(0, LaneWarnings.DEFAULT))
    for frame in map(saver.prepare, walk_to(Block(AT_M, (-1, 1), (1.7, 2.2)), pitch_deg=18)):
        assert frame.view.wide
        saver.save(frame)
    saver.close()
    assert texts(steps_of(read_walk(saver.folder), lane="off")) == ["Overhang ahead."]
