import subprocess
import sys
import time

import numpy as np
import pytest

from intoer_nav.errors import SourceError
from intoer_nav.frame import Frame, Intrinsics, View
from intoer_nav.sources.opening import open_source

rs = pytest.importorskip("pyrealsense2")

from tests.support.realsense import write_db3  # noqa: E402

LENS = Intrinsics(100, 100, 79.5, 59.5)
DOWN = np.array([0, 0.8, 0.6])
BAG = "data/realsense/single_depth_color_640x480.bag"


def numbered(count, *, depth=True, down=None):
    for n in range(count):
        depth_m = np.full((120, 160), 1 + n / 100, np.float32) if depth else None
        image = np.full((120, 160, 3), (n, 0, 200), np.uint8)
        yield Frame.of(n, n / 30, View(image, depth_m, LENS, down))


def test_every_frame_comes_back_with_its_own_depth_time_and_gravity(tmp_path):
    with open_source(write_db3(tmp_path / "图 a.db3", numbered(50, down=DOWN))) as source:
        frames = [(frame, frame.view) for frame in source]
    assert [frame.index for frame, _ in frames] == list(range(50))
    for frame, view in frames:
        assert frame.time_s == pytest.approx(frame.index / 30, abs=1e-3)
        assert view.image[5, 5].tolist() == [frame.index, 0, 200]
        assert view.depth_m[5, 5] == pytest.approx(1 + frame.index / 100)
        assert view.intrinsics == view.wide.intrinsics == LENS
        assert view.wide.depth_m[5, 5] == view.depth_m[5, 5]
    assert frames[-1][1].down == pytest.approx(DOWN, abs=1e-3)


def test_a_recording_of_colour_alone_can_be_left_half_read(tmp_path):
    with open_source(write_db3(tmp_path / "a.db3", numbered(60, depth=False))) as source:
        view = next(iter(source)).view
    assert view.depth_m is None and view.down is None and view.image[0, 0, 0] == 0


def test_a_recording_left_open_does_not_hang_the_exit(tmp_path):
    script = (
        "import pathlib, sys; from intoer_nav.sources.opening import open_source;"
        "frames = iter(open_source(pathlib.Path(sys.argv[1]))); print(next(frames).index)"
    )
    words = [sys.executable, "-c", script, write_db3(tmp_path / "a.db3", numbered(60))]
    assert subprocess.check_output(words, timeout=120) == b"0\n"


def test_depth_is_moved_to_where_the_colour_camera_sees_it(tmp_path):
    depth_m = np.full((120, 160), 4, np.float32)
    depth_m[:, 80:100] = 1  # 20 cm to the right of it, this post appears 20 pixels further left
    frames = [Frame.of(0, 0, View(np.zeros((120, 160, 3), np.uint8), depth_m, LENS))]
    with open_source(write_db3(tmp_path / "a.db3", frames, baseline_m=0.2)) as source:
        (aligned,) = [frame.view.depth_m for frame in source]
    post = np.flatnonzero(np.isclose(aligned[len(aligned) // 2], 1)) * 160 / aligned.shape[1]
    assert (post.min(), post.max()) == pytest.approx((60, 79), abs=1.5)


def test_the_depth_cameras_whole_view_is_kept(shared):
    with open_source(shared / BAG) as source:
        (view,) = [frame.view for frame in source]
    wide, picture_rad = view.wide, len(view.image) / view.intrinsics.fy
    assert len(wide.depth_m) / wide.intrinsics.fy > 1.2 * picture_rad
    assert wide.intrinsics.cy == pytest.approx(len(wide.depth_m) / 2, rel=0.05)
    assert 0.2 < np.median(wide.depth_m[wide.depth_m > 0]) < 10


def test_a_real_bag_is_aligned_as_librealsense_aligns_it(shared):
    path = shared / BAG
    with open_source(path) as source:
        (ours,) = [frame.view.depth_m for frame in source]
    pipeline, config = rs.pipeline(), rs.config()
    config.enable_device_from_file(str(path))
    pipeline.start(config)
    depth = rs.align(rs.stream.color).process(pipeline.wait_for_frames(30_000)).get_depth_frame()
    theirs = np.asarray(depth.get_data()) * depth.get_units()
    pipeline.stop()
    rows, columns = (
        ((np.arange(n) + 0.5) * m / n).astype(int) for n, m in zip(ours.shape, theirs.shape)
    )
    theirs = theirs[np.ix_(rows, columns)]
    both = (ours > 0) & (theirs > 0)
    assert both.sum() > 0.97 * (theirs > 0).sum()
    assert np.median(np.abs(ours - theirs)[both] / theirs[both]) < 0.01  # the noise of neighbours


@pytest.mark.parametrize("suffix", [".db3", ".bag"])
def test_a_damaged_recording_is_refused(tmp_path, suffix):
    whole = write_db3(tmp_path / "a.db3", numbered(5)).read_bytes()
    (tmp_path / f"cut{suffix}").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(SourceError, match="not a RealSense recording, or it is damaged"):
        open_source(tmp_path / f"cut{suffix}")


def test_damage_in_the_middle_is_not_taken_for_the_end(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (60, 120, 160, 3), np.uint8)
    frames = (Frame.of(n, n / 30, View(image)) for n, image in enumerate(noise))
    with write_db3(path := tmp_path / "a.db3", frames).open("r+b") as file:
        file.seek(path.stat().st_size // 3)
        file.write(bytes(8192))
    with pytest.raises(SourceError, match="damaged"), open_source(path) as source:
        for _ in source:
            pass


def test_a_bag_that_stops_before_its_last_picture_is_damaged(shared, monkeypatch):
    with open_source(shared / BAG) as source:
        played = source._played()
        depths = (frame for frame in played if frame.profile.stream_type() == rs.stream.depth)
        monkeypatch.setattr(source, "_played", lambda: depths)
        with pytest.raises(SourceError, match="stops before its end"):
            list(source)


def test_a_bag_keeps_its_colour_when_sensors_are_slow_to_open(shared, monkeypatch):
    real_open = rs.sensor.open
    monkeypatch.setattr(rs.sensor, "open", lambda *given: time.sleep(0.1) or real_open(*given))
    with open_source(shared / BAG) as source:
        assert len(list(source)) == 1
