"""Screening with NumPy's matrix products and SciPy's labelling.

It screens the paper's 21 cells in the folds of 1949 to 2018 and their five inner blocks, and computes
the predictor series. It prints the seconds, without reading the file, and the cells in the folds' own
regions.
"""

import sys
import time

import netCDF4
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse, stats

Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]

TARGETS = np.arange(4, 11)
MIN_AREA = 48
MAX_REGIONS = 8


class Record:
    """A file that ends with 2018, as years × months × latitudes × longitudes."""

    def __init__(self, path: str) -> None:
        with netCDF4.Dataset(path) as file:
            lat, self.lon = np.array(file["latitude"]), np.array(file["longitude"])
            maps = file["sst"][:].filled(np.nan)[:, abs(lat) <= 80]
        self.lat, self.sst = lat[abs(lat) <= 80], maps.reshape(-1, 12, *maps.shape[1:])
        self.years = np.arange(2019 - len(self.sst), 2019)
        self.areas = self.overlap(-90, 90, -1, 359).ravel()
        self.dmi = self.box_mean(-10, 10, 50, 70) - self.box_mean(-10, 0, 90, 110)

    def overlap(self, south: float, north: float, west: float, east: float) -> Floats:
        top, bottom = np.minimum(self.lat + 1, north), np.maximum(self.lat - 1, south)
        heights = np.degrees(np.sin(np.radians(top)) - np.sin(np.radians(bottom)))
        widths = np.minimum(self.lon + 1, east) - np.maximum(self.lon - 1, west)
        return np.outer(heights.clip(0), widths.clip(0))

    def box_mean(self, south: float, north: float, west: float, east: float) -> Floats:
        weights = self.overlap(south, north, west, east) * np.isfinite(self.sst[0, 0])
        return np.asarray(self.sst[:, :, weights > 0] @ weights[weights > 0] / weights.sum())


def detrended(values: Floats, years: Floats) -> Floats:
    design = np.stack([np.ones(len(years)), years - years.mean()], 1).astype(values.dtype)
    values = values - values[0]
    return np.asarray(values - design @ (np.linalg.pinv(design) @ values))


def training_rows(count: int, left_out: int) -> Flags:
    """The fold's own fit, then its inner blocks. A forecast year also costs the year after it."""
    origins = np.delete(np.arange(count), [y for y in (left_out, left_out + 1) if y < count])
    rows = np.zeros((6, count + 1), bool)
    rows[:, origins] = True
    for block in range(5):
        hidden = origins[np.arange(len(origins)) // 3 % 5 == block]
        rows[block + 1, np.concatenate([hidden, hidden + 1])] = False
    return rows[:, :count]


def correlations(maps: Floats, targets: Floats, rows: Flags) -> Floats:
    """fits × targets × cells, for all fits in two matrix products."""
    weights, counts = rows.astype("f4"), rows.sum(1, keepdims=True).astype("f4")
    centred = (targets.T - (weights @ targets / counts)[:, :, None]) * weights[:, None]
    centred /= np.linalg.norm(centred, axis=2, keepdims=True)
    products = np.vstack([centred.reshape(-1, len(maps)).astype("f4"), weights]) @ maps
    sums = products[-len(rows) :]
    scales = (weights @ (maps * maps) - sums * sums / counts) ** -0.5
    return np.asarray(
        products[: -len(rows)].reshape(len(rows), targets.shape[1], -1) * scales[:, None]
    )


def label(significant: Flags, columns: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The significant cells and their regions' numbers, joined across the seam."""
    labels, count = ndimage.label(significant.reshape(-1, columns))
    joined = np.arange(count + 1)
    for west, east in {
        (w, e) for w, e in zip(labels[:, 0].tolist(), labels[:, -1].tolist()) if w and e
    }:
        joined[joined == joined[east]] = joined[west]
    cells = np.flatnonzero(significant)
    return cells, joined[labels.ravel()[cells]]


def screen(record: Record, init: int, left_out: int, critical: Floats) -> int:
    """Screens one fold, and counts the cells of its own regions."""
    count = len(record.years)
    has_map, has_target = np.arange(count) != left_out + 1, np.arange(count) != left_out
    raw = record.sst[has_map, init].reshape(has_map.sum(), -1)
    sea = np.flatnonzero(np.ptp(raw, axis=0) > 0)
    maps = detrended(raw[:, sea], record.years[has_map])
    targets = np.zeros((count, len(TARGETS)))
    targets[has_target] = detrended(record.dmi[has_target][:, TARGETS], record.years[has_target])

    whole = training_rows(count, left_out)[:, has_map]
    rows = np.vstack([whole, whole & (record.years[has_map] >= 1982)])
    both = correlations(maps, targets[has_map], rows)
    limits = critical[rows.sum(1), None, None]
    passing = np.stack([both >= limits, both <= -limits])
    passing = passing[:, :6] & passing[:, 6:]

    column, areas = np.zeros(raw.shape[1], int), record.areas
    column[sea] = np.arange(len(sea))
    significant, own_cells = np.zeros(raw.shape[1], bool), 0
    chosen: list[NDArray[np.intp]] = []
    for fit, target in np.ndindex(6, len(TARGETS)):
        signs = []
        for sign in (0, 1):
            significant[sea] = passing[sign, fit, target]
            found, numbers = label(significant, len(record.lon))
            signs.append((found, 2 * numbers + sign))
        cells, regions = map(np.concatenate, zip(*signs))
        strength = np.bincount(regions, areas[cells] * abs(both[fit, target, column[cells]]))
        strength *= np.bincount(regions, areas[cells]) >= MIN_AREA
        best = [cells[regions == r] for r in np.argsort(-strength)[:MAX_REGIONS] if strength[r] > 0]
        chosen += best
        own_cells += sum(map(len, best)) if fit == 0 else 0

    cells, ends = np.concatenate(chosen), np.cumsum([0, *map(len, chosen)])
    weights = sparse.csr_array(
        (areas[cells].astype("f4"), column[cells], ends), (len(chosen), len(sea))
    )
    predictors = weights @ maps.T / weights.sum(1)[:, None]
    assert np.isfinite(predictors).all()
    return own_cells


def time_numpy(record: Record) -> tuple[float, int]:
    start = time.perf_counter()
    freedom = np.maximum(np.arange(len(record.years) + 1) - 2, 1)
    t = stats.t.ppf(0.975, freedom)
    critical = (t / np.sqrt(freedom + t * t)).astype("f4")
    with np.errstate(invalid="ignore", divide="ignore"):
        years = np.flatnonzero(record.years >= 1949).tolist()
        cells = sum(screen(record, init, year, critical) for init in (1, 2, 3) for year in years)
    return time.perf_counter() - start, cells


if __name__ == "__main__":
    loaded = Record(sys.argv[1])
    print(*min(time_numpy(loaded) for _ in range(2)))
