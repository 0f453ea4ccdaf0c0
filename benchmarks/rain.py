"""Prints the tables on rainfall of docs/skill.md.

Our figures come from `iod hindcast`, `iod verify` and `iod forecast`. The peer is the CCA of peers/cca.py, on
the same years and with the same terciles. DATA holds ersst-v5/, godas/ and rain/, as that page describes.
"""

import argparse
import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from peers import cca
from scipy import stats
from skill import SCORED, Json, Study, shown, table

MONTHS = {6: "June", 7: "July", 8: "August"}
COUNTRY_CELLS = [
    ("Kenya", 7, "OND"),
    ("Somalia", 7, "OND"),
    ("Tanzania", 7, "OND"),
    ("Indonesia", 6, "ASO"),
    ("Indonesia", 7, "SON"),
    ("Australia", 8, "SON"),
]
RECORDS = ["gpcc-countries.csv", "tanzania-sites.csv", "chirps-east-africa-ond.nc"]
COUNTRIES = ["Kenya", "Somalia", "Tanzania", "Indonesia", "Australia", "India", "Germany"]
CHIRPS = "East Africa"
BOX = {"lat": (-5, 5), "lon": (35, 46)}


def inputs(study: Study) -> list[str]:
    """All three records, so that the indices are fitted once."""
    records = [f"--rain={study.data}/rain/{name}" for name in RECORDS]
    box = ",".join(str(edge) for edges in BOX.values() for edge in edges)
    return [*study.ersst(), *study.sea_level(), *records, f"--region={CHIRPS}={box}"]


def verify(study: Study, path: Path, *options: str) -> dict[str, Json]:
    """Each place's scores."""
    reply = json.loads(study.run("verify", str(path), *options, "--format", "json"))
    replies = reply if isinstance(reply, list) else [reply]
    return {own["index"]["predictand"].removeprefix("rain:"): own["systems"][0] for own in replies}


@cache
def tropical_sst(data: Path, month: int) -> pd.DataFrame:
    """A row per year, and a column per sea cell."""
    files = sorted((data / "ersst-v5").glob(f"*{month:02}.nc"))
    maps = [xr.load_dataset(file, decode_times=False).sst.sel(lat=slice(-30, 30)) for file in files]
    years = [int(file.stem[-6:-2]) for file in files]
    return pd.DataFrame([own.to_numpy().ravel() for own in maps], years, dtype=float).dropna(axis=1)


def chirps_cells(study: Study) -> pd.DataFrame:
    """October–December in each land cell of the box, by year."""
    [rain] = xr.load_dataset(study.data / "rain/chirps-east-africa-ond.nc").data_vars.values()
    for axis, (low, high) in BOX.items():
        rain = rain.where((rain[axis] >= low) & (rain[axis] <= high), drop=True)
    totals = (rain * rain.time.dt.days_in_month).groupby("time.year").sum(skipna=False)
    cells = totals.stack(cell=list(BOX)).to_numpy()
    return pd.DataFrame(cells, totals.year.to_numpy()).dropna(axis=1)


def rpss(rows: pd.DataFrame, below: np.ndarray, above: np.ndarray) -> float:
    came = np.array([rows.observed < rows.lower_tercile, rows.observed > rows.upper_tercile])
    return 1 - ((np.array([below, above]) - came) ** 2).sum() / ((1 / 3 - came) ** 2).sum()


def cell_of(scores: dict[str, Json], place: str, init: int, season: str) -> Json:
    return next(c for c in scores[place]["cells"] if (c["init"], c["target"]) == (init, season))


def against_cca(
    study: Study, hindcasts: pd.DataFrame, ours: Json, place: str, field: pd.DataFrame | None = None
) -> tuple[list[str], np.ndarray]:
    """A row of the table, and its four scores. `field` gives the CCA more columns of rain."""
    init, season = ours["init"], ours["target"]
    rows = hindcasts[hindcasts.predictand == f"rain:{place}"].dropna(subset="observed")
    rows = rows[rows.init.str.endswith(f"{init:02}") & rows.target.str.endswith(season)]
    rows.index = rows.init.str[:4].astype(int)
    rain = pd.concat([rows.observed, field], axis=1)
    maps = tropical_sst(study.data, init).loc[rain.index].to_numpy()
    first, last = map(int, SCORED.split("-"))
    rows = rows.loc[first:last]
    assert abs(rpss(rows, rows.p_below, rows.p_above) - ours["tercile_rpss"]["value"]) < 1e-9

    terciles = rows[["lower_tercile", "upper_tercile"]].to_numpy()
    years = rain.index.to_numpy()
    forecasts = [
        cca.forecast(maps, rain.to_numpy(), years, year, own)
        for year, own in zip(rows.index, terciles, strict=True)
    ]
    departure, below, above = np.transpose(forecasts)
    correlation = stats.spearmanr(departure, rows.observed - rows.reference).statistic
    peer = [correlation, rpss(rows, below, above)]
    own = [ours["rank_correlation"], ours["tercile_rpss"]]
    row = [place, f"{season} from {MONTHS[init]}", *map(shown, own), *map(number, peer)]
    return row, np.array([score["value"] for score in own] + peer)


def number(value: float, digits: int = 2) -> str:
    return f"{value:.{digits}f}".replace("-", "−")


def mean(scores: dict[str, Json], places: list[str], score: str) -> str:
    """Over the cells whose season is wholly to come, each weighing its years."""
    cells = [cell for place in places for cell in scores[place]["cells"] if cell["lead"] >= 3]
    values, years = zip(*((cell[score]["value"], cell["n"]) for cell in cells), strict=True)
    return number(np.average(values, weights=years), 3)


def main(study: Study) -> None:
    path = study.hindcast("rain", *inputs(study), "--predictand=rain", "--init=6-8", detrend=False)
    countries = "--predictand=" + ",".join(f"rain:{place}" for place in COUNTRIES)
    early = verify(study, path, countries, "--years=1949-1981")
    late, hindcasts = verify(study, path, "--years", SCORED), pd.read_csv(path)

    cells = [(cell_of(late, *cell), cell[0]) for cell in COUNTRY_CELLS]
    rows, scores = zip(*(against_cca(study, hindcasts, *cell) for cell in cells), strict=True)
    six = ["Mean of these six", "", *(number(own, 3) for own in np.mean(scores, axis=0))]
    ours = cell_of(late, CHIRPS, 7, "OND")
    box, _ = against_cca(study, hindcasts, ours, CHIRPS, chirps_cells(study))
    header = ["Place", "Season", "Rank correlation", "RPSS", "CCA's correlation", "CCA's RPSS"]
    table(header, [*rows, six, box])

    sites = [place for place in late if place not in [*COUNTRIES, CHIRPS]]
    groups = {place: [place] for place in COUNTRIES} | {f"Tanzania's {len(sites)} sites": sites}
    overview = [
        [name, mean(early, places, "tercile_rpss") if name in early else ""]
        + [mean(late, places, score) for score in ("tercile_rpss", "coverage_90")]
        for name, places in groups.items()
    ]
    table(["Place", "RPSS, 1949–1981", "RPSS, 1982–2018", "Coverage of the 90% interval"], overview)

    short_rains = {site: {"cells": [cell_of(late, site, 7, "OND")]} for site in sites}
    figures = [mean(short_rains, sites, score) for score in ("tercile_rpss", "coverage_90")]
    germany = [c["tercile_rpss"]["value"] for c in late["Germany"]["cells"] if c["lead"] >= 3]
    reply = study.run("forecast", *inputs(study), countries, "--init=2018-07", "--format=json")
    ahead = [own["verdict"] for own in json.loads(reply)[-1]["targets"] if own["lead"] >= 3]
    checks = {
        "Tanzania's sites, OND from July: RPSS and coverage": " and ".join(figures),
        "Germany, OND from July: RPSS": shown(
            cell_of(late, "Germany", 7, "OND")["tercile_rpss"], 3
        ),
        f"The lowest of Germany's {len(germany)} cells": number(min(germany), 3),
        "Germany's seasons with no useful skill, from July 2018": f"{ahead.count('no useful skill')} of {len(ahead)}",
    }
    table(["Check", "Result"], map(list, checks.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("iod", "data", "out"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    main(Study(arguments.iod, arguments.data, arguments.out))
