"""The published method as a choice on the command line. Importing this loads no model."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from intoer_nav.errors import ModelError
from intoer_nav.vision.loading import check_folder, load_models

if TYPE_CHECKING:
    from intoer_nav.vision.features import Models


class Preset(StrEnum):
    """The published frame-by-frame method, with each of its two suppression thresholds."""

    PAPER = "paper"
    PAPER_NMS_02 = "paper-nms-0.2"


MAX_BOX_OVERLAP = {Preset.PAPER: 0.35, Preset.PAPER_NMS_02: 0.2}


def models_for(folder: Path | None, preset: Preset | None) -> "Models":
    """The published method's models, or without a preset the product's own."""
    if preset is None:
        return load_models(folder)
    from intoer_nav.papers.published_models import PaperModels

    check_folder(folder)
    if folder is None:
        raise ModelError(f"--preset {preset} needs the published weights: add --models DIR.")
    return PaperModels(folder, MAX_BOX_OVERLAP[preset])
