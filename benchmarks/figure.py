"""Draws the README's picture from a replay in which frame n of the walk is frame n of the route.

python -m benchmarks.figure WALK.jsonl > docs/night-walk.svg
"""

import json
import sys
from pathlib import Path

LEFT_PX, TOP_PX, WIDTH_PX, HEIGHT_PX = 70, 45, 540, 270
TICK_EVERY = 50


def drawing(rows: list[dict]) -> str:
    def spot(walk_frame: float, route_frame: float) -> tuple[float, float]:
        x, y = walk_frame / len(rows) * WIDTH_PX, (1 - route_frame / len(rows)) * HEIGHT_PX
        return round(LEFT_PX + x, 1), round(TOP_PX + y, 1)

    def text(x: float, y: float, words: object, anchor: str = "middle") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

    (left, bottom), (right, top) = spot(0, 0), spot(len(rows), len(rows))
    parts = [
        f'<path d="M{left} {top}V{bottom}H{right}M{left} {bottom}L{right} {top}"'
        ' fill="none" stroke="#999"/>',
        text(left - 50, 25, "Frame of the daytime route", "start"),
        text((left + right) / 2, bottom + 42, "Frame of the night walk"),
        text(right, bottom - 50, "Grey line: the truth", "end"),
        text(right, bottom - 32, "Blue dots: confirmed. Orange rings: not sure", "end"),
        text(right, bottom - 14, "Labels: places as they were announced", "end"),
    ]
    for tick in range(0, len(rows) + 1, TICK_EVERY):
        x, y = spot(tick, tick)
        parts += [text(x, bottom + 20, tick), text(left - 8, y + 4, tick, "end")]
    for row in rows:
        x, y = spot(row["frame"], row["map_frame"])
        paint = 'fill="#0b5cad"' if row["state"] == "confirmed" else 'fill="none" stroke="#c75b00"'
        parts.append(f'<circle cx="{x}" cy="{y}" r="2.2" {paint}/>')
        places = [said["place"] for said in row["said"] if said["kind"] == "at_place"]
        parts += [text(x + 12, y - 16, place, "end") for place in places]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 370" font-family="sans-serif"'
        ' font-size="13">\n<rect width="640" height="370" fill="#fff"/>\n'
        + "\n".join(parts)
        + "\n</svg>"
    )


if __name__ == "__main__":
    print(drawing([json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]))
