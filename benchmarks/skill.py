"""Prints the tables of docs/skill.md. Every figure comes from `iod hindcast` and `iod verify`.

DATA holds ersst-v5/, godas/, hadisst/, ncep-r1/, indices/ and peers/, as that page describes. Hindcasts are
kept in OUT, and one that is there already is not computed again.
"""

import argparse
import csv
import json
import random
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import indices

Json = dict[str, Any]

RECORD = ["--years", "1949-2018"]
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

    def run(self, *arguments: str) -> str:
        command = [str(self.iod), *arguments]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def hindcast(self, name: str, *options: str, detrend: bool = True) -> Path:
        path = self.out / f"{name}.csv"
        if not path.exists():
            index = ["--detrend"] if detrend else []
            self.run("hindcast", *RECORD, *index, *options, "--out", str(path))
        return path

    def verify(self, path: Path, method: str, *options: str) -> Json:
        """The scores of one method, on the forecasts that it shares with the others named."""
        reply = self.run("verify", str(path), "--method", method, *options, "--format", "json")
        first = method.split(",")[0]
        return next(s for s in json.loads(reply)["systems"] if s["method"] == first)

    def file(self, option: str, path: str, name: str = "") -> list[str]:
        return [option, f"{name}={self.data / path}" if name else str(self.data / path)]

    def ersst(self) -> list[str]:
        return self.file("--sst", "ersst-v5")

    def sea_level(self) -> list[str]:
        return self.file("--field", "godas/ssh-2deg.nc", "ssh")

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
        *study.sea_level(),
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


def tails(study: Study) -> None:
    autumn = ["--init", "4-8", "--targets", "ASO,SON,OND"]
    path = study.hindcast("tails", *study.ersst(), *study.sea_level(), *autumn, detrend=False)
    scores = study.verify(path, "blend")["seasons"]["pooled"]

    def row(lean: str) -> list[str]:
        own, phase = scores[f"leaning_{lean}"], scores.get(lean)
        strong = f"{phase['strong_events']}, {phase['strong_events_expected']:.0f}" if phase else ""
        return [lean, str(own["n"]), shown(own["below_q05"], 3), shown(own["above_q95"], 3), strong]

    header = ["Lean", "Forecasts", "Below q05", "Above q95", "Strong seasons seen, expected"]
    table(header, map(row, ["positive", "neither", "negative"]))
    print(f"Tail skill: {shown(scores['tail_skill'])}\n")


def alerts(study: Study) -> None:
    def row(month: str) -> list[str]:
        inputs = [*study.ersst(), *study.sea_level(), *RECORD, "--init", f"2018-{month}"]
        record = json.loads(study.run("forecast", *inputs, "--format", "json"))["alert"]["record"]

        def counts(level: str) -> str:
            own = [entry for entry in record if entry["level"] == level]
            totals = (sum(e[key] for e in own) for key in ("hits", "false_alarms", "misses"))
            return ", ".join(map(str, totals)) if own else ""

        return [month, *map(counts, ["watch", "warning", "event"])]

    table(["From", "Watch", "Warning", "Event"], map(row, ["May", "July", "September", "November"]))


def inputs(study: Study) -> None:
    """What an input that knows the answer gains, and what one that knows nothing costs."""
    index = json.loads(study.run("index", *study.ersst(), *RECORD, "--format", "json"))["months"]
    months, values = [m["month"] for m in index], [m["dmi"] for m in index]
    noise = random.Random(1)
    series = {
        "none": [],
        "answer": [sum(values[at + 3 : at + 6]) / 3 for at in range(len(values) - 5)],
        "noise": [noise.gauss(0, 1) for _ in values],
    }
    rows = []
    for name, own in series.items():
        path = study.out / f"series-{name}.txt"
        lines = (f"{month},{value}\n" for month, value in zip(months, own, strict=False))
        path.write_text("month,value\n" + "".join(lines))
        options = ["--init", "7", "--targets", "OND", "--verify", SCORED]
        options += ["--series", f"own={path}"] if own else []
        scores = study.verify(study.hindcast(f"own-{name}", *study.ersst(), *options), "blend")
        rows.append([f"OND from July, series: {name}", shown(scores["cells"][0]["acc"], 3)])
    for name, option in {"without": [], "with": study.file("--external", "peers/cesm.csv")}.items():
        options = ["--init", "3,6,9,12", "--targets", "1-12", "--verify", "1950-2017", *option]
        given = [*study.ersst(), *study.sea_level(), *study.published(), *options]
        mean = study.verify(study.hindcast(f"cesm-{name}", *given), "blend")["months"]["mean"]
        rows.append([f"Mean ACC of 36 cells, {name} CESM", shown(mean["acc"], 3)])
    table(["Input", "ACC"], rows)


def other_indices(study: Study) -> None:
    asked = ["--predictand", ",".join(indices.PREDICTANDS), "--beside", ",".join(indices.BESIDE)]
    path = study.hindcast("indices", *study.ersst(), *study.sea_level(), *asked, *indices.CELLS)
    scores = json.loads(study.run("verify", str(path), "--format", "json"))
    table(indices.HEADER, (indices.row(reply, shown) for reply in scores))
    xro, blend, count = indices.with_xro(path, study.data / "peers/xro-nino34.csv")
    print(f"Mean ACC on the same {count} forecasts of nino34: XRO {xro:.3f}, blend {blend:.3f}\n")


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
        "tails": tails,
        "alerts": alerts,
        "inputs": inputs,
        "indices": other_indices,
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
