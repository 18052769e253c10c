"""CPU time and peak memory of every command, on a route and on one ten times as long.

python -m benchmarks.commands

Needs GNU time. The walks are simulated, without depth, at one frame a second.
"""

import tempfile
from pathlib import Path

from benchmarks.costs import Cost, cost_of, saved, zigzag
from benchmarks.papers_bench import markdown
from intoer_nav.simulation import Conditions, Walk

LENGTHS = (200, 2000)


def costs_at(frames: int, work: Path) -> dict[str, Cost]:
    world, route = zigzag(frames), work / "way.route"
    first = saved(Walk(world, Conditions(depth=False), fps=1), work / "first")
    dusk = Conditions(seed=2, light=0.6, shadows=0.3, depth=False)
    second = saved(Walk(world, dusk, fps=1, offset_m=0.5), work / "second")
    commands: dict[str, list[object]] = {
        "--help": ["--help"],
        "record": ["record", route, "--from", first],
        "info": ["info", route],
        "info --html": ["info", route, "--html", work / "route.html"],
        "places list": ["places", "list", route],
        "replay": ["replay", second, "--map", route, "--jsonl", work / "walk.jsonl"],
        "evaluate --html": ["evaluate", route, "--from", second, "--html", work / "report.html"],
        "adapt --appearance": ["adapt", route, "--from", second, "--appearance", "dusk"],
    }
    return {name: cost_of(*arguments) for name, arguments in commands.items()}


def main() -> None:
    columns = []
    for frames in LENGTHS:
        with tempfile.TemporaryDirectory() as work:
            columns.append(costs_at(frames, Path(work)))
    rows = [
        [f"`{name}`", *(f"{c[name].cpu_s:.2f} s, {c[name].peak_mb:.0f} MB" for c in columns)]
        for name in columns[0]
    ]
    print(markdown(["Command", *(f"{frames:,} frames" for frames in LENGTHS)], rows))


if __name__ == "__main__":
    main()
