"""The closed loop, on the shortest of the seeded courses."""

import pytest

from benchmarks.depth_walker import trial


@pytest.mark.parametrize("seed", [25, 43, 56])
def test_a_drifting_walker_who_only_listens_arrives(seed, models):
    outcome = trial(seed, models)
    assert outcome.arrived
    assert outcome.wrong_side == outcome.uncalled == 0
    assert max(map(abs, outcome.call_errors_m)) <= 1
    assert outcome.warnings_s and min(outcome.warnings_s) > 1
