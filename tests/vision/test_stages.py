import cv2
import numpy as np
import pytest

from intoer_nav.network.index import EXACT_UP_TO, DescriptorIndex
from intoer_nav.recording.selection import BlurGate
from intoer_nav.simulation import Conditions, Course, Walk, World
from intoer_nav.vision.features import unit_length
from intoer_nav.vision.geometry import Geometry, correspond
from intoer_nav.vision.models import BUNDLED, OBJECTNESS_FILE, PATCH_FILE
from intoer_nav.vision.patches import PatchDescriptor
from intoer_nav.vision.picture import Levelling, Picture, image_pixels
from intoer_nav.vision.regions import Objectness


@pytest.fixture(scope="module")
def images():
    walks = (Walk(World(Course([30]), seed=seed), Conditions(depth=False)) for seed in (1, 2))
    return [walk.frame(20).view.image for walk in walks]


@pytest.mark.parametrize("geometry", Geometry)
def test_geometry_measures_zoom_and_roll(models, images, geometry):
    turn = cv2.getRotationMatrix2D((211.5, 119.5), -30, 1.2)
    turned = Picture.of(cv2.warpAffine(images[0], turn, (424, 240))).levelled(Levelling(25, 0.1))
    pairs = correspond(
        models.find_points(turned), models.find_points(Picture.of(images[0])), geometry
    )
    assert pairs.inliers > 60
    assert pairs.roll_deg == pytest.approx(30, abs=1)
    assert np.exp(pairs.log_zoom) == pytest.approx(1.2, abs=0.02)
    expected_px = cv2.transform(image_pixels(pairs.reference_px, images[0])[None], turn)[0]
    assert np.median(np.abs(image_pixels(pairs.query_px, images[0]) - expected_px)) < 1.5


def test_the_same_place_at_another_size_and_exposure_beats_another_place(models, images):
    again = cv2.resize(images[0], None, fx=3, fy=3) // 2
    here, there, query = (Picture.of(image) for image in (*images, again))
    assert models.describe(query) @ (models.describe(here) - models.describe(there)) > 0.1
    points = models.find_points(query)
    same, other = (correspond(points, models.find_points(p)).inliers for p in (here, there))
    assert same > 5 * max(other, 10)


def test_a_patch_is_described_alike_alone_and_among_others():
    patches = np.random.default_rng(0).integers(0, 255, (5, 32, 32), "u1")
    describe = PatchDescriptor(BUNDLED / PATCH_FILE)
    np.testing.assert_allclose(describe(patches)[2], describe(patches[2:3])[0], atol=1e-5)


def test_regions_favour_structure_over_blank_wall(images):
    grey = Picture.of(images[0]).grey.copy()
    grey[:, :170] = 128
    blank, busy = Objectness.load(BUNDLED / OBJECTNESS_FILE)(grey).score_at(
        np.array([[40, 96], [260, 96]])
    )
    assert busy > 1.5 * blank


def test_a_smeared_frame_is_passed_over_but_not_for_ever(images):
    gate, smeared = BlurGate(), Picture.of(cv2.blur(images[0], (25, 1)))
    assert not any(gate.is_blurred(Picture.of(images[0]), 1) for _ in range(5))
    assert gate.is_blurred(smeared, 1)
    assert not gate.is_blurred(smeared, 5)


@pytest.mark.parametrize("count", [50, 3 * EXACT_UP_TO])
def test_the_index_finds_the_nearest_among_some(count):
    rng = np.random.default_rng(0)
    vectors = unit_length(rng.normal(size=(count, 768)).astype("f4"))
    index, query = DescriptorIndex(vectors), 0.8 * vectors[7] + 0.6 * vectors[40]
    assert index.nearest(query, 10)[:2].tolist() == [7, 40]
    within = index.nearest(query, 10, np.arange(38, 43))
    assert within[0] == 40
    assert sorted(within) == [38, 39, 40, 41, 42]
