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
    """Record two routes, and walk over both, in a simulated street. Needs no camera."""
    from intoer_nav.guidance.settings import Settings

    settings = Settings(steering=True)
    with TemporaryDirectory() as folder:
        said = _record_and_walk(Path(folder), settings)
    _speak(said, settings)
    for line in NEXT_STEPS.splitlines():
        show(line)


def _record_and_walk(folder: Path, settings: "Settings") -> list["Announcement"]:
    import math

    from intoer_nav.joining.assembly import open_network
    from intoer_nav.routes.marks import Hazard, Mark
    from intoer_nav.simulation import Course, Walk, World
    from intoer_nav.simulation.trial import LANE_WIDTH_M, first_visit, guide_walker, record_walk
    from intoer_nav.vision.loading import load_models

    # They part at the first corner and meet again. The way to the library is the shorter first
    # part of one, and then the end of the other.
    station = Course([14, 14, 48], [90, -90])
    library = Course([14, 12, 20, 26, 14, 12], [-90, 90, 90, -90, 90])
    world = World(station, SEED, others=[library], width_m=LANE_WIDTH_M)
    marks: dict[str, tuple[Course, list[tuple[float, Mark]]]] = {
        "station": (station, [(8, Mark(0, "the bakery")), (38, Mark(0, hazard=Hazard.KERB))]),
        "library": (library, [(library.length_m, Mark(0, "the library door"))]),
    }
    show("Recording two routes from one door, in a simulated street with a simulated depth camera.")
    models, said = load_models(), []
    for name, (course, own) in marks.items():
        walk = Walk(world, first_visit(SEED + (course is library)), course=course)
        route = record_walk(folder / f"{name}.route", walk, models, own)
        turns = ", ".join(mark.turn for mark in route.marks if mark.turn)
        show(f"Route {name}: {route.length_m:.0f} metres. Turns found from the path: {turns}.")
    show("Now a simulated walker asks for the library door. The shortest way uses both routes.")
    show("They drift, and act only on what they hear. Steering is on.")
    with open_network(sorted(folder.glob("*.route")), models) as atlas:
        for moment in guide_walker(world, atlas, settings, SEED, to="the library door"):
            for announcement in moment.said:
                show(f"  At {announcement.start_s:.0f} seconds: {announcement.text}")
                said.append(announcement)
    left_m = math.dist(moment.xy, library.corners_xy[-1])
    show(f"The walker stopped {left_m:.1f} metres from the library door.")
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
