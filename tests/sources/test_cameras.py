"""No software device shows as attached, so librealsense plays a recording where a camera would be,
behind a stand-in that decides which modes resolve. The USB camera is OpenCV reading a video."""

import itertools
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from intoer_nav.errors import SourceError
from intoer_nav.frame import Frame, Intrinsics, View
from intoer_nav.sources import camera, webcam
from intoer_nav.sources.opening import open_source

PHONE = Path(__file__).parent / "videos/phone.mp4"


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    rs = pytest.importorskip("pyrealsense2")
    from intoer_nav.sources import realsense
    from tests.support.realsense import write_db3

    image, depth_m = np.full((60, 80, 3), 99, np.uint8), np.full((60, 80), 2, np.float32)
    view = View(image, depth_m, Intrinsics(60, 60, 39.5, 29.5), np.array([0, 1.0, 0]))
    path = write_db3(tmp_path / "camera.db3", (Frame.of(n, n / 30, view) for n in range(40)))

    def plug_in(*, fastest_fps=30, imu="works"):
        started = []

        class Config(rs.config):
            fps, has_imu = 0, False

            def enable_stream(self, kind, *mode):
                self.has_imu |= kind == rs.stream.accel
                self.fps = mode[-1] if mode else self.fps

            def can_resolve(self, pipeline):
                if self.fps > fastest_fps or (self.has_imu and imu == "absent"):
                    return False
                started.append((self.fps, self.has_imu))
                if self.has_imu and imu == "fails":
                    raise RuntimeError("Frame didn't arrive")
                self.enable_device_from_file(str(path), repeat_playback=True)
                plug_in.playback = self.resolve(pipeline).get_device().as_playback()
                return True

        monkeypatch.setattr(rs, "config", Config)
        monkeypatch.setattr(realsense, "EXPOSURE_SETTLES_S", 0)
        monkeypatch.setattr(realsense, "attached_cameras", lambda: [realsense.Attached("D4", "3")])
        return started

    return plug_in


@pytest.fixture
def usb(tmp_path, monkeypatch):
    monkeypatch.setattr(camera, "USB_CAMERAS", tmp_path)
    monkeypatch.setattr(cv2, "CAP_V4L2", cv2.CAP_FFMPEG)
    monkeypatch.setattr(webcam, "STALLED_AFTER_S", 0.1)
    monkeypatch.setitem(sys.modules, "intoer_nav.sources.realsense", None)
    return tmp_path


def test_a_realsense_gives_depth_and_gravity_until_it_stalls(plug_in):
    plug_in()
    with camera.open_camera() as source:
        views = (frame.view for frame in source)
        view = next(one for one in itertools.islice(views, 500) if one.depth_m is not None)
        plug_in.playback.pause()
        with pytest.raises(SourceError, match="has stopped"):
            list(views)
    assert source.live and view.depth_m[9, 9] == pytest.approx(2)
    assert view.down == pytest.approx([0, 1, 0])


@pytest.mark.parametrize(
    ("state", "tried"),
    [
        ({"fastest_fps": 15}, [(15, True)]),
        ({"fastest_fps": 6, "imu": "absent"}, [(6, False)]),
        ({"imu": "fails"}, [(30, True), (30, False)]),
    ],
)
def test_it_falls_back_on_usb_2_and_without_a_working_imu(plug_in, state, tried):
    started = plug_in(**state)
    with camera.open_camera() as source:
        assert next(iter(source)).view.image[0, 0, 0] == 99
    assert started == tried


def test_a_realsense_with_no_usable_mode_says_so(plug_in):
    plug_in(fastest_fps=0)
    with pytest.raises(SourceError, match="no mode with colour and depth"):
        camera.open_camera()


def test_a_plain_camera_works_without_pyrealsense2_until_it_stalls(usb):
    (usb / "usb-A_busy-video-index0").touch()
    (usb / "usb-Intel_RealSense-video-index0").symlink_to(PHONE)
    (usb / "usb-Webcam-video-index0").symlink_to(PHONE)
    with camera.open_camera() as source:
        frames = iter(source)
        views = [frame.view for frame in itertools.islice(frames, 3)]
        with pytest.raises(SourceError, match="stopped sending"):
            list(frames)
    assert "Webcam" in source.description and all(view.depth_m is None for view in views)


def test_what_needs_pyrealsense2_says_so_where_it_is_missing(usb):
    (usb / "walk.db3").write_text("x")
    for attempt in (camera.open_camera, lambda: open_source(usb / "walk.db3")):
        with pytest.raises(SourceError, match="need pyrealsense2"):
            attempt()
