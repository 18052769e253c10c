"""Choosing the models that a folder of weights holds. Importing this loads none of them."""

from pathlib import Path
from typing import TYPE_CHECKING

from intoer_nav.errors import ModelError

if TYPE_CHECKING:
    from intoer_nav.vision.features import Models


def load_models(folder: Path | None = None) -> "Models":
    """The bundled models, or those in `folder`: retrained ones of ours, or the published ones."""
    from intoer_nav.vision.models import BUNDLED, PLACE_FILE, TrainedModels

    check_folder(folder)
    if folder is None or (folder / PLACE_FILE).exists():
        return TrainedModels(folder or BUNDLED)
    from intoer_nav.vision.published_weights import PublishedWeights

    return PublishedWeights(folder)


def check_folder(folder: Path | None) -> None:
    if folder is not None and not folder.is_dir():
        raise ModelError(f"There is no folder of models at {folder}.")
