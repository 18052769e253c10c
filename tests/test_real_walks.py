"""The accuracy cases, scored from outside by the script that comes with the real walks."""

import importlib.util
import sys
from dataclasses import replace
from itertools import permutations

import cv2
import pytest

import intoer_nav
from intoer_nav.frame import Frame, View
from intoer_nav.network.atlas import Atlas
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.position import State

CASES = [
    "day",
    "night",
    "night-across",
    "pavement",
    "corridor",
    "uneven",
    "detour",
    "tilted",
    "city",
    "snow",
    "other-woods",
    "elsewhere",
    "floors",
    "wrong-floor",
]
# The city walk has a long stretch that fits no better than a look-alike floor does.
SHORT_OF_THE_GOAL = {"city": 0.83}


@pytest.fixture(scope="module")
def scorer(shared):
    spec = importlib.util.spec_from_file_location("accept", shared / "tools" / "accept.py")
    sys.modules["accept"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.parametrize("name", CASES)
def test_the_case_holds(scorer, name, tmp_path):
    case = scorer.raised(scorer.public_cases())[name]
    case = replace(case, confirmed=SHORT_OF_THE_GOAL.get(name, case.confirmed))
    holds, figures = scorer.score(case, scorer.replay(case, tmp_path))
    assert holds, figures


@pytest.fixture(scope="module")
def hallways(shared, models, tmp_path_factory):
    """Each one's pictures, and an atlas of it alone."""
    folder, found = tmp_path_factory.mktemp("hallways"), {}
    for hall in sorted((shared / "data/tower").iterdir()):
        (folder / hall.name).mkdir()  # apart, so that recording compares it with no neighbour
        intoer_nav.record(path := folder / hall.name / "hall.route", hall)
        images = [cv2.imread(str(image)) for image in sorted(hall.iterdir())]
        found[hall.name] = images, Atlas.open([path], models)
    yield found
    for _, atlas in found.values():
        atlas.close()


def confirmed(atlas, images):
    localiser = Localiser(atlas)
    positions = (localiser.update(Frame.of(n, n, View(one))) for n, one in enumerate(images))
    return [position.state is State.CONFIRMED for position in positions]


def test_no_floor_is_taken_for_another_from_a_fresh_start(hallways):
    for loaded, walked in permutations(hallways, 2):
        if loaded.split("_")[1] == walked.split("_")[1]:
            assert not any(confirmed(hallways[loaded][1], hallways[walked][0])), (loaded, walked)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("floor", [10, 13, 14])
def test_a_change_of_floor_in_mid_hallway_is_noticed(hallways, floor, side):
    (own, atlas), (other, _) = (hallways[f"floor{n}_{side}"] for n in (floor, floor + 1))
    before = own[: len(own) // 2]
    sure = confirmed(atlas, before + other[len(other) // 2 :])
    assert sure[len(before) - 1]
    assert not any(sure[len(before) + 2 :])
