"""Choosing the models that a folder of weights holds. Importing this loads none of them."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from intoer_nav.errors import ModelError

if TYPE_CHECKING:
    from intoer_nav.vision.features import Models


class Preset(StrEnum):
    """The published frame-by-frame method, with each of its two suppression thresholds."""

    PAPER = "paper"
    PAPER_NMS_02 = "paper-nms-0.2"


MAX_BOX_OVERLAP = {Preset.PAPER: 0.35, Preset.PAPER_NMS_02: 0.2}


def load_models(folder: Path | None = None, preset: Preset | None = None) -> "Models":
    """The bundled models, or those in `folder`: retrained ones of ours, or the published ones."""
    from intoer_nav.vision.models import BUNDLED, PLACE_FILE, TrainedModels

    if folder is not None and not folder.is_dir():
        raise ModelError(f"There is no folder of models at {folder}.")
    if preset is not None:
        from intoer_nav.vision.published import PaperModels

        if folder is None:
            raise ModelError(f"--preset {preset} needs the published weights: add --models DIR.")
        return PaperModels(folder, MAX_BOX_OVERLAP[preset])
    if folder is None or (folder / PLACE_FILE).exists():
        return TrainedModels(folder or BUNDLED)
    from intoer_nav.vision.published_weights import PublishedWeights

    return PublishedWeights(folder)
