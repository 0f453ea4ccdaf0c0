"""Times `iod index` beside xarray and CDO, and measures ingest's memory on large files.

Usage: python benchmarks/reading/run.py BIN ERSST_FOLDER SCRATCH

BIN holds `iod` and `iod-ingest`. SCRATCH needs 6 GB. Needs `cdo` on the PATH, and Python with
netCDF4, numpy and xarray. Ingest is measured only if DATABASE_URL names an empty database.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import netCDF4
import numpy as np

MONTHS = 1872
RUNS = 5

# Only the two boxes are read. Time is not decoded, since ERSST changes its calendar in 2008.
XARRAY = """
import glob, sys, numpy as np, xarray as xr
means = []
for path in sorted(glob.glob(sys.argv[1])):
    with xr.open_dataset(path, decode_times=False, engine="netcdf4") as file:
        sst = file.sst
        lat, lon = sst.dims[-2:]
        step = 1 if sst[lat][0] < sst[lat][-1] else -1
        for lats, lons in [((-10, 10), (50, 70)), ((-10, 0), (90, 110))]:
            box = sst.sel({lat: slice(*lats[::step]), lon: slice(*lons)})
            means.append(box.weighted(np.cos(np.radians(box[lat]))).mean([lat, lon]).values)
print(np.ravel(means[::2]) - np.ravel(means[1::2]))
"""


def write_like_hadisst(path: Path, rows: int) -> None:
    """Classic NetCDF from 1870 on, north to south and from 180°W, with land and ice."""
    lat = 90 - (np.arange(rows) + 0.5) * 180 / rows
    lon = -180 + (np.arange(2 * rows) + 0.5) * 180 / rows
    random = np.random.default_rng(1)
    with netCDF4.Dataset(path, "w", format="NETCDF3_64BIT_OFFSET") as file:
        file.set_fill_off()
        for name, units, size in [
            ("time", "days since 1870-1-1 0:0:0", None),
            ("latitude", "degrees_north", rows),
            ("longitude", "degrees_east", 2 * rows),
        ]:
            file.createDimension(name, size)
            file.createVariable(name, "f4", (name,)).units = units
        sst = file.createVariable("sst", "f4", ("time", "latitude", "longitude"), fill_value=-1e30)
        sst.units = "C"
        file["latitude"][:], file["longitude"][:] = lat, lon
        for month in range(MONTHS):
            noise = random.random((rows, 2 * rows), dtype=np.float32)
            sea = noise + 28 * np.cos(np.radians(lat))[:, None]
            sea[lat > 85] = -1000
            sea[np.ix_(lat > 15, (lon > 0) & (lon < 120))] = -1e30
            file["time"][month], sst[month] = 15 + month * 365.2425 / 12, sea


def best_time(commands: list[list[str]]) -> tuple[float, float]:
    """The least wall time and the least CPU time of the commands together, in seconds."""
    walls, cpus = [], []
    for _ in range(RUNS):
        start, before = time.perf_counter(), sum(os.times()[2:4])
        for command in commands:
            subprocess.run(command, check=True, capture_output=True)
        walls.append(time.perf_counter() - start)
        cpus.append(sum(os.times()[2:4]) - before)
    return min(walls), min(cpus)


def cdo(files: list[Path]) -> list[list[str]]:
    """One pass over the data: cut out both boxes, and then average each."""
    cut = str(Path(sys.argv[3]) / "cut.nc")
    select = ["-sellonlatbox,50,110,-10,10", "-select,name=sst", *map(str, files)]
    boxes = [["-fldmean", f"-sellonlatbox,{box}", cut] for box in ("50,70,-10,10", "90,110,-10,0")]
    return [
        ["cdo", "-s", "-O", *select, cut],
        ["cdo", "-s", "output", "-sub", *boxes[0], *boxes[1]],
    ]


def compare(iod: Path, name: str, source: Path) -> None:
    files = sorted(source.glob("*.nc")) if source.is_dir() else [source]
    pattern = source / "*.nc" if source.is_dir() else source
    for program, commands in [
        ("iod index", [[str(iod), "index", "--sst", str(source), "--format", "csv"]]),
        ("CDO", cdo(files)),
        ("xarray", [[sys.executable, "-c", XARRAY, str(pattern)]]),
    ]:
        wall, cpu = best_time(commands)
        print(f"{name}, {program}: {wall:.2f} s wall, {cpu:.2f} s CPU", flush=True)


def ingest(program: Path, path: Path) -> None:
    """Runs until the snapshot is stored."""
    start = time.perf_counter()
    with subprocess.Popen([program, "--sst", path], stderr=subprocess.PIPE, text=True) as child:
        assert child.stderr is not None
        if not any("Stored a new snapshot" in line for line in child.stderr):
            raise SystemExit("ingest ended without a snapshot")
        wall = time.perf_counter() - start
        child.terminate()
        usage = os.wait4(child.pid, 0)[2]
    print(
        f"ingest of {path.stat().st_size / 1e9:.2f} GB: {wall:.1f} s wall, "
        f"{usage.ru_utime + usage.ru_stime:.1f} s CPU, {usage.ru_maxrss / 1024:.0f} MB at most"
    )


def main() -> None:
    programs, ersst, scratch = map(Path, sys.argv[1:])
    large = scratch / "hadisst.nc"
    compare(programs / "iod", "ERSST", ersst)
    write_like_hadisst(large, 180)
    compare(programs / "iod", "HadISST's size", large)
    if "DATABASE_URL" in os.environ:
        ingest(programs / "iod-ingest", large)
        write_like_hadisst(large, 570)
        ingest(programs / "iod-ingest", large)
    large.unlink()


if __name__ == "__main__":
    main()
