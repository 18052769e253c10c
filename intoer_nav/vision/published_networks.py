"""Other people's networks: ImageNet GoogLeNet's two layers, and an L2-Net such as GeoDesc."""

from pathlib import Path

import cv2
import numpy as np

from intoer_nav.errors import ModelError
from intoer_nav.vision.features import POINT_DIMENSIONS, unit_length
from intoer_nav.vision.network import load_network
from intoer_nav.vision.patches import PATCH_PX, standardised
from intoer_nav.vision.picture import resized

INPUT_PX = 224
IMAGENET_MEAN_BGR = (104, 117, 123)
LAYER_CHANNELS = (128, 96)  # inception_3a/3x3 and inception_3a/3x3_reduce
PATCHES_A_RUN = 16  # larger batches fall out of the processor's cache


class _Network:
    """The first file in a folder that has one of the expected names."""

    def __init__(self, folder: Path, *patterns: str) -> None:
        found = [path for pattern in patterns for path in sorted(folder.glob(pattern))]
        if not found:
            raise ModelError(f"{folder} has no model named {' or '.join(patterns)}.")
        self.path = found[0]
        self._session = load_network(self.path)
        self._input = self._session.get_inputs()[0]

    def _run(self, batch: np.ndarray) -> list[np.ndarray]:
        try:
            return self._session.run(None, {self._input.name: batch})
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise ModelError(f"{self.path} does not take input of shape {batch.shape}.") from error


class GoogLeNetLayers(_Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "googlenet_3a.onnx")
        layers = self._layers(np.zeros((8, 8, 3), np.uint8))
        if [layer.shape[1:-2] for layer in layers] != [(count,) for count in LAYER_CHANNELS]:
            raise ModelError(
                f"{self.path} must give inception_3a/3x3 and inception_3a/3x3_reduce, and no more."
            )

    def __call__(self, image: np.ndarray) -> np.ndarray:
        """[height, width, channel] cells of a BGR image."""
        return np.concatenate(self._layers(image), axis=1)[0].transpose(1, 2, 0)

    def _layers(self, image: np.ndarray) -> list[np.ndarray]:
        square = resized(image, (INPUT_PX, INPUT_PX))
        layers = self._run(cv2.dnn.blobFromImage(square, mean=IMAGENET_MEAN_BGR))
        return sorted(layers, key=lambda layer: -layer.size)


class L2Net(_Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "geodesc.onnx", "l2net*.onnx")
        if self._describe(np.zeros((2, PATCH_PX, PATCH_PX))).shape[1] != POINT_DIMENSIONS:
            raise ModelError(f"{self.path} must give {POINT_DIMENSIONS} numbers for each patch.")

    def __call__(self, patches: np.ndarray) -> np.ndarray:
        descriptors = np.empty((len(patches), POINT_DIMENSIONS), np.float32)
        for start in range(0, len(patches), PATCHES_A_RUN):
            some = slice(start, start + PATCHES_A_RUN)
            descriptors[some] = self._describe(patches[some])
        return unit_length(descriptors)

    def _describe(self, patches: np.ndarray) -> np.ndarray:
        channel_axis = 3 if self._input.shape[-1:] == [1] else 1  # TensorFlow puts it last
        batch = np.expand_dims(standardised(patches), channel_axis)
        return self._run(batch)[0].reshape(len(patches), -1)
