"""The accuracy cases, scored from outside by the script that comes with the real walks."""

import importlib.util
import sys

import pytest

CASES = [
    "day",
    "night",
    "night-across",
    "pavement",
    "corridor",
    "uneven",
    "detour",
    "tilted",
    "elsewhere",
    "floors",
    "wrong-floor",
]


@pytest.fixture(scope="module")
def scorer(shared):
    spec = importlib.util.spec_from_file_location("accept", shared / "tools" / "accept.py")
    sys.modules["accept"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.parametrize("name", CASES)
def test_the_case_holds(scorer, name, tmp_path):
    case = scorer.public_cases()[name]
    holds, figures = scorer.score(case, scorer.replay(case, tmp_path))
    assert holds, figures
