import pytest
from typer.testing import CliRunner

from intoer_nav.cli.places import places
from intoer_nav.errors import UserError
from intoer_nav.routes.marks import Mark
from intoer_nav.routes.store.reader import RouteReader, read_route
from tests.support.commands import ODD_NAMES, output_of
from tests.support.route_file import copy_of_fixture, lasting_tables, tamper

LIBRARY = "图书馆 café"


@pytest.fixture
def route(tmp_path):
    return copy_of_fixture(tmp_path / "campus.route")


@pytest.fixture
def do(route):
    def do(command, *words):
        words = [command, str(route), *map(str, words)]
        result = CliRunner().invoke(places, words, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return do


def mark(route, number):
    return next((one for one in read_route(route).marks if one.id == number), None)


def test_a_route_alone_is_listed_in_walking_order(route):
    assert output_of("places", route).splitlines() == [
        f"Number 1: {LIBRARY}, at frame 2, time 0:00, 0 metres."
        " Announced in a recorded voice. Note: rail on the right",
        "Number 2: Hazard: crossing, at frame 6 to 12, time 0:01 to 0:02, 1 to 3 metres.",
        "Number 3: Turn left, at frame 14, time 0:03, 3 metres.",
    ]


@pytest.mark.parametrize("name", ODD_NAMES)
def test_any_name_can_be_added_renamed_and_removed(route, do, name):
    do("remove", "--number", 1)
    do("add", name, "--time", "0:01")
    assert mark(route, 4) == Mark(5, name, id=4) and f"Number 4: {name}, at" in do("list")
    do("rename", name, "other")
    do("rename", "OTHER", name)
    assert mark(route, 4).name == name
    do("remove", name)
    assert mark(route, 4) is None


def test_a_name_cannot_take_over_the_terminal(route, do):
    do("add", "a\x1b[2J\nNumber 9: b", "--frame", 1)
    assert do("list").splitlines()[0].startswith(r"Number 4: a\x1b[2J\nNumber 9: b, at")


def test_turns_notes_and_hazards_are_added_corrected_and_removed(route, do):
    tamper(route, "UPDATE marks SET turn_deg = -88 WHERE id = 3")
    do("change", "--number", 3, "--note", "at the railing")
    assert mark(route, 3).turn_deg == -88
    do("change", "--number", 3, "--turn", "slight right")
    assert mark(route, 3) == Mark(14, turn="slight right", note="at the railing", id=3)
    do("add", "--hazard", "stairs", "--frame", 8, "--end-time", 2, "--note", "going down")
    assert mark(route, 4) == Mark(8, hazard="steps", note="going down", end_frame=10, id=4)
    do("change", "--number", 4, "--clear", "hazard")
    assert mark(route, 4) == Mark(8, note="going down", id=4)
    do("remove", "--number", 4)
    do("add", "new", "--frame", 0)
    assert [one.id for one in read_route(route).marks] == [5, 1, 2, 3]


def test_removing_a_place_by_name_keeps_its_hazard(route, do):
    do("change", "--number", 2, "--name", "Mill Road")
    assert "kept the rest" in do("remove", "Mill Road")
    assert mark(route, 2) == Mark(6, hazard="crossing", end_frame=12, id=2)


def test_a_recorded_voice_outlives_a_new_name_until_it_is_cleared(route, do):
    assert "still what is heard" in do("rename", "图书馆\u00a0cafe\u0301", "library")
    assert mark(route, 1).has_clip
    do("change", "library", "--clear", "voice")
    with RouteReader(route) as reader:
        assert reader.clip(1) is None


def test_the_route_is_renamed_and_linked_to_its_way_back(route, do):
    back = copy_of_fixture(route.with_name("home.route"))
    tamper(back, "UPDATE route SET id = 'b', name = 'Home'")
    do("rename-route", "11.10")
    do("link", back)
    described = output_of("info", route)
    assert "Route: 11.10\n" in described and "The way back is Home, in home.route." in described
    do("add", "--frame", 3, "--hazard", "platform")
    assert "platform" in output_of("info", back).partition("lacks")[2]
    do("unlink")
    assert read_route(route).return_id is None
    with pytest.raises(UserError, match="its own way back"):
        do("link", route)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["add", "x", "--frame", 17], "Frame 17 is beyond the end"),
        (["add", "x", "--time", "9:00"], "Time 9:00 is beyond the end"),
        (["add", "x"], "Say where"),
        (["add", " ", "--frame", 1], "name is empty"),
        (["add", "--frame", 1], "needs a name"),
        (["add", "x", "--frame", 1, "--time", 1], "not both"),
        (["add", "--frame", 1, "--turn", "up"], "one of: left"),
        (["rename", "nowhere", "x"], 'no place called "nowhere"'),
        (["remove", ""], "no place called"),
        (["remove"], "Say which"),
        (["remove", "twin"], "Choose with --number: 4, 5"),
        (["change", "--number", 2], "Say what to change"),
        (["change", "--number", 2, "--frame", 13], "end before it starts"),
        (["change", "--number", 3, "--clear", "turn"], "would leave nothing"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(route, do, words, cause):
    for frame in (3, 4):
        do("add", "twin", "--frame", frame)
    before = lasting_tables(route)
    with pytest.raises(UserError, match=cause):
        do(*words)
    assert lasting_tables(route) == before
