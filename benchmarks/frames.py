"""What a frame costs: the slowest ones, and with 100 routes loaded.

    python -m benchmarks.frames DATA

DATA holds `gardens_point`, `lip6` and `training_photos`. The 99 other routes are made of warped
crops of the photos, each one different. At 50,000 keyframes, making and comparing them takes
about twenty minutes; `--keep FOLDER` keeps them for the next run. Needs GNU time.
"""

import argparse
import tempfile
import time
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

import intoer_nav
from benchmarks.costs import cost_of
from intoer_nav.frame import View
from intoer_nav.guidance.settings import Settings
from intoer_nav.navigator import Navigator
from intoer_nav.network.atlas import Atlas
from intoer_nav.routes.store.derived import add_view
from intoer_nav.routes.store.reader import RECORDING
from intoer_nav.routes.store.writer import new_route
from intoer_nav.sources.opening import open_source
from intoer_nav.speech.timer import Timer
from intoer_nav.vision.descriptor import with_pitches
from intoer_nav.vision.features import Models
from intoer_nav.vision.loading import load_models
from intoer_nav.vision.picture import Picture

OTHER_ROUTES = 99
SIZE_PX = (320, 180)
ROUNDS = 3


def other_route(path: Path, photos: list[Path], models: Models, seed: int, keyframes: int) -> Path:
    if path.exists():
        return path
    rng = np.random.default_rng(seed)
    with new_route(path) as writer, writer.transaction():
        for frame in range(keyframes):
            photo = cv2.imread(str(photos[rng.integers(len(photos))]))[:, :: rng.choice([1, -1])]
            centre = rng.uniform(0.25, 0.75, 2) * photo.shape[1::-1]
            warp = cv2.getRotationMatrix2D(centre, rng.normal(0, 12), rng.uniform(0.9, 2.2))
            warp[:, 2] += np.array(SIZE_PX) / 2 - centre
            image = cv2.warpAffine(photo, warp, SIZE_PX, borderMode=cv2.BORDER_REFLECT)
            add_view(writer, models, RECORDING, frame, frame, View(image))
        writer.set_progress(keyframes - 1, keyframes - 1, finished=True)
    return path


def frame_costs_ms(atlas: Atlas, walk: Path) -> np.ndarray:
    """Each frame's least over a few rounds, which leaves out what the machine itself adds."""
    rounds = []
    for _ in range(ROUNDS):
        atlas.points.cache_clear()
        navigator, marks_s = Navigator(atlas, Settings(), Timer(Settings())), [time.process_time()]
        with open_source(walk) as frames:
            for frame in islice(frames, 200):
                navigator.handle(frame)
                marks_s.append(time.process_time())
        rounds.append(np.diff(marks_s))
    return 1000 * np.min(rounds, axis=0)


def recall_at_10(atlas: Atlas, walk: Path) -> tuple[float, float]:
    """How often the top 10 holds the true place, by the index and by exact search."""
    vectors, hits = atlas.index.vectors(np.arange(len(atlas))), []
    with open_source(walk) as frames:
        for frame in frames:
            queries = with_pitches(atlas.models.describe(Picture.of(frame.view.image)))
            exact = np.argsort(-(vectors @ queries.T).max(axis=1))[:10]
            right = (atlas.route_number == 0) & (np.abs(atlas.frame - frame.index) <= 3)
            hits.append([right[found].any() for found in (atlas.shortlist(queries, 10), exact)])
    ours, best = np.mean(hits, axis=0)
    return ours, best


def report(routes: list[Path], data: Path, work: Path, models: Models) -> None:
    garden = data / "gardens_point"
    walks = {"day": garden / "day_left", "night": garden / "night_right"}
    one_frame = Path(tempfile.mkdtemp(dir=work))
    (one_frame / "0.jpg").symlink_to(min(walks["day"].iterdir()).resolve())
    maps = [part for route in routes for part in ("--map", route)]
    start_s = min(cost_of("replay", one_frame, *maps).cpu_s for _ in range(ROUNDS))
    peak_mb = cost_of("replay", walks["day"], *maps).peak_mb
    with Atlas.open(routes, models) as atlas:
        print(f"{len(atlas):,} keyframes: start-up {start_s:.2f} s, peak {peak_mb:.0f} MB.")
        for name, walk in (walks | {"lost": data / "lip6/lap1"}).items():
            costs_ms = frame_costs_ms(atlas, walk)
            slowest_ms = np.sort(costs_ms)[-max(1, len(costs_ms) // 100) :].mean()
            print(f"  {name}: mean {costs_ms.mean():.1f} ms, slowest 1% {slowest_ms:.1f} ms.")
        for name, walk in walks.items():
            print(
                "  {}: top-10 recall {:.3f}, exact {:.3f}.".format(name, *recall_at_10(atlas, walk))
            )


def main() -> None:
    parser = argparse.ArgumentParser(description="Times frames with few and many routes loaded.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--keyframes", type=int, default=503, help="in each of the other routes")
    options, models = parser.parse_args(), load_models()
    photos = sorted((options.data / "training_photos").rglob("*.jpg"))
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        kept = options.keep or work / "others"
        kept.mkdir(exist_ok=True)
        route = work / "garden.route"
        intoer_nav.record(route, options.data / "gardens_point/day_right")
        others = [
            other_route(kept / f"{n}.route", photos, models, n, options.keyframes)
            for n in range(OTHER_ROUTES)
        ]
        for routes in ([route], [route, *others]):
            report(routes, options.data, work, models)


if __name__ == "__main__":
    main()
