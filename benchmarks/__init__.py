"""Measurements, each run with `python -m benchmarks.NAME`."""

import os

# Before numpy loads, so that every figure is for one thread.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
