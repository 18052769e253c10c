"""Exports facebook/dinov2-small to ONNX with 8-bit weights, for benchmarks/peers.py.

    python -m benchmarks.peers_export dinov2.onnx

Needs torch, transformers, onnx and onnxruntime. The model is downloaded from Hugging Face.
"""

import sys
import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModel


def main(path: Path) -> None:
    model = AutoModel.from_pretrained("facebook/dinov2-small").eval()
    with tempfile.TemporaryDirectory() as folder:
        full = Path(folder) / "float.onnx"
        example = (torch.zeros(1, 3, 126, 224),)
        torch.onnx.export(model, example, full, input_names=["pixels"], dynamo=False)
        quantize_dynamic(full, path, ["MatMul"], per_channel=True, weight_type=QuantType.QUInt8)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
