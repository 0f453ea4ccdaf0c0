"""The real record, and larger inputs made from it. Nothing is tuned on those."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import netCDF4
import numpy as np
from scipy import ndimage

ROOT = Path(__file__).resolve().parents[1]
LAST_YEAR = 2018
REAL_YEARS = 70
FILL = -1e30


@dataclass
class Bench:
    build: Path
    data: Path
    scratch: Path

    @property
    def iod(self) -> Path:
        return self.build / "iod"

    @property
    def ersst(self) -> Path:
        return self.data / "ersst-v5"

    @property
    def heights(self) -> list[str]:
        return [f"--field={name}={self.data}/ncep-r1/{name}.nc" for name in ("z200", "z500")]

    def probe(self, name: str) -> Path:
        return self.build / "examples" / name

    @cached_property
    def record(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Latitudes, longitudes, and the SST by year and month."""
        maps = []
        for path in sorted(self.ersst.glob("ersst.*.nc")):
            with netCDF4.Dataset(path) as file:
                maps.append(file["sst"][0, 0].filled(np.nan))
                lat, lon = np.array(file["lat"]), np.array(file["lon"])
        return lat, lon, np.stack(maps).reshape(REAL_YEARS, 12, len(lat), len(lon))

    @cached_property
    def one_file(self) -> Path:
        """The real record as the larger ones are stored, so that they differ only in size."""
        lat, lon, sst = self.record
        return self.write("real", lat, lon, REAL_YEARS, sst.reshape(-1, len(lat), len(lon)))

    @cached_property
    def tenfold_years(self) -> Path:
        """Each year mixes the anomalies of two real ones, so patterns and spread are realistic."""
        lat, lon, sst = self.record
        climate, random = sst.mean(axis=0), np.random.default_rng(1)

        def year() -> np.ndarray:
            first, second = sst[random.choice(REAL_YEARS, 2, replace=False)] - climate
            angle = random.uniform(0, 2 * np.pi)
            return np.maximum(climate + np.cos(angle) * first + np.sin(angle) * second, -1.8)

        years = 10 * REAL_YEARS
        return self.write("years", lat, lon, years, (m for _ in range(years) for m in year()))

    @cached_property
    def tenfold_cells(self) -> Path:
        lat, lon, sst = self.record
        rows, columns = round(len(lat) * 10**0.5), round(len(lon) * 10**0.5)
        fine_lat = -89 + (np.arange(rows) + 0.5) * 178 / rows
        fine_lon = (np.arange(columns) + 0.5) * 360 / columns
        zoom = (rows / len(lat), columns / len(lon))
        maps = (ndimage.zoom(m, zoom, order=0) for year in sst for m in year)
        return self.write("cells", fine_lat, fine_lon, REAL_YEARS, maps)

    def like_hadisst(self, rows: int) -> Path:
        """156 years, north to south and from 180°W, with land and ice. HadISST has 180 rows."""
        lat = 90 - (np.arange(rows) + 0.5) * 180 / rows
        lon = -180 + (np.arange(2 * rows) + 0.5) * 180 / rows
        random = np.random.default_rng(1)

        def month() -> np.ndarray:
            sea = (
                random.random((rows, 2 * rows), np.float32) + 28 * np.cos(np.radians(lat))[:, None]
            )
            sea[lat > 85] = -1000
            sea[np.ix_(lat > 15, (lon > 0) & (lon < 120))] = np.nan
            return sea

        return self.write("hadisst", lat, lon, 156, (month() for _ in range(156 * 12)))

    def write(
        self, name: str, lat: np.ndarray, lon: np.ndarray, years: int, maps: Iterable[np.ndarray]
    ) -> Path:
        """Classic NetCDF that ends with LAST_YEAR."""
        path = self.scratch / f"{name}.nc"
        with netCDF4.Dataset(path, "w", format="NETCDF3_64BIT_OFFSET") as file:
            file.set_fill_off()
            for axis, units, size in [
                ("time", f"days since {LAST_YEAR + 1 - years}-1-1 0:0:0", None),
                ("latitude", "degrees_north", len(lat)),
                ("longitude", "degrees_east", len(lon)),
            ]:
                file.createDimension(axis, size)
                file.createVariable(axis, "f4", (axis,)).units = units
            file["time"].calendar = "360_day"
            file["latitude"][:], file["longitude"][:] = lat, lon
            sst = file.createVariable("sst", "f4", tuple(file.dimensions), fill_value=FILL)
            sst.units = "C"
            for month, values in enumerate(maps):
                file["time"][month], sst[month] = 15 + 30 * month, np.nan_to_num(values, nan=FILL)
        return path
