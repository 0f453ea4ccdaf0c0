"""Cuts the bundled sample from HadISST on a 2° grid.

Usage: python cut.py HADISST_2DEG.nc    (needs numpy and netCDF4)
"""

import sys
from pathlib import Path

import netCDF4
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

MISSING = -32768
CREDIT = "HadISST1 (Rayner et al. 2003), © British Crown Copyright, Met Office; regridded and cut"


def write(name: str, time: Array, lat: Array, lon: Array, sst: Array, step: float) -> None:
    """Packs the temperatures as multiples of `step` °C."""
    with netCDF4.Dataset(Path(__file__).with_name(name), "w") as out:
        out.title = CREDIT
        axes = [
            ("time", time, "days since 1870-01-01"),
            ("lat", lat, "degrees_north"),
            ("lon", lon, "degrees_east"),
        ]
        for axis, values, units in axes:
            out.createDimension(axis, len(values))
            out.createVariable(axis, "f4", (axis,)).units = units
            out[axis][:] = values
        packed = out.createVariable(
            "sst",
            "i2",
            ("time", "lat", "lon"),
            compression="zlib",
            complevel=9,
            chunksizes=(124, len(lat), len(lon)),
            fill_value=MISSING,
        )
        packed.set_auto_maskandscale(False)
        packed.setncatts({"units": "degC", "scale_factor": step})
        packed[:] = np.nan_to_num(np.round(sst / step), nan=MISSING).astype(np.int16)


def halve(lat: Array, sst: Array) -> Array:
    """Averages blocks of 2 × 2 cells by area. A block needs two cells with values."""

    def blocks(values: Array) -> Array:
        months, rows, columns = values.shape
        return values.reshape(months, rows // 2, 2, columns // 2, 2).sum(axis=(2, 4))

    present = np.isfinite(sst).astype(np.float64)
    area = present * np.cos(np.radians(lat))[:, None]
    weight = np.where(blocks(present) >= 2, blocks(area), np.nan)
    return blocks(np.nan_to_num(sst) * area) / weight


def main() -> None:
    with netCDF4.Dataset(sys.argv[1]) as source:
        time, lat, lon, sst = (
            source[name][:].astype(np.float64).filled(np.nan)
            for name in ("time", "lat", "lon", "sst")
        )
    centres = [axis.reshape(-1, 2).mean(axis=1) for axis in (lat, lon)]
    write("hadisst-globe.nc", time, centres[0], centres[1], halve(lat, sst), 0.01)
    rows, columns = np.abs(lat) <= 11, (lon >= 48) & (lon <= 112)
    write(
        "hadisst-poles.nc",
        time,
        lat[rows],
        lon[columns],
        sst[:, rows][:, :, columns],
        0.001,
    )


if __name__ == "__main__":
    main()
