"""Fits the observation model, and prints the tables of its card."""

import argparse
import json
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from intoer_nav.frame import Frame, View
from intoer_nav.network.atlas import Atlas
from intoer_nav.recording.recorder import Recorder
from intoer_nav.routes.store.writer import new_route
from intoer_nav.tracking.observation import OBSERVATION_FILE
from intoer_nav.vision.features import Models
from intoer_nav.vision.loading import load_models
from intoer_nav.vision.models import BUNDLED
from models.observation.examples import examples_of
from models.observation.fit import fit
from models.observation.held_out import calibration_rows, site_row, track
from models.observation.sites import revisits


def record(path: Path, images: tuple[Path, ...], models: Models) -> Atlas:
    with new_route(path) as writer:
        recorder = Recorder(writer, models)
        for index, image in enumerate(images):
            recorder.add(Frame.of(index, index, View(cv2.imread(str(image)))))
        recorder.finish()
    return Atlas.open([path], models)


def main() -> None:
    parser = argparse.ArgumentParser("python -m models.observation", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real walks")
    parser.add_argument("--out", type=Path, default=BUNDLED / OBSERVATION_FILE)
    options, models = parser.parse_args(), load_models()
    walks = list(revisits(options.data))
    with TemporaryDirectory() as folder, ExitStack() as opened:

        @cache
        def atlas_of(images: tuple[Path, ...]) -> Atlas:
            path = Path(folder, f"{atlas_of.cache_info().currsize}.route")
            return opened.enter_context(record(path, images, models))

        examples = [examples_of(walk, atlas_of(walk.route)) for walk in walks]
        arrays = {name: array.round(3).tolist() for name, array in vars(fit(examples)).items()}
        lines = (f" {json.dumps(name)}: {json.dumps(array)}" for name, array in arrays.items())
        options.out.write_text("{\n" + ",\n".join(lines) + "\n}\n")

        tracked = []
        for site in dict.fromkeys(walk.site for walk in walks):
            model = fit([one for one in examples if one.site != site])
            own = [track(walk, atlas_of(walk.route), model) for walk in walks if walk.site == site]
            print(site_row(site, own), flush=True)
            tracked += own
        print("", *calibration_rows(tracked), sep="\n")


if __name__ == "__main__":
    main()
