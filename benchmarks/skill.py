"""Prints the tables of docs/skill.md. Every figure comes from `iod hindcast` and `iod verify`.

DATA holds ersst-v5/, hadisst/, ncep-r1/, indices/ and peers/, as that page describes. Hindcasts are
kept in OUT, and one that is there already is not computed again.
"""

import argparse
import csv
import json
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SCORED = "1982-2018"
COUPLED_YEARS = "1993-2016"
PAPER_CELLS = ["--init", "2-4", "--targets", "5-11"]
MEMBERS = ["oscillator", "ridge", "networks", "damped-persistence"]
NETWORKS = Path(__file__).parents[1] / "crates/forecast/data/paper-networks.csv"


@dataclass
class Study:
    iod: Path
    data: Path
    out: Path

    def hindcast(self, name: str, *options: str) -> Path:
        path = self.out / f"{name}.csv"
        if not path.exists():
            record = ["--years", "1949-2018", "--detrend"]
            command = [str(self.iod), "hindcast", *record, *options, "--out", str(path)]
            subprocess.run(command, check=True)
        return path

    def verify(self, path: Path, method: str, *options: str) -> Json:
        """The scores of one method, on the forecasts that it shares with the others named."""
        command = [str(self.iod), "verify", str(path), "--method", method, *options]
        reply = subprocess.run([*command, "--format", "json"], check=True, stdout=subprocess.PIPE)
        first = method.split(",")[0]
        return next(s for s in json.loads(reply.stdout)["systems"] if s["method"] == first)

    def file(self, option: str, path: str, name: str = "") -> list[str]:
        return [option, f"{name}={self.data / path}" if name else str(self.data / path)]

    def ersst(self) -> list[str]:
        return self.file("--sst", "ersst-v5")

    def published(self) -> list[str]:
        return self.file("--observed", "indices/dmi_had_long.data")

    def coupled(self) -> list[str]:
        return self.file("--external", "peers/dynamical.csv")


def shown(estimate: Json, digits: int = 2) -> str:
    value, low, high = (f"{estimate[key]:.{digits}f}" for key in ("value", "low", "high"))
    return f"{value} ({low} to {high})".replace("-", "−")


def table(header: list[str], rows: Iterable[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(row)} |")
    print()


def blend_column(study: Study, name: str, target: list[str]) -> dict[str, str]:
    inputs = [
        *study.ersst(),
        *target,
        *study.file("--series", "indices/XRO_indices_oras5.nc#WWV", "wwv"),
    ]
    for level in ("z200", "z500"):
        inputs += study.file("--field", f"ncep-r1/{level}.nc", level)
    beside = ["--beside", ",".join([*MEMBERS, "persistence"]), "--verify", SCORED]
    nested = study.hindcast(f"blend-{name}", *inputs, *beside)
    past = study.hindcast(
        f"retroactive-{name}",
        *inputs,
        *beside,
        *PAPER_CELLS,
        "--protocol",
        "retroactive",
    )
    autumn = [
        "--init",
        "4-8",
        "--targets",
        "5-11",
        "--verify",
        COUPLED_YEARS,
        "--beside",
        "coupled",
    ]
    coupled = study.hindcast(f"coupled-{name}", *inputs, *study.coupled(), *autumn)

    def mean(path: Path, method: str, score: str, *options: str) -> str:
        return shown(study.verify(path, method, *options)["months"]["mean"][score], 3)

    def season(init: str, target: str) -> str:
        return shown(
            study.verify(nested, "blend", "--init", init, "--targets", target)["cells"][0]["acc"],
            3,
        )

    year = study.verify(nested, "blend", "--targets", "1-12")
    pooled = year["months"]["pooled"]
    damped = study.verify(nested, "damped-persistence", "--targets", "1-12")["months"]["pooled"]
    by_month = [study.verify(nested, "blend", "--targets", str(month)) for month in range(1, 13)]
    covered = [month["months"]["pooled"]["coverage_90"]["value"] for month in by_month]
    msss = [cell["msss"]["value"] for cell in year["cells"]]
    column = {
        "Mean ACC, the paper's 21 cells": mean(nested, "blend", "acc", *PAPER_CELLS),
        "Mean MSSS, the same cells": mean(nested, "blend", "msss", *PAPER_CELLS),
        "ACC, SON from April": season("4", "SON"),
        "ACC, SON from May": season("5", "SON"),
        "ACC, OND from July": season("7", "OND"),
        "ACC, OND from August": season("8", "OND"),
        "Mean ACC with coupled systems, 24 cells": mean(coupled, "blend,coupled", "acc"),
        "The coupled systems alone, calibrated": mean(coupled, "coupled,blend", "acc"),
        "Mean ACC under `retroactive`, 21 cells": mean(past, "blend", "acc"),
        "Coverage of the 90% interval, 108 cells": shown(pooled["coverage_90"], 3),
        "Its range over the target months": f"{min(covered):.3f} to {max(covered):.3f}",
        "Pooled RPSS": shown(pooled["rpss"], 3),
        "Pooled CRPSS": shown(pooled["crpss"], 3),
        "Damped persistence's RPSS and CRPSS": f"{damped['rpss']['value']:.3f}, {damped['crpss']['value']:.3f}",
        "Cells with MSSS under −0.10": f"{sum(value < -0.1 for value in msss)} of {len(msss)}",
        "Lowest MSSS": f"{min(msss):.3f}".replace("-", "−"),
    }
    for method in [*MEMBERS, "persistence"]:
        scores = study.verify(nested, method, *PAPER_CELLS)["months"]["mean"]
        both = f"{scores['acc']['value']:.2f}, {scores['msss']['value']:.2f}"
        column[f"`{method}` alone: ACC and MSSS, 21 cells"] = both.replace("-", "−")
    return column


def blend(study: Study) -> None:
    published, own = (
        blend_column(study, "psl", study.published()),
        blend_column(study, "ersst", []),
    )
    table(
        ["Measure", "PSL's DMI", "ERSST's own DMI"],
        ([key, published[key], own[key]] for key in own),
    )


def paper(study: Study) -> None:
    ersst = [*study.ersst(), *study.published()]
    hadisst = [
        *study.file("--sst", "hadisst/hadisst-2deg.nc"),
        *study.file("--field", "ncep-r1/z200.nc", "z200"),
        *study.file("--field", "ncep-r1/z500.nc", "z850"),
    ]

    def row(name: str, inputs: list[str], method: str, protocol: str) -> list[str]:
        how = [
            "--method",
            method,
            "--protocol",
            protocol,
            "--verify",
            SCORED,
            *PAPER_CELLS,
        ]
        scores = study.verify(study.hindcast(f"{name}-{method}-{protocol}", *inputs, *how), method)
        mean = scores["months"]["mean"]
        label = "**in sample**" if scores["in_sample"] else "out of sample"
        return [
            name,
            f"`{method}`",
            f"`{protocol}`",
            label,
            shown(mean["acc"]),
            shown(mean["msss"]),
        ]

    runs = [("paper", "paper"), ("screened", "paper"), ("screened", "nested")]
    inputs = {"ERSST": ersst, "HadISST": hadisst}
    rows = [row(name, files, *run) for name, files in inputs.items() for run in runs]
    table(["Inputs", "Method", "Protocol", "", "Mean ACC", "Mean MSSS"], rows)


def checks(study: Study) -> None:
    inputs = [*study.ersst(), *study.published()]
    path = study.hindcast("persistence", *inputs, "--method", "persistence", *PAPER_CELLS)
    ours = {
        (str(c["init"]), str(c["target"])): c["acc"]["value"]
        for c in study.verify(path, "persistence")["cells"]
    }
    with NETWORKS.open() as file:
        gaps = [
            abs(
                ours[row["init_month"], row["target_month"]]
                - float(row["persistence_acc_1949_2018"])
            )
            for row in csv.DictReader(file)
        ]
    rows = [
        [
            f"Persistence against the paper's {len(gaps)} correlations, largest gap",
            f"{max(gaps):.3f}",
        ]
    ]
    april = [
        "--method",
        "coupled",
        "--init",
        "4",
        "--targets",
        "5,10",
        "--verify",
        COUPLED_YEARS,
    ]
    for cell in study.verify(
        study.hindcast("systems", *inputs, *study.coupled(), *april), "coupled"
    )["cells"]:
        rows.append(
            [
                f"Five coupled systems from April, ACC for month {cell['target']}",
                shown(cell["acc"]),
            ]
        )
    table(["Check", "Result"], rows)


def main() -> None:
    parts: dict[str, Callable[[Study], None]] = {
        "blend": blend,
        "paper": paper,
        "checks": checks,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("iod", type=Path, help="the iod binary")
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", choices=parts, help="print only this table")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, part in parts.items():
        if arguments.only in (None, name):
            part(Study(arguments.iod.resolve(), arguments.data, arguments.out))


if __name__ == "__main__":
    main()
