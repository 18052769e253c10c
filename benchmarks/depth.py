"""Odometry and metric localisation against motion capture, on a TUM RGB-D folder.

python -m benchmarks.depth FOLDER
"""

import argparse
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from intoer_nav.frame import Frame
from intoer_nav.network.atlas import Atlas
from intoer_nav.odometry.pose import difference
from intoer_nav.recording.recorder import Recorder
from intoer_nav.routes.store.writer import new_route
from intoer_nav.sources.opening import open_source
from intoer_nav.tracking.localiser import Localiser
from intoer_nav.tracking.metric import MetricTracker
from intoer_nav.vision.features import Models
from intoer_nav.vision.loading import load_models

Poses = dict[int, np.ndarray]  # by source frame


@dataclass(frozen=True)
class Recording:
    keyframes: Poses
    breaks: int
    ms_a_frame: float  # without decoding


def true_poses(folder: Path) -> np.ndarray:
    """Motion capture at the time of each colour frame."""
    track = np.loadtxt(folder / "groundtruth.txt")
    track = track[np.unique(track[:, 0], return_index=True)[1]]
    times_s = np.loadtxt(folder / "rgb.txt", usecols=0).clip(track[0, 0], track[-1, 0])
    poses = np.tile(np.eye(4), (len(times_s), 1, 1))
    poses[:, :3, :3] = Slerp(track[:, 0], Rotation.from_quat(track[:, 4:]))(times_s).as_matrix()
    poses[:, :3, 3] = np.transpose([np.interp(times_s, track[:, 0], x) for x in track.T[1:4]])
    return poses


def record(path: Path, frames: Iterable[Frame], models: Models) -> Recording:
    spent_s = []
    with new_route(path) as writer:
        recorder = Recorder(writer, models)
        for frame in frames:
            decoded, start_s = Frame.of(frame.index, frame.time_s, frame.view), time.process_time()
            recorder.add(decoded)
            spent_s.append(time.process_time() - start_s)
        keyframes, poses = recorder.finish().keyframes, writer.poses()
    placed = {int(f): poses[key] for key, f in zip(keyframes.id, keyframes.frame) if key in poses}
    breaks = len(set(keyframes.segment[keyframes.segment >= 0])) - 1
    return Recording(placed, breaks, 1e3 * float(np.mean(spent_s)))


def alignment(poses: Poses, truth: np.ndarray) -> np.ndarray:
    """The rigid motion that best lays the positions on the true ones."""
    own, true = np.array(list(poses.values()))[:, :3, 3], truth[list(poses), :3, 3]
    motion = np.eye(4)
    turn = Rotation.align_vectors(true - true.mean(axis=0), own - own.mean(axis=0))[0]
    motion[:3, :3], motion[:3, 3] = (
        turn.as_matrix(),
        true.mean(axis=0) - turn.apply(own.mean(axis=0)),
    )
    return motion


def errors(poses: Poses, truth: np.ndarray, motion: np.ndarray) -> np.ndarray:
    """Metres and degrees for each pose."""
    return np.array([difference(motion @ pose, truth[frame]) for frame, pose in poses.items()])


def keyframe_rms_m(keyframes: Poses, truth: np.ndarray) -> float:
    return float(np.sqrt(np.mean(errors(keyframes, truth, alignment(keyframes, truth))[:, 0] ** 2)))


def left_out(folder: Path, path: Path, models: Models) -> tuple[Poses, Poses]:
    """Records the even frames and walks the odd. Gives the keyframes and the walk's poses."""
    with open_source(folder, full_size=True) as source:
        keyframes = record(path, islice(source, 0, None, 2), models).keyframes
    with open_source(folder) as source, Atlas.open([path], models) as atlas:
        tracker = MetricTracker(Localiser(atlas), atlas)
        metrics = {
            frame.index: tracker.update(frame).metric for frame in islice(source, 1, None, 2)
        }
    return keyframes, {frame: metric.world_t_camera for frame, metric in metrics.items() if metric}


def errors_from_route(keyframes: Poses, walk: Poses, truth: np.ndarray) -> np.ndarray:
    """Each pose is taken relative to the nearest keyframe, as guidance uses it."""
    rows = []
    for frame, pose in walk.items():
        nearest = min(keyframes, key=lambda key: abs(key - frame))
        motion = truth[nearest] @ np.linalg.inv(keyframes[nearest])
        rows.append(difference(motion @ pose, truth[frame]))
    return np.array(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description="Scores odometry and metric localisation.")
    parser.add_argument("folder", type=Path, help="a TUM RGB-D folder with groundtruth.txt")
    folder, models = parser.parse_args().folder, load_models()
    truth = true_poses(folder)
    with tempfile.TemporaryDirectory() as work, open_source(folder, full_size=True) as source:
        whole = record(Path(work, "whole.route"), source, models)
        size_kb = Path(work, "whole.route").stat().st_size / len(whole.keyframes) / 1e3
        keyframes, walk = left_out(folder, Path(work, "even.route"), models)
    print(f"{len(whole.keyframes)} keyframes of {size_kb:.0f} kB; {whole.breaks} breaks.")
    print(f"Recording: {whole.ms_a_frame:.1f} ms of CPU a frame, without decoding.")
    print(f"Keyframe positions: {keyframe_rms_m(whole.keyframes, truth):.3f} m RMS.")
    print(f"Left-out frames with a pose: {len(walk)} of {len(truth) // 2}. Median errors:")
    for name, rows in (
        ("After aligning the route", errors(walk, truth, alignment(keyframes, truth))),
        ("From the nearest keyframe", errors_from_route(keyframes, walk, truth)),
    ):
        print("{}: {:.3f} m and {:.2f} degrees.".format(name, *np.median(rows, axis=0)))


if __name__ == "__main__":
    main()
