"""Loading an ONNX model to run on one thread."""

from pathlib import Path

import onnxruntime

from intoer_nav.errors import ModelError


def load_network(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # for a program that loaded it before this package
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # an idle pool spins, and drains the battery
    options.log_severity_level = 3
    if not path.is_file():
        raise ModelError(f"The model {path} is missing.")
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise ModelError(f"{path} is not a usable ONNX model.") from error
