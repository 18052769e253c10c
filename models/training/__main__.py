"""python -m models.training PHOTOS: trains, exports and measures all three models."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import torch
import typer
from torch import nn

from intoer_nav.vision.models import OBJECTNESS_FILE, PATCH_FILE, PLACE_FILE
from intoer_nav.vision.patches import PATCH_PX, PatchDescriptor, patches_at, standardised

from . import objectness, patch_network, place_network, quality
from .export import as_column, export
from .photos import load_photos

MODELS = Path(__file__).parents[1]
CALIBRATION_VIEWS = 96


def main(
    photos: Annotated[Path, typer.Argument(help="A folder of photos, searched in depth.")],
    output: Path = MODELS / "weights",
    checkpoints: Annotated[
        Path, typer.Option(help="A network already trained here is exported, not trained again.")
    ] = MODELS / "checkpoints",
    place_steps: int = 10_000,
    patch_steps: int = 15_000,
    objectness_pairs: int = 1500,
    seed: int = 0,
) -> None:
    torch.set_num_threads(1)  # the result would otherwise depend on the number of cores
    cv2.setNumThreads(1)
    data = load_photos(photos)
    for folder in (output, checkpoints):
        folder.mkdir(parents=True, exist_ok=True)

    def trained(network: nn.Module, train: Callable[..., nn.Module], steps: int) -> nn.Module:
        saved = checkpoints / f"{type(network).__name__}-{steps}-steps-seed-{seed}.pt"
        if not saved.exists():
            torch.manual_seed(seed)
            torch.save(train(data.training, steps, np.random.default_rng(seed)).state_dict(), saved)
        network.load_state_dict(torch.load(saved))
        return network

    rng = np.random.default_rng(seed)
    views = [pair.first for pair in objectness.whole_views(data.training, CALIBRATION_VIEWS, rng)]

    place = trained(place_network.PlaceNetwork(), place_network.train, place_steps)
    small = [place_network.standardised([cv2.pyrDown(view)]) for view in views]
    export(place, "image", small, output / PLACE_FILE)

    patch = trained(patch_network.PatchNetwork(), patch_network.train, patch_steps)
    stacks = [standardised(patches_at(v, rng.uniform(0, len(v) - 1, (32, 2)))) for v in views]
    columns = [torch.from_numpy(stack).reshape(1, 1, -1, PATCH_PX) for stack in stacks]
    export(as_column(patch), "patches", columns, output / PATCH_FILE)

    describe = PatchDescriptor(output / PATCH_FILE)
    fitted = objectness.train(data.training, objectness_pairs, describe, rng)
    np.savez(output / OBJECTNESS_FILE, weights=fitted.weights, calibration=fitted.calibration)
    print(quality.report(data.held_out, output))


if __name__ == "__main__":
    typer.run(main)
