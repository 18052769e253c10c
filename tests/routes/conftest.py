import pytest

from tests.support.route_file import copy_of_fixture


@pytest.fixture
def bus(tmp_path):
    """A route of format 1."""
    return copy_of_fixture(tmp_path / "bus.route")
