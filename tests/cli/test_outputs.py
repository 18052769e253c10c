import pytest

from intoer_nav.network.atlas import Atlas
from tests.support.commands import refusal_of, write_images
from tests.support.route_file import copy_of_fixture


@pytest.mark.parametrize(
    "command",
    [
        "replay {walk} --map {route} --jsonl /dev/full --wav {walk}.wav",
        "replay {walk} --map {route} --wav /dev/full --jsonl {walk}.jsonl",
        "info {route} --html /dev/full",
        "evaluate {route} --from {walk} --html /dev/full",
    ],
)
def test_a_failed_write_names_its_file(tmp_path, models, command):
    route, walk = copy_of_fixture(tmp_path / "a.route"), write_images(tmp_path / "walk", 4)
    Atlas.open([route], models).close()  # or it would first say that it is updated
    said = refusal_of(*(word.format(route=route, walk=walk) for word in command.split()))
    assert said == "Cannot write /dev/full: No space left on device.\n"
