"""`intoer-nav demo`: the whole product in a simulated world."""

from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import TYPE_CHECKING

from intoer_nav.cli.terminal import show
from intoer_nav.errors import UserError

if TYPE_CHECKING:
    from intoer_nav.guidance.announcement import Announcement
    from intoer_nav.guidance.settings import Settings

SEED = 1
NEXT_STEPS = """\
That scene was simulated. To try a real one, film a walk, then film it again:
  intoer-nav record my.route --from first.mp4
  intoer-nav places add my.route "front door" --time 0:20
  intoer-nav replay second.mp4 --map my.route"""


def demo() -> None:
    """Record and walk a route in a simulated street. Needs no camera."""
    from intoer_nav.guidance.settings import Settings

    settings = Settings(steering=True)
    with TemporaryDirectory() as folder:
        said = _record_and_walk(Path(folder, "market.route"), settings)
    _speak(said, settings)
    for line in NEXT_STEPS.splitlines():
        show(line)


def _record_and_walk(path: Path, settings: "Settings") -> list["Announcement"]:
    import math

    from intoer_nav.network.atlas import Atlas
    from intoer_nav.routes.marks import Hazard, Mark
    from intoer_nav.simulation import Course, Walk, World
    from intoer_nav.simulation.trial import LANE_WIDTH_M, first_visit, guide_walker, record_walk
    from intoer_nav.vision.loading import load_models

    world = World(Course([17, 15, 12, 10], [90, -90, 45]), SEED, width_m=LANE_WIDTH_M)
    marks = [
        (8.0, Mark(0, name="the bakery")),
        (25.0, Mark(0, hazard=Hazard.KERB)),
        (world.course.length_m, Mark(0, name="the library door")),
    ]
    show("Recording a route in a simulated street, with a simulated depth camera.")
    models, said = load_models(), []
    route = record_walk(path, Walk(world, first_visit(SEED)), models, marks)
    turns = ", ".join(mark.turn for mark in route.marks if mark.turn)
    show(f"Recorded {route.length_m:.0f} metres. Turns found from the path: {turns}.")
    show("Now a simulated walker follows it: off-centre, in other light, among passers-by.")
    show("They drift, and act only on what they hear. Steering is on.")
    with Atlas.open([path], models) as atlas:
        for moment in guide_walker(world, atlas, settings, SEED):
            for announcement in moment.said:
                show(f"  At {announcement.start_s:.0f} seconds: {announcement.text}")
                said.append(announcement)
    left_m = math.dist(moment.xy, world.course.corners_xy[-1])
    show(f"The walker stopped {left_m:.1f} metres from the end of the route.")
    return said


def _speak(said: list["Announcement"], settings: "Settings") -> None:
    import shutil

    from intoer_nav.device.soundtrack import play_wav, write_wav

    wav, keep = Path(mkdtemp(prefix="intoer-nav-"), "demo.wav"), False
    try:
        write_wav(wav, said, settings, longest_gap_s=0.3)
        show("Speaking the announcements.")
        if keep := not play_wav(wav):
            show(f"There is no sound device, so the speech is saved in {wav}")
    except UserError as error:
        show(f"The announcements were not spoken. {error}")
    finally:
        if not keep:
            shutil.rmtree(wav.parent)
