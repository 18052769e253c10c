"""phone.mp4 is H.264, stored on its side with a rotation tag, and slows from 10 frames a second
to a third of that. Frame n has the shade 8n, and a white square at the stored top left."""

import re
from pathlib import Path

import cv2
import numpy as np
import pytest

from intoer_nav.errors import UnreadableFrame
from intoer_nav.sources.opening import open_source
from tests.support.commands import refusal_of

PHONE = Path(__file__).parent / "videos/phone.mp4"


def test_a_portrait_video_is_turned_upright(tmp_path):
    path = tmp_path / "图书馆 100%d.MOV"
    path.write_bytes(PHONE.read_bytes())
    with open_source(path) as source:
        image = next(iter(source)).view.image
    assert image.shape == (96, 64, 3)
    assert image[4, -4].min() > 240 and image[4, 4].max() < 15


def test_frames_keep_their_own_times_at_a_varying_rate():
    with open_source(PHONE) as source:
        times_s = [frame.time_s for frame in source]
    expected = [n / 10 if n < 10 else 1 + 0.3 * (n - 10) for n in range(30)]
    assert times_s == pytest.approx(expected, abs=0.11)  # the file rounds down to tenths
    assert (source.frame_count, source.duration_s) == (30, pytest.approx(6.7))


def test_skipping_frames_does_not_shift_the_ones_looked_at():
    with open_source(PHONE) as source:
        shades = [frame.view.image[48, 32, 0] for frame in source if frame.index % 7 == 0]
    np.testing.assert_allclose(shades, range(0, 240, 56), atol=3)


def test_a_video_cut_short_gives_what_it_has_and_says_so(tmp_path, caplog):
    path = tmp_path / "cut.mp4"
    path.write_bytes(PHONE.read_bytes()[:-500])
    with open_source(path) as source:
        assert 5 < len(list(source)) < 30
    assert "cut short" in caplog.text


def test_one_damaged_frame_keeps_the_numbering(tmp_path):
    path = tmp_path / "walk.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for index in range(8):
        writer.write(np.full((48, 64, 3), 30 * index, np.uint8))
    writer.release()
    parts = path.read_bytes().split(b"\xff\xd8")
    end = parts[4].rindex(b"\xff\xd9")
    parts[4] = bytes(end) + parts[4][end:]
    path.write_bytes(b"\xff\xd8".join(parts))
    shades = {}
    with open_source(path) as source:
        for frame in source:
            try:
                shades[frame.index] = round(frame.view.image.mean() / 30)
            except UnreadableFrame:
                shades[frame.index] = None
    assert list(shades.values()) == [0, 1, 2, None, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("walk.mp4", b"", "is empty"),
        ("walk.mp4", PHONE.read_bytes()[:300], "not a video"),
        ("notes.txt", b"a line of text\n" * 3000, "not a video"),
        ("list.mp4", b"ffconcat version 1.0\nfile phone.mp4\n", "not a video"),
    ],
    ids=["empty", "truncated", "text", "playlist"],
)
def test_what_is_not_a_video_is_refused_without_noise(tmp_path, name, data, cause):
    (tmp_path / "phone.mp4").write_bytes(PHONE.read_bytes())
    (tmp_path / name).write_bytes(data)
    # FFmpeg takes its log level once a process, so this needs a process of its own.
    assert re.search(cause, refusal_of("record", tmp_path / "a.route", "--from", tmp_path / name))
