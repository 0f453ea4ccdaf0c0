"""`iod index` beside CDO and xarray, and ingest's memory. The files are in the page cache."""

from pathlib import Path

from inputs import ROOT, Bench
from measure import best, header, most_memory, peer, row
from stack import Stack

RUNS = 5


def time_cdo(bench: Bench, files: list[Path]) -> float:
    """One pass over the data cuts out both boxes, and a second averages each."""
    cut = bench.scratch / "cut.nc"
    select = ["-sellonlatbox,50,110,-10,10", "-select,name=sst", *map(str, files)]
    west, east = (f"-sellonlatbox,{box}" for box in ("50,70,-10,10", "90,110,-10,0"))
    cutting = best(RUNS, ["cdo", "-s", "-O", *select, cut])
    means = best(
        RUNS, ["cdo", "-s", "output", "-sub", "-fldmean", west, cut, "-fldmean", east, cut]
    )
    return cutting.seconds + means.seconds


def compare(bench: Bench, name: str, source: Path) -> None:
    files = sorted(source.glob("*.nc")) if source.is_dir() else [source]
    ours = best(RUNS, [bench.iod, "index", "--sst", source, "--format=csv"]).seconds
    cdo, xarray = time_cdo(bench, files), best(2, peer("xarray_index.py", *files)).seconds
    row(name, ours, cdo, xarray, min(cdo, xarray) / ours)


def ingest(bench: Bench, path: Path) -> tuple[float, float]:
    with Stack(bench) as stack:
        process = stack.start("ingest", f"--sst={path}")
        return stack.wait("select from snapshots"), most_memory(process.pid)


def time_all(bench: Bench) -> None:
    header("Input", "`iod index`, s", "CDO, s", "xarray, s", "× the faster")
    compare(bench, "The sample", ROOT / "crates/inputs/sample/hadisst-poles.nc")
    compare(bench, "ERSST, 840 files", bench.ersst)
    ingested = []
    for name, rows in [("One file like HadISST", 180), ("10 × its cells", 570)]:
        path = bench.like_hadisst(rows)
        name += f", {path.stat().st_size / 1e9:.1f} GB"
        compare(bench, name, path)
        ingested.append((name, *ingest(bench, path)))
        path.unlink()
    header("Ingest of", "Seconds", "MB at most")
    for cells in ingested:
        row(*cells)
