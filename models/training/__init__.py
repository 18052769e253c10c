"""Trains the bundled models from a folder of photos. The only code that needs PyTorch."""

import intoer_nav  # noqa: F401  # first, as it turns onnxruntime's telemetry off
