"""The table of docs/skill.md on the poles and the Niño indices, with XRO and persistence beside them."""

import csv
import statistics
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

PREDICTANDS = ["nino34", "relative-nino34", "west", "east"]
CELLS = ["--init", "2-8", "--targets", "1-12", "--verify", "1982-2018"]
BESIDE = ["oscillator", "persistence"]
HEADER = ["Index", "Mean ACC", *(f"`{name}`" for name in BESIDE), "MSSS", "90% coverage"]


def with_xro(hindcasts: Path, xro: Path) -> tuple[float, float, int]:
    """The mean ACC of XRO and of the blend, on the forecasts that both made, and their number.

    Both are scored against the same observed departures. XRO's values are departures already.
    """
    with xro.open() as file:
        peer = {(row["init"], row["target"]): float(row["value"]) for row in csv.DictReader(file)}
    cells = defaultdict(list)
    with hindcasts.open() as file:
        for row in csv.DictReader(file):
            key = row["init"], row["target"]
            ours = (row["predictand"], row["method"]) == ("nino34", "blend")
            if ours and row["observed"] and key in peer:
                observed = float(row["observed"]) - float(row["reference"])
                cells[key[0][5:], key[1][5:]].append((peer[key], float(row["departure"]), observed))

    def mean_acc(at: int) -> float:
        return statistics.mean(
            statistics.correlation([case[at] for case in cell], [case[2] for case in cell])
            for cell in cells.values()
        )

    return mean_acc(0), mean_acc(1), sum(map(len, cells.values()))


def row(verification: dict[str, Any], shown: Callable[[dict[str, Any], int], str]) -> list[str]:
    """`verification` is a reply of `iod verify`, and `shown` writes a score with its interval."""
    scores = {system["method"]: system["months"] for system in verification["systems"]}
    blend = scores["blend"]
    return [
        f"`{verification['index']['predictand']}`",
        shown(blend["mean"]["acc"], 3),
        *(f"{scores[method]['mean']['acc']['value']:.3f}" for method in BESIDE),
        f"{blend['mean']['msss']['value']:.2f}",
        f"{blend['pooled']['coverage_90']['value']:.2f}",
    ]
