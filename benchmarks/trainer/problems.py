"""The paper's 21 networks, each with real predictors and its real target."""

from dataclasses import dataclass
from pathlib import Path

import netCDF4
import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[2]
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


def detrended_and_scaled(series: np.ndarray) -> np.ndarray:
    anomaly = series - np.polyval(np.polyfit(YEARS, series, 1), YEARS)
    return (anomaly - anomaly.min()) / np.ptp(anomaly)


def load(data: Path, sst_only: bool = False) -> list[Problem]:
    """Boxes of geopotential height stand on the SST beneath them, which covers all the years."""
    regions = pd.read_csv(TABLES / "paper-regions.csv")
    regions = regions[regions.field == "sst"] if sst_only else regions
    networks = pd.read_csv(TABLES / "paper-networks.csv", dtype={"hidden": str})
    dmi = pd.read_csv(data / "indices/dmi.had.long.csv", index_col=0).iloc[:, 0]
    oceans = {init: read_ocean(data, init) for init in set(networks.init_month)}
    problems = []
    for init, month, layers in networks[["init_month", "target_month", "hidden"]].values:
        own = regions[(regions.init_month == init) & (regions.target_month == month)]
        boxes = own[["south", "north", "west", "east"]].values
        inputs = [detrended_and_scaled(oceans[init].box_mean(*box)) for box in boxes]
        target = dmi[[f"{year}-{month:02}-01" for year in YEARS]].to_numpy(float)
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
