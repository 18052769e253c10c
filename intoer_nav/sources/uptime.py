"""A clock for patience, which stands still while the whole machine does."""

import time

LONGEST_STEP_S = 0.5


class Uptime:
    """Read it at least twice a second. A longer gap was our own absence, and nobody's silence."""

    def __init__(self) -> None:
        self._read_s, self._total_s = time.monotonic(), 0.0

    def __call__(self) -> float:
        before_s, self._read_s = self._read_s, time.monotonic()
        self._total_s += min(self._read_s - before_s, LONGEST_STEP_S)
        return self._total_s
