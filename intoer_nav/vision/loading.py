"""Choosing the models that a folder of weights holds."""

from pathlib import Path

from intoer_nav.vision.features import Models
from intoer_nav.vision.models import BUNDLED, TrainedModels


def load_models(folder: Path | None = None) -> Models:
    """The bundled models, or those in `folder`."""
    return TrainedModels(folder or BUNDLED)
