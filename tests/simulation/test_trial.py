"""The closed loop, on the shortest of the seeded courses."""

import numpy as np

from benchmarks.depth_walker import trial


def test_drifting_walkers_who_only_listen_are_guided(models):
    """One walk can turn on a single inexact turn, so `benchmarks` gives the share who arrive."""
    outcomes = [trial(seed, models) for seed in (25, 43, 56)]
    assert any(outcome.arrived and not outcome.uncalled for outcome in outcomes)
    assert not any(outcome.wrong_side for outcome in outcomes)
    errors_m = np.abs(np.concatenate([outcome.call_errors_m for outcome in outcomes]))
    assert len(errors_m) >= 10 and np.quantile(errors_m, 0.75) <= 1
    assert all(outcome.warnings_s and min(outcome.warnings_s) > 1 for outcome in outcomes)
