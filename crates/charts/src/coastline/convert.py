"""Turns Natural Earth's 1:110m land into the SVG path that the maps draw.

Usage: python convert.py land-110m.json > path.txt

The input is the TopoJSON file of that name in the npm package world-atlas 2.0.2. The path is in
quarter degrees, east from 0° and south from the North Pole.
"""

import json
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

PER_DEGREE = 4
WIDTH = 360 * PER_DEGREE
# Nearer points than this would fall within one pixel.
SHORTEST_STEP = 3

Point = tuple[int, int]


def lines(topology: dict) -> Iterator[list[Point]]:
    (lon_step, lat_step), (west, south) = (topology["transform"][k] for k in ["scale", "translate"])
    for arc in topology["arcs"]:
        lons = (west + lon_step * x for x in accumulate(dx for dx, _ in arc))
        lats = (south + lat_step * y for y in accumulate(dy for _, dy in arc))
        yield [
            (round(lon * PER_DEGREE) % WIDTH, round((90 - lat) * PER_DEGREE))
            for lon, lat in zip(lons, lats, strict=True)
        ]


def path(line: list[Point]) -> Iterator[str]:
    x, y = line[0]
    yield f"M{x} {y}l"
    for to_x, to_y in line[1:]:
        dx, dy = (to_x - x + WIDTH // 2) % WIDTH - WIDTH // 2, to_y - y
        if max(abs(dx), abs(dy)) < SHORTEST_STEP and (to_x, to_y) != line[-1]:
            continue
        yield f" {dx} {dy}"
        if x + dx != to_x:
            # It left the map at one side, so draw the step again where it comes back.
            yield f"M{to_x - dx} {y}l{dx} {dy}"
        x, y = to_x, to_y


if __name__ == "__main__":
    for coast in lines(json.loads(Path(sys.argv[1]).read_text())):
        print("".join(path(coast)).replace(" -", "-").replace("l ", "l"))
