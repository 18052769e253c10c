"""The lane, scored from outside by the script that comes with the real depth frames."""

import importlib

import pytest


@pytest.fixture
def scorer(shared, monkeypatch):
    monkeypatch.syspath_prepend(shared / "tools")
    return importlib.import_module("lane")


def test_the_scenes_hold_in_sunlight(scorer):
    assert scorer.check(scorer.SCENES, seeds=[1]) == 0


def test_real_rooms_and_level_floors_hold(scorer):
    assert scorer.check(["real", "level"]) == 0
