"""Running the command as a user does, and a small walk to run it on."""

import os
import subprocess
import sys
from functools import cache

import cv2
import pytest

from intoer_nav.simulation import Course, Walk, World

COMMAND = [sys.executable, "-m", "intoer_nav"]
# Root ignores file permissions, unless it gives that power up.
AS_ORDINARY_USER = (
    ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
)
ODD_NAMES = ["11.10", "No", "图书馆 café", "<b>", "-v", "[[x]]", "007", "null", "1:05"]


def run(*arguments, before=()):
    words = [*before, *COMMAND, *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, timeout=300, check=False)


def output_of(*arguments):
    done = run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal_of(*arguments, before=()):
    done = run(*arguments, before=before)
    assert done.returncode == 1, done.stdout + done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def assert_same_rows(rows, others):
    """What espeak-ng has said before, in this process, moves its times by a few hundredths."""
    for row, other in zip(rows, others, strict=True):
        assert row | {"said": None} == other | {"said": None}
    said, other_said = ([one for row in walk for one in row["said"]] for walk in (rows, others))
    assert said == [pytest.approx(one, abs=0.3) for one in other_said]


@cache
def short_walk():
    """Twenty metres with one right turn, and depth, at five frames a second."""
    return list(Walk(World(Course(legs_m=[11, 9], turns_deg=[90]), seed=5)))


def write_images(folder, count=12):
    """A frame a second of the short walk, which starts again if more are wanted than it has."""
    folder.mkdir(parents=True)
    frames = short_walk()[::5]
    for index in range(count):
        if index < len(frames):
            cv2.imwrite(str(folder / f"{index}.jpg"), frames[index].view.image)
        else:
            (folder / f"{index}.jpg").symlink_to(f"{index % len(frames)}.jpg")
    return folder


def write_tum(folder, frames, depth_lag_s=0.0):
    for name in ("rgb", "depth"):
        (folder / name).mkdir(parents=True)
        lag_s = depth_lag_s if name == "depth" else 0
        lines = [f"{1305031453 + f.time_s + lag_s:.6f} {name}/{f.index}.png\n" for f in frames]
        (folder / f"{name}.txt").write_text("# timestamp filename\n" + "".join(lines))
    for frame in frames:
        cv2.imwrite(str(folder / f"rgb/{frame.index}.png"), frame.view.image)
        counts = (frame.view.depth_m.clip(0, 13) * 5000).round().astype("uint16")
        cv2.imwrite(str(folder / f"depth/{frame.index}.png"), counts)
    lens = vars(frames[0].view.intrinsics) | {"depth_units_m": 0.0002}
    (folder / "camera.yaml").write_text("".join(f"{key}: {lens[key]}\n" for key in lens))
    return folder
