"""Whatever the tracker reports and the wearer presses, some things are never said."""

import re
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as some

from intoer_nav.guidance.events import Request
from intoer_nav.routes.marks import Hazard, Mark, Turn
from intoer_nav.tracking.position import Doubt, State
from tests.support.script import Script, route

HEDGE = re.compile(
    r"\bmay\b|\bseems?\b|looks like|uncertain|Position lost|Last confirmed|don't recognise|Earlier"
)
NO_CLAIM_OF_POSITION = "answer", "preview"
STATES = [(State.CONFIRMED, None)] * 4 + [(State.LOST, None)]
STATES += [(State.UNCERTAIN, doubt) for doubt in Doubt]

frames = some.integers(0, 59)
marks = some.builds(
    Mark,
    frames,
    name=some.none() | some.sampled_from(["door", "gate"]),
    turn=some.none() | some.sampled_from(Turn),
    hazard=some.none() | some.sampled_from(Hazard),
    note=some.none() | some.just("rail"),
    end_frame=some.none() | frames,
    has_clip=some.booleans(),
)
legs = some.fixed_dictionaries(
    {
        "jump": some.none() | frames,
        "pace": some.sampled_from([1, 1, 1, 2, 0.4, 0, -1]),
        "steps": some.integers(1, 15),
        "state": some.sampled_from(STATES),
        "pose": some.fixed_dictionaries(
            {
                "metric": some.booleans(),
                "offset_m": some.sampled_from([0, -2.5, 2.5, 7]),
                "heading_deg": some.sampled_from([0, -90, 90, 180]),
            }
        ),
        "other_route": some.sampled_from([False] * 5 + [True]),
        "request": some.none() | some.sampled_from(Request),
        "argument": some.sampled_from([None, "campus/1", "park/2", "park", "campus"]),
    }
)


@some.composite
def walks(draw, depth=None):
    listed = sorted(draw(some.lists(marks, min_size=1, max_size=8)), key=lambda mark: mark.frame)
    depth = draw(some.booleans()) if depth is None else depth
    routes = [
        route(*listed, frames=60, depth=depth, name=name, return_id=back)
        for name, back in (("campus", "park"), ("park", None))
    ]
    verbosity = draw(some.sampled_from(["brief", "detailed"]))
    script, frame = Script(*routes, steering=True, verbosity=verbosity), 0
    for leg in draw(some.lists(legs, min_size=4, max_size=14)):
        script.route, (state, doubt) = routes[leg["other_route"]], leg["state"]
        frame = frame if leg["jump"] is None else leg["jump"]
        for _ in range(leg["steps"]):
            frame = min(59, max(0, frame + leg["pace"]))
            script.at(frame, state=state, doubt=doubt, **leg["pose"])
        if leg["request"]:
            script.ask(leg["request"], leg["argument"])
    return script


@given(walks())
@settings(max_examples=150)
def test_nothing_unhedged_is_spoken_from_an_unconfirmed_position(script):
    for position, said in script.heard:
        if position.state is not State.CONFIRMED and said.kind not in NO_CLAIM_OF_POSITION:
            assert HEDGE.search(said.text) or said.text == "Nothing to repeat."


@given(walks(depth=False))
def test_no_distance_is_spoken_without_depth(script):
    assert not [text for text in script.texts() if "metre" in text]


@given(walks())
def test_a_place_or_turn_is_only_called_beside_it(script):
    for position, said in script.heard:
        reach = 3.31 if said.text.startswith("Just passed") else 2.51
        near = [m for m in position.route.marks if abs(m.frame - position.map_frame) <= reach]
        if said.kind == "at_place":
            assert said.place in [mark.name or f"place {mark.id}" for mark in near]
        if said.kind == "turn":
            assert said.text in [f"Turn {m.turn}.".replace("slight", "slightly") for m in near]


@given(walks())
def test_announcements_take_time_and_hold_their_clips(script):
    for position, said in script.heard:
        assert position.time_s <= said.start_s < said.end_s
        assert all(clip.stands_for in said.text for clip in said.clips)


@given(some.lists(some.tuples(some.sampled_from(STATES), some.integers(1, 14)), max_size=30))
def test_loss_and_recovery_alternate(spells):
    script = Script(route(Mark(20, "door")))
    for (state, doubt), seconds in spells:
        script.stand(20, seconds, state=state, doubt=doubt)
    kinds = [one.kind for one in script.said("lost", "found")]
    assert all(first != second for first, second in pairwise(["found", *kinds]))
    assert len(script.said("at_place")) <= 1


@given(some.lists(some.integers(-2, 2), min_size=60, max_size=60), some.sampled_from(Hazard))
def test_a_jittery_pass_has_each_place_and_hazard_exactly_once(errors, hazard):
    script = Script(route(Mark(20, "door"), Mark(40, hazard=hazard)))
    script.at(*(max(0, frame + error) for frame, error in enumerate(errors)))
    (place,), (warning,) = script.said("at_place"), script.said("hazard")
    assert abs(place.start_s - 20) <= 2
    assert 36 <= warning.start_s <= 40
    assert not script.said("wrong_way")
