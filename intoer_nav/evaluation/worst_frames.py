"""The frames that went worst, drawn beside the keyframes with their regions and matches."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from intoer_nav.evaluation.evaluation import Evaluation
from intoer_nav.evaluation.observation import Seen
from intoer_nav.frame import Frame
from intoer_nav.papers.frame_by_frame import FrameByFrame
from intoer_nav.vision.features import Points
from intoer_nav.vision.picture import Picture, image_pixels

SHOWN = 6
HEIGHT_PX = 270
REGION_BGR, MATCH_BGR = (0, 215, 255), (255, 200, 60)  # told apart with any colour blindness


@dataclass(frozen=True, eq=False)
class Comparison:
    """A frame on the left and a keyframe on the right."""

    role: str
    map_frame: int
    inliers: int
    image: np.ndarray


@dataclass(frozen=True, eq=False)
class WorstFrame:
    seen: Seen
    wrongly_confirmed: bool
    comparisons: list[Comparison]


def worst_frames(
    evaluation: Evaluation, walk: Iterable[Frame], stages: FrameByFrame
) -> list[WorstFrame]:
    """Wrong confirmations first, then the frames that verification put furthest out."""
    wrong, last = evaluation.wrongly_confirmed, evaluation.stages[-1]
    errors = np.where(wrong, last.errors, evaluation.verification.errors)
    answers = np.where(wrong, last.answers, evaluation.verification.answers)
    # Off the route every single-frame answer is wrong, which shows nothing.
    missed = np.flatnonzero(wrong | (np.isfinite(errors) & (errors > evaluation.tolerance)))
    rows = sorted(missed, key=lambda row: (not wrong[row], -errors[row]))[:SHOWN]
    wanted = {evaluation.walk.frames[row].index: row for row in rows}
    atlas, found = stages.atlas, {}
    for frame in walk if rows else ():
        if (row := wanted.get(frame.index)) is not None:
            entries = {"Chosen": np.abs(atlas.frame - answers[row]).argmin()}
            if evaluation.truth.spans(frame.index):
                entries["True"] = evaluation.truth.error(frame.index, atlas.frame).argmin()
            points = atlas.models.find_points(Picture.of(frame.view.image))
            comparisons = [
                _compared(role, frame.view.image, points, stages, int(entry))
                for role, entry in entries.items()
            ]
            found[row] = WorstFrame(evaluation.walk.frames[row], bool(wrong[row]), comparisons)
    return [found[row] for row in rows if row in found]


def _compared(
    role: str, image: np.ndarray, points: Points, stages: FrameByFrame, entry: int
) -> Comparison:
    atlas = stages.atlas
    keyframe = atlas.view(entry).image
    pairs = stages.verify(points, atlas.points(entry))
    left, starts = _panel(image, points, pairs.query_px)
    # A route file keeps no regions, so the keyframe's are found again.
    with_regions = atlas.models.find_points(Picture.of(keyframe))
    right, ends = _panel(keyframe, with_regions, pairs.reference_px)
    both = np.hstack([left, right])
    for start, (x, y) in zip(starts, ends):
        cv2.line(both, start, (x + left.shape[1], y), MATCH_BGR, 1, cv2.LINE_AA)
    return Comparison(role, int(atlas.frame[entry]), pairs.inliers, both)


def _panel(
    image: np.ndarray, points: Points, matched_px: np.ndarray
) -> tuple[np.ndarray, list[list[int]]]:
    """The image with its regions drawn, and where the matched points lie in it."""
    scale = min(HEIGHT_PX / image.shape[0], 4 * HEIGHT_PX / image.shape[1])
    size = (max(1, round(image.shape[1] * scale)), HEIGHT_PX)
    panel = cv2.resize(image, size, interpolation=cv2.INTER_AREA)

    def placed(points_px: np.ndarray) -> list[list[int]]:
        return (image_pixels(points_px, image) * size / image.shape[1::-1]).astype(int).tolist()

    for box in () if points.regions_px is None else points.regions_px:
        cv2.rectangle(panel, *placed(box.reshape(2, 2)), REGION_BGR, 1)
    return panel, placed(matched_px)
