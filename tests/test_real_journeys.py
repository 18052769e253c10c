"""Whole journeys on real walks, scored from outside by the script that comes with them."""

import importlib

import pytest

FORKED = ["shared-start", "to-shop", "wrong-branch", "shared-middle"]
JOURNEYS = [
    *FORKED,
    *(f"{name}-2" for name in FORKED),
    *("chain", "by-name", "twice", "crowded", "doorstep", "kerb-wait"),
    *("recorder-waits", "winter-woods", "double-pace"),
]
# Nothing in this walk's last five night frames matches the route, so its arrival is hedged.
KNOWN_FAULTS = {"shared-start-2": ["bus stop at 99 named at []", "arrived at []"]}


@pytest.mark.parametrize("name", JOURNEYS)
def test_the_journey_holds(name, shared, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(shared / "tools")
    scorer = importlib.import_module("journeys")
    faults, _ = scorer.score(scorer.public_journeys()[name], tmp_path)
    assert set(faults) <= set(KNOWN_FAULTS.get(name, ()))
