"""Small networks with the published ones' interfaces and random weights, as a folder of models."""

import cv2
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def write_networks(folder, *, channels_last=False, layers=(96, 128), dimensions=128):
    folder.mkdir(exist_ok=True)
    rng = np.random.default_rng(0)
    nodes, weights = [], {}
    for channels in layers:
        weights[f"w{channels}"] = rng.normal(0, 0.01, (channels, 3, 8, 8))
        nodes += [
            helper.make_node("Conv", ["in", f"w{channels}"], [f"c{channels}"], strides=[8, 8]),
            helper.make_node("Relu", [f"c{channels}"], [f"out{channels}"]),
        ]
    outputs = [f"out{channels}" for channels in layers]
    _save(folder / "googlenet_3a.onnx", nodes, weights, [1, 3, 224, 224], outputs)

    nodes = [
        helper.make_node("Flatten", ["in"], ["flat"]),
        helper.make_node("MatMul", ["flat", "w"], ["out"]),
    ]
    shape = ["n", 32, 32, 1] if channels_last else ["n", 1, 32, 32]
    weights = {"w": rng.normal(0, 1, (1024, dimensions))}
    _save(folder / "geodesc.onnx", nodes, weights, shape, ["out"])
    return folder


def write_bing(folder):
    """In OpenCV's format: two window sizes, and a filter that likes a window's edges."""
    (folder / "bing").mkdir()
    frame = np.pad(np.full((6, 6), -0.001), 1, constant_values=0.004).astype(np.float32)
    parts = {"wS1": frame, "idx": np.int32([[21], [28]]), "wS2": np.float32([[1, 0], [1, 0]])}
    for colours in ("MAXBGR", "HSV", "I"):
        for part, matrix in parts.items():
            name = f"ObjNessB2W8{colours}"
            file = cv2.FileStorage(
                str(folder / "bing" / f"{name}.{part}.yml.gz"), cv2.FILE_STORAGE_WRITE
            )
            file.write(name, matrix)
            file.release()
    return folder


def _save(path, nodes, weights, shape, outputs):
    graph = helper.make_graph(
        nodes,
        path.stem,
        [helper.make_tensor_value_info("in", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        [numpy_helper.from_array(w.astype(np.float32), name) for name, w in weights.items()],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    onnx.save(model, path)
