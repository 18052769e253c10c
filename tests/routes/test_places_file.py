from pathlib import Path

import pytest

from intoer_nav.errors import UserError
from intoer_nav.routes.marks import Hazard, Mark, Turn
from intoer_nav.routes.places_file import read_places
from intoer_nav.routes.planned_marks import Moment, PlannedMark
from tests.support.commands import ODD_NAMES


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "places.yaml").write_text(text, encoding)
        return read_places(tmp_path / "places.yaml")

    return read


def test_every_key_is_read_however_it_is_capitalised(read):
    text = """
    - {Frame: 040, name: library door, turn: Slight-Left, note: rail on the right}
    - time: 1:05
      end time: "1:10.5"
      hazard: Crosswalk
      turn: null
      name: null
      note:
    """
    assert read(text) == [
        PlannedMark(
            Mark(0, "library door", Turn.SLIGHT_LEFT, None, "rail on the right"), Moment(40)
        ),
        PlannedMark(Mark(0, hazard=Hazard.CROSSING), Moment(time_s=65), Moment(time_s=70.5)),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("quote", ["", '"'])
def test_names_stay_as_typed(read, quote, encoding):
    entries = (f"- frame: 1 #1\r\n  name: {quote}{name}{quote} # why\r\n" for name in ODD_NAMES)
    assert [plan.mark.name for plan in read("".join(entries), encoding)] == ODD_NAMES


@pytest.mark.parametrize("text", ["", "[]", "# none yet\n", "---\n-\n"])
def test_a_list_may_be_empty(read, text):
    assert read(text) == []


def test_an_entry_pasted_twice_counts_once(read):
    assert len(read("- {frame: 1, name: a}\n" * 2 + "- {frame: 9, name: a}")) == 2


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{frame: 1, nmae: a}", 'line 2: "nmae" is not a known key'),
        ("{frame: 1, name: door, north}", "quotes around text with a comma"),
        ("{frame: -1, name: a}", "whole number"),
        ("{frame: 1.500, name: a}", "whole number"),
        ("{time: '1:5', name: a}", "minutes and seconds"),
        ("{name: a}", "either a frame or a time"),
        ("{frame: 1, time: 1, name: a}", "either a frame or a time"),
        ("{frame: 1}", "needs a name"),
        ("{frame: 1, Frame: 2, name: a}", "given twice"),
        ("{frame: 1, turn: lft}", "one of: left, right"),
        ("{frame: 1, hazard: dog}", "one of: steps, kerb"),
        ("{frame: 1, name: a, end_frame: 3}", "Only a hazard"),
        ("{frame: 5, hazard: lift, end_frame: 3}", "end before it starts"),
        ("{frame: 5, hazard: lift, end_time: 9}", "goes with end_frame"),
        ("{frame: 1, name: [a, b]}", "put quotes"),
        ("{frame: 1, name: " + "x" * 501 + "}", "500 characters"),
        ("frame: 1\n  name: Room #12", "line 3: & or # would cut this name short"),
        ("frame: 1\n  name: &Co shop", "would cut this name short"),
        ("library door", "entry 2 should look like"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named(read, entry, cause):
    with pytest.raises(UserError, match=cause):
        read(f"- {{frame: 0, name: start}}\n- {entry}\n")


def test_the_example_in_maps_is_valid():
    assert len(read_places(Path(__file__).parents[2] / "maps/example-places.yaml")) > 3
