"""The paper's 21 networks, each with real predictors and its real target."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import netCDF4
import numpy as np
import pandas as pd
from inputs import ROOT

TABLES = ROOT / "crates/forecast/data"
# One fold of the paper's hindcast: 1949 to 2018 without the last year.
YEARS = np.arange(1949, 2018)
MEMBERS = 500
CELL_DEGREES = 2
ICE_CELSIUS = -1.7


@dataclass(frozen=True)
class Problem:
    init: int
    target_month: int
    layers: str
    inputs: np.ndarray
    target: np.ndarray
    members: int = MEMBERS

    def name(self) -> str:
        return (
            f"{self.init}→{self.target_month}: {self.inputs.shape[1]} inputs, {self.layers} units"
        )

    def as_json(self) -> str:
        rows = {"inputs": self.inputs.tolist(), "target": self.target.tolist()}
        return json.dumps({"layers": self.layers, "members": self.members, **rows})

    def with_tenfold_members(self) -> Self:
        return replace(self, members=10 * self.members)

    def with_tenfold_rows(self) -> Self:
        """Each row ten times, with noise. So many take long to fit, so there are fewer members."""
        random = np.random.default_rng(1)
        inputs, target = (
            np.repeat(values, 10, axis=0)
            + random.normal(0, 0.02, (10 * len(values), *values.shape[1:]))
            for values in (self.inputs, self.target)
        )
        return replace(self, inputs=inputs, target=target, members=128)

    def product_operations(self) -> float:
        """The multiplications and additions that a step's matrix products cannot do without.

        A weight is used forwards, for its gradient and, after the first layer, to pass the error back.
        """
        rows = len(self.target)
        distinct_rows = rows * (1 - (1 - 1 / rows) ** rows)
        first, *later = [sources * units for sources, units in self.connections()]
        return 2 * distinct_rows * (2 * first + 3 * sum(later))

    def connections(self) -> list[tuple[int, int]]:
        """Each layer's sources and units."""
        hidden = [int(units) for units in self.layers.split(":")]
        return list(zip([self.inputs.shape[1], *hidden], [*hidden, 1], strict=True))


@dataclass(frozen=True)
class Ocean:
    """One calendar month of every year."""

    latitude: np.ndarray
    longitude: np.ndarray
    sst: np.ndarray

    def box_mean(self, south: int, north: int, west: int, east: int) -> np.ndarray:
        """The mean of the ice-free cells centred in the box, which grows until it holds one."""
        sea = self.sst.min(axis=0) > ICE_CELSIUS
        for margin in range(0, 90, CELL_DEGREES):
            rows = (self.latitude >= south - margin) & (self.latitude <= north + margin)
            width = (east - west) % 360 + 2 * margin
            columns = (self.longitude - west + margin) % 360 <= width
            cells = np.outer(rows, columns) & sea
            area = np.cos(np.radians(self.latitude))[:, None] * cells
            if cells.any():
                return self.sst[:, cells] @ area[cells] / area.sum()
        raise ValueError("the SST files hold no sea")


def read_ocean(data: Path, month: int) -> Ocean:
    fields = []
    for year in YEARS:
        with netCDF4.Dataset(data / f"ersst-v5/ersst.v5.{year}{month:02}.nc") as file:
            fields.append(file["sst"][0, 0].filled(np.nan))
            latitude, longitude = np.array(file["lat"]), np.array(file["lon"])
    return Ocean(latitude, longitude, np.array(fields, dtype=float))


def read_dmi(data: Path) -> np.ndarray:
    """PSL's table starts with its span of years, and then has a row for each."""
    lines = (data / "indices/dmi_had_long.data").read_text().splitlines()
    first = int(lines[0].split()[0])
    return np.array([lines[1 + year - first].split()[1:] for year in YEARS], dtype=float)


def detrended_and_scaled(series: np.ndarray) -> np.ndarray:
    anomaly = series - np.polyval(np.polyfit(YEARS, series, 1), YEARS)
    return (anomaly - anomaly.min()) / np.ptp(anomaly)


def load(data: Path, sst_only: bool = False) -> list[Problem]:
    """Boxes of geopotential height stand on the SST beneath them, which covers all the years."""
    regions = pd.read_csv(TABLES / "paper-regions.csv")
    regions = regions[regions.field == "sst"] if sst_only else regions
    networks = pd.read_csv(TABLES / "paper-networks.csv", dtype={"hidden": str})
    dmi = read_dmi(data)
    oceans = {init: read_ocean(data, init) for init in set(networks.init_month)}
    problems = []
    for init, month, layers in networks[["init_month", "target_month", "hidden"]].values:
        own = regions[(regions.init_month == init) & (regions.target_month == month)]
        boxes = own[["south", "north", "west", "east"]].values
        inputs = [detrended_and_scaled(oceans[init].box_mean(*box)) for box in boxes]
        target = dmi[:, month - 1]
        problems.append(
            Problem(
                init,
                month,
                layers,
                np.column_stack(inputs),
                detrended_and_scaled(target),
            )
        )
    return problems
