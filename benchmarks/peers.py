"""DINOv2-small retrieval with XFeat verification, beside our models, on the Gardens Point walks.

    python -m benchmarks.peers_export dinov2.onnx       (once; needs torch and transformers)
    python -m benchmarks.peers DATA WEIGHTS dinov2.onnx

Both go through the same route file, index and geometry, frame by frame, on one thread.
"""

import argparse
import tempfile
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.papers_bench import DAY, Bench, Remembering, markdown, observe_ours
from benchmarks.papers_reproduction import STAGE_HEADINGS, gardens_point_rows
from intoer_nav.network.atlas import Atlas
from intoer_nav.vision.features import Models, Points, unit_length
from intoer_nav.vision.loading import load_models
from intoer_nav.vision.models import fingerprint_of
from intoer_nav.vision.network import load_network
from intoer_nav.vision.picture import Picture, resized

DINO_SIZE, BANDS = (224, 126), 3
IMAGENET_MEAN, IMAGENET_SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], "f4")
XFEAT_SIZE, XFEAT_CELL_PX, XFEAT_POINTS = (480, 256), 8, 500
TIMED_FRAMES = 40


class DinoAndXFeat:
    def __init__(self, dino: Path, xfeat: Path) -> None:
        cv2.setNumThreads(1)
        self._dino, self._xfeat = load_network(dino), load_network(xfeat)
        self.fingerprint = fingerprint_of("peer 1", [dino, xfeat])

    def describe(self, picture: Picture) -> np.ndarray:
        """The patch tokens, averaged over three horizontal bands."""
        rgb = resized(picture.image, DINO_SIZE)[..., ::-1] / np.float32(255)
        pixels = ((rgb - IMAGENET_MEAN) / IMAGENET_SPREAD).transpose(2, 0, 1)[None]
        tokens = unit_length(self._dino.run(None, {"pixels": pixels})[0][0, 1:])
        bands = tokens.reshape(BANDS, -1, tokens.shape[1]).mean(axis=1)
        return unit_length(unit_length(bands).ravel())

    def find_points(self, picture: Picture) -> Points:
        grey = resized(cv2.cvtColor(picture.image, cv2.COLOR_BGR2GRAY), XFEAT_SIZE)
        outputs = self._xfeat.run(None, {"input": grey[None, None] / np.float32(255)})
        dense, logits, reliability = (output[0] for output in outputs)
        # Each cell spreads a softmax over its 64 pixels and one class for "no point".
        chances = np.exp(logits - logits.max(axis=0))
        cells = (chances[:-1] / chances.sum(axis=0)).reshape(XFEAT_CELL_PX, -1, *logits.shape[1:])
        heat = np.einsum("yxij->iyjx", cells).reshape(grey.shape)
        down, across = np.nonzero((heat > 0.03) & (heat >= cv2.dilate(heat, None, iterations=2)))
        rows, columns = down // XFEAT_CELL_PX, across // XFEAT_CELL_PX
        best = np.argsort(-heat[down, across] * reliability[0, rows, columns])[:XFEAT_POINTS]
        xy_px = (np.column_stack([across, down])[best] + 0.5) / XFEAT_SIZE
        # Writing XFeat's 64 numbers twice fills our 128 and changes no distance.
        descriptors = unit_length(np.tile(dense[:, rows[best], columns[best]].T, 2))
        return Points(picture.centred(xy_px * picture.grey.shape[::-1] - 0.5), descriptors)


def main() -> None:
    parser = argparse.ArgumentParser(description="Compares our models with DINOv2 and XFeat.")
    for name in ("data", "weights", "dino"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the peer's slow features")
    arguments = parser.parse_args()
    peer = DinoAndXFeat(arguments.dino, arguments.weights / "xfeat.onnx")
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(arguments.data, arguments.weights, Path(work), arguments.cache or Path(work))
        _report("DINOv2-small and XFeat", bench, peer, bench.cache)
        _report("Ours", bench, load_models(), None)


def _report(name: str, bench: Bench, models: Models, cache: Path | None) -> None:
    rows = gardens_point_rows(bench, Remembering(models, cache), track=False)
    print(name, markdown(["Walk", *STAGE_HEADINGS], rows), sep="\n")
    with Atlas.open([bench.route(DAY.route, models)], models) as atlas:
        walk = islice(bench.frames(DAY.walk), TIMED_FRAMES)
        stages = observe_ours(walk, atlas).ms_a_frame
    times = ", ".join(f"{stage} {ms:.1f}" for stage, ms in stages.items())
    print(f"CPU ms a frame, verifying all ten: {sum(stages.values()):.1f} ({times})\n")


if __name__ == "__main__":
    main()
