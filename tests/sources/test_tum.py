import cv2
import numpy as np
import pytest

from intoer_nav.errors import UnreadableFrame, UserError
from intoer_nav.frame import Frame, Intrinsics, View
from intoer_nav.sources.opening import open_source
from tests.support.commands import write_tum

LENS = Intrinsics(50.0, 51.0, 31.5, 23.5)
FRAMES = [
    Frame.of(n, n / 10, View(np.full((48, 64, 3), n, np.uint8), np.full((48, 64), 1.0 + n), LENS))
    for n in range(5)
]


def seen(folder):
    views = [(frame.time_s, frame.view) for frame in open_source(folder)]
    return [
        (round(time_s, 3), v.image[0, 0, 0], v.depth_m is not None and round(v.depth_m.item(0), 3))
        for time_s, v in views
    ]


@pytest.fixture
def folder(tmp_path):
    return write_tum(tmp_path, FRAMES, depth_lag_s=0.013)


def test_colour_comes_with_its_depth_in_metres_and_its_lens(folder):
    assert seen(folder) == [(n / 10, n, n + 1) for n in range(5)]
    assert next(iter(open_source(folder))).view.intrinsics == LENS


def test_depth_is_paired_by_time_and_not_by_line(folder):
    lines = (folder / "depth.txt").read_text().splitlines()
    (folder / "depth.txt").write_text("\n".join(reversed(lines[:2] + lines[3:])))
    assert [depth for *_, depth in seen(folder)] == [1, False, 3, 4, 5]


def test_files_saved_on_windows_read_the_same(folder):
    clean = seen(folder)
    for name in ("rgb.txt", "depth.txt", "camera.yaml"):
        text = (folder / name).read_text().replace("/", "\\").replace("\n", "  # a note\r\n\r\n")
        (folder / name).write_text(text, encoding="utf-8-sig")
    assert seen(folder) == clean


@pytest.mark.parametrize(
    ("depth", "cause"),
    [
        (np.ones((24, 32), np.uint16), "it is 32 by 24 pixels, and the colour 64 by 48"),
        (np.ones((48, 64), np.uint8), "16-bit grey"),
        (np.ones((48, 64, 3), np.uint16), "16-bit grey"),
    ],
)
def test_one_odd_depth_is_a_bad_frame_and_all_odd_is_a_bad_source(folder, depth, cause):
    cv2.imwrite(str(folder / "depth/0.png"), depth)
    first, second, *_ = open_source(folder)
    with pytest.raises(UnreadableFrame, match=cause):
        first.load()
    assert second.view.depth_m is not None
    for path in (folder / "depth").iterdir():
        cv2.imwrite(str(path), depth)
    with pytest.raises(UserError, match=cause):
        open_source(folder)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("depth.txt", "13050", "14050", "No time in .*depth.txt matches"),
        ("rgb.txt", " rgb/1.png", "", "rgb.txt, line 3: expected seconds"),
        ("rgb.txt", "1305", "#", "lists no images"),
        ("camera.yaml", "fy", "fz", "gives no fy"),
        ("camera.yaml", "50.0", "50,0", 'fx is "50,0"'),
        ("camera.yaml", "0.0002", "5000", "depth_units_m .* from 1e-06 to 0.1"),
        ("camera.yaml", "31.5", "319.5", "does not match camera.yaml"),
    ],
)
def test_a_fault_in_a_text_file_is_named(folder, name, old, new, cause):
    (folder / name).write_text((folder / name).read_text().replace(old, new))
    with pytest.raises(UserError, match=cause):
        open_source(folder)


@pytest.mark.parametrize("name", ["camera.yaml", "rgb.txt", "depth.txt"])
def test_a_missing_file_is_named(folder, name):
    (folder / name).unlink()
    with pytest.raises(UserError, match=name):
        open_source(folder)


def test_a_real_sequence_has_depth_throughout(shared):
    frames = list(open_source(shared / "data/tum_fr1_desk"))
    assert all(0.5 < np.median(frame.view.depth_m) < 3 for frame in frames[::20])
