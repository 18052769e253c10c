"""Measurements, each run with `python -m benchmarks.NAME`."""

import os

import intoer_nav  # noqa: F401  # first, as it turns onnxruntime's telemetry off

# Before numpy loads, so that every figure is for one thread.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", HF_HUB_DISABLE_TELEMETRY="1")
