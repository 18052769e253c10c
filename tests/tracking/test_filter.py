"""The graph and the belief, without pictures."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intoer_nav.network.graph import Edge, Graph, cell_at
from intoer_nav.network.ground import Network
from intoer_nav.tracking.belief import MAX_CELLS, Belief
from intoer_nav.tracking.transitions import Sight

NO_LINKS = Network(())


def graph_of(junctions_s, starts_s=(0, 1000, 2000)):
    junctions = {
        int(cell_at(at_s)): [Edge(int(cell_at(to_s)), *rest) for to_s, *rest in edges]
        for at_s, edges in junctions_s.items()
    }
    return Graph(cell_at(np.array(starts_s)).tolist(), junctions)


def sure_at(axis_s):
    belief = Belief().admitting(np.array([axis_s]), np.array([1.0]))
    in_sight = np.where(np.arange(len(Sight)) == Sight.CLEAR, 40.0, 0)
    return belief.observed(in_sight[None, :, None]).weighed(40)


def walk(belief, graph, seconds, fps=1):
    for _ in range(seconds * fps):
        belief = belief.walked(graph, 1 / fps, standing=False, measured_s=1 / fps)
    return belief


def test_a_fork_shares_the_walker_out_and_a_merge_gathers_them():
    graph = graph_of({10: [(1000, 0.75), (2000, 0.25)], 1010: [(500,)], 2010: [(500,)]})
    parted = walk(sure_at(5), graph, 10)
    peaks = parted.peaks(NO_LINKS, 2)
    assert [peak.axis_s for peak in peaks] == pytest.approx([1005, 2005], abs=0.3)
    assert [peak.probability for peak in peaks] == pytest.approx([0.75, 0.25], abs=0.01)
    (merged,) = walk(parted, graph, 12).peaks(NO_LINKS, 2, least=0.02)
    assert merged.axis_s == pytest.approx(507, abs=0.3) and merged.probability > 0.98


def test_walking_off_a_dead_end_leads_nowhere():
    assert walk(sure_at(5), graph_of({10: []}), 10).nowhere.sum() > 0.99


def test_a_lift_may_open_on_another_floor():
    (peak,) = walk(sure_at(5), graph_of({10: [(10, 1, 0.5)]}), 10).peaks(NO_LINKS, 1)
    assert peak.alike == pytest.approx(0.5, abs=0.01)


def test_time_out_of_sight_raises_the_chance_of_a_look_alike_unless_odometry_follows():
    blocked = np.where(np.arange(len(Sight)) == Sight.HIDDEN, 0, -5.0)[None, :, None]
    alike = {}
    for followed in (False, True):
        belief = sure_at(5)
        for _ in range(10):
            belief = belief.aged(1, followed).observed(blocked)
        alike[followed] = belief.peaks(NO_LINKS, 1)[0].alike
    assert alike[True] < 1e-3 < alike[False]


def test_the_frame_rate_does_not_change_how_doubt_grows():
    graph, peaks = graph_of({}), []
    for fps in (1, 5):
        belief = sure_at(5)
        for _ in range(3 * fps):
            belief = belief.walked(graph, 1 / fps, standing=False).aged(1 / fps)
        peaks += belief.peaks(NO_LINKS, 1)
    for name in ("axis_s", "spread_s", "probability"):
        assert getattr(peaks[0], name) == pytest.approx(getattr(peaks[1], name), rel=0.06)


@given(
    st.lists(
        st.tuples(st.sampled_from([0, 0.2, 1, 4, 600]), st.floats(0, 1e6), st.floats(-5, 8)),
        min_size=1,
        max_size=20,
    )
)
def test_the_belief_stays_a_small_distribution(looks):
    belief, graph = Belief(), graph_of({10: [(1000, 0.5), (2000, 0.5, 0.3)], 1010: []})
    for gap_s, axis_s, log_ratio in looks:
        belief = belief.walked(graph, gap_s, standing=False).aged(gap_s)
        belief = belief.admitting(np.array([5, axis_s]), np.full(2, 1e-3))
        belief = belief.observed(np.full((1, 1, 1), log_ratio)).weighed(log_ratio).pruned()
        assert 0 < len(belief.cells) <= MAX_CELLS
        assert belief.weights.min() >= 0
        assert belief.weights.sum() + belief.nowhere.sum() == pytest.approx(1)
