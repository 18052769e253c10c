"""From trained networks to int8 ONNX files."""

import copy
import tempfile
from collections.abc import Iterable
from pathlib import Path

import torch
from onnxruntime import quantization
from torch import Tensor, nn

from intoer_nav.vision.patches import PATCH_PX

from .patch_network import PatchNetwork


class _Calibration(quantization.CalibrationDataReader):
    def __init__(self, name: str, samples: Iterable[Tensor]) -> None:
        self._feeds = ({name: sample.numpy()} for sample in samples)

    def get_next(self) -> dict | None:
        return next(self._feeds, None)


def export(network: nn.Module, input_name: str, samples: list[Tensor], path: Path) -> None:
    """`samples` are typical inputs, from which the range of each layer is taken."""
    with tempfile.TemporaryDirectory() as folder:
        floating = Path(folder) / path.name
        torch.onnx.export(
            network.eval(),
            (samples[0],),
            floating,
            input_names=[input_name],
            dynamic_axes={input_name: {2: "height", 3: "width"}},
            dynamo=False,
        )
        quantization.quantize_static(
            floating,
            path,
            _Calibration(input_name, samples),
            quant_format=quantization.QuantFormat.QOperator,
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # 7-bit weights cannot overflow on processors without VNNI
            extra_options={"CalibMovingAverage": True},
        )


def as_column(network: PatchNetwork) -> nn.Module:
    """The same layers for patches stacked in one tall image: the last 3x3 steps a patch a time."""
    layers = copy.deepcopy(network.layers)
    last_spatial = [m for m in layers.modules() if isinstance(m, nn.Conv2d)][-2]
    last_spatial.stride = (4, 4)
    layers[0][0] = _on_blocks(layers[0][0])
    return layers


def _on_blocks(conv: nn.Conv2d) -> nn.Module:
    """The same sums, with each block of one stride as channels. One channel runs much slower."""
    weight = nn.functional.pixel_unshuffle(conv.weight.data, conv.stride[0])
    blocked = nn.Conv2d(weight.shape[1], len(weight), weight.shape[2], bias=False)
    blocked.weight.data = weight
    return nn.Sequential(_Blocks(conv.stride[0]), blocked)


class _Blocks(nn.Module):
    def __init__(self, side: int) -> None:
        super().__init__()
        self._side = side

    def forward(self, column: Tensor) -> Tensor:
        side, across = self._side, PATCH_PX // self._side
        blocks = column.reshape(-1, side, across, side).permute(0, 2, 1, 3)
        return blocks.reshape(1, -1, across, side * side).permute(0, 3, 1, 2)
