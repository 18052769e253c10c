"""What the tables of the papers share: walks, routes, remembered features and Markdown."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from intoer_nav.evaluation.evaluation import Evaluation
from intoer_nav.evaluation.observation import Observation, observe
from intoer_nav.evaluation.truth import Truth
from intoer_nav.frame import Frame
from intoer_nav.guidance.settings import Settings
from intoer_nav.navigator import Navigator
from intoer_nav.network.atlas import Atlas
from intoer_nav.papers.frame_by_frame import FrameByFrame
from intoer_nav.recording.recorder import Recorder
from intoer_nav.routes.store.writer import new_route
from intoer_nav.sources.opening import open_source
from intoer_nav.speech.timer import Timer
from intoer_nav.vision.features import Models, Points
from intoer_nav.vision.picture import Picture

Tables = Iterator[tuple[str, str]]  # the name of each, and its Markdown


@dataclass(frozen=True)
class Case:
    route: str
    walk: str
    tolerance: int


DAY = Case("gardens_point/day_right", "gardens_point/day_left", 3)
NIGHT = Case("gardens_point/day_right", "gardens_point/night_right", 2)
ACROSS = Case("gardens_point/day_left", "gardens_point/night_right", 3)
CORRIDOR = Case("corridor/ref", "corridor/query", 2)
GARDENS_POINT = {"day": DAY, "night": NIGHT, "night across": ACROSS}


@dataclass
class Bench:
    data: Path
    weights: Path
    work: Path
    cache: Path
    _routes: dict[tuple[str, str], Path] = field(default_factory=dict)

    def frames(self, walk: str, *, full_size: bool = False) -> Iterator[Frame]:
        with open_source(self.data / walk, full_size=full_size) as source:
            yield from source

    def route(self, walk: str, models: Models, *, every_frame: bool = False) -> Path:
        key = (walk, models.fingerprint)
        if key not in self._routes:
            self._routes[key] = self.work / f"{len(self._routes)}.route"
            with new_route(self._routes[key]) as writer:
                recorder = Recorder(writer, models, every_frame=every_frame)
                for frame in self.frames(walk, full_size=True):
                    recorder.add(frame)
                recorder.finish()
        return self._routes[key]


class Remembering:
    """Models that look at each picture once. With a folder, they remember between runs."""

    def __init__(self, models: Models, folder: Path | None = None) -> None:
        self._models, self._folder, self.fingerprint = models, folder, models.fingerprint
        self._found: dict[str, list[np.ndarray]] = {}

    def describe(self, picture: Picture) -> np.ndarray:
        return self._recalled("descriptor", picture, lambda: [self._models.describe(picture)])[0]

    def find_points(self, picture: Picture) -> Points:
        def find() -> list[np.ndarray]:
            points = self._models.find_points(picture)
            return [points.xy_px, points.descriptors]

        xy_px, descriptors = self._recalled(f"points{picture.effort}", picture, find)
        return Points(xy_px, descriptors, None, picture.levelling, picture.effort)

    def _recalled(
        self, kind: str, picture: Picture, find: Callable[[], list[np.ndarray]]
    ) -> list[np.ndarray]:
        key = kind + hashlib.sha1(self.fingerprint.encode() + picture.grey.tobytes()).hexdigest()
        path = self._folder and self._folder / f"{key}.npz"
        if key in self._found:
            return self._found[key]
        if path and path.exists():
            return self._found.setdefault(key, list(np.load(path).values()))
        self._found[key] = find()
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            np.savez(path, *self._found[key])
        return self._found[key]


def observe_ours(walk: Iterable[Frame], atlas: Atlas, *, track: bool = False) -> Observation:
    core = Navigator(atlas, Settings(), Timer(Settings())) if track else None
    return observe(walk, FrameByFrame(atlas, published=False), core)


def by_equal_index(seen: Observation, atlas: Atlas, tolerance: int) -> Evaluation:
    return Evaluation(seen, atlas.sources[0], Truth(atlas.routes[0].last_frame), tolerance)


def markdown(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def cell(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(cell, value))
    return f"{value:.3f}" if isinstance(value, float) else str(value)
