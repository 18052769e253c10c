"""The training photos, split once into those learned from and those measured on."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

HELD_OUT_EVERY = 20
LONG_SIDE_PX = 448


@dataclass(frozen=True)
class Photos:
    training: list[np.ndarray]
    held_out: list[np.ndarray]


def load_photos(folder: Path) -> Photos:
    paths = sorted(p for p in folder.rglob("*") if p.suffix.lower() in {".jpg", ".jpeg", ".png"})
    images = [_shrunk(image) for p in paths if (image := cv2.imread(str(p))) is not None]
    if len(images) < 2:
        raise SystemExit(f"Found fewer than two photos in {folder}.")
    return Photos(
        training=[image for i, image in enumerate(images) if i % HELD_OUT_EVERY],
        held_out=images[::HELD_OUT_EVERY],
    )


def _shrunk(image: np.ndarray) -> np.ndarray:
    scale = min(1.0, LONG_SIDE_PX / max(image.shape[:2]))
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
