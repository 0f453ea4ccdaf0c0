"""Turns Natural Earth's 1:110m land into the SVG path that the map of rain fills.

Usage: python land.py land-110m.json > land.txt

The input is that of convert.py. The path is in tenths of a degree, east from 0° and south from the
equator. Antarctica is left out, and a ring that crosses the date line counts on past 180°.
"""

import json
import sys
from itertools import accumulate, pairwise
from pathlib import Path

PER_DEGREE = 10
TURN = 360 * PER_DEGREE


def ring(topology: dict, arcs: list[int]) -> list[tuple[int, int]]:
    (lon_step, lat_step), (west, south) = (topology["transform"][k] for k in ["scale", "translate"])
    points = []
    for number in arcs:
        arc = topology["arcs"][max(number, ~number)]
        xs = (round((west + lon_step * x) * PER_DEGREE) for x in accumulate(dx for dx, _ in arc))
        ys = (round(-(south + lat_step * y) * PER_DEGREE) for y in accumulate(dy for _, dy in arc))
        points += list(zip(xs, ys, strict=True))[:: 1 if number >= 0 else -1]
    return points


def path(points: list[tuple[int, int]]) -> str:
    steps = [
        ((to[0] - start[0] + TURN // 2) % TURN - TURN // 2, to[1] - start[1])
        for start, to in pairwise(points)
    ]
    x, y = points[0]
    if min(accumulate((dx for dx, _ in steps), initial=x)) < -TURN // 2:
        x += TURN
    moves = " ".join(f"{dx} {dy}" for dx, dy in steps if dx or dy)
    return f"M{x} {y}l{moves}z".replace(" -", "-")


if __name__ == "__main__":
    world = json.loads(Path(sys.argv[1]).read_text())
    for polygon in world["objects"]["land"]["geometries"][0]["arcs"]:
        for points in (ring(world, arcs) for arcs in polygon):
            if points[0][1] < 60 * PER_DEGREE:
                print(path(points))
