"""Rainfall's CPT and NetCDF files, read as their users would."""

import io
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import IOD, ROOT, environment

CATEGORIES = ["p_below", "p_normal", "p_above"]
# The first two differ only in what CPT cannot spell. The last is dry from May to August.
STATIONS = {"Dar es Salaam": (-6.8, 39.3), "Dar-es-Salaam": (-6.9, 39.2), "Dodoma": (-6.2, 35.7)}
COLUMNS = ["Dar_es_Salaam", "Dar_es_Salaam_", "Dodoma"]


@pytest.fixture(scope="module")
def stations(tmp_path_factory: pytest.TempPathFactory) -> Path:
    rng, rows = np.random.default_rng(1), []
    for name, (lat, lon) in STATIONS.items():
        for year in range(1981, 2023):
            totals = rng.gamma(3, 30, 12).round(1)
            totals[4:8] *= name != "Dodoma"
            rows.append([name, lat, lon, year, *totals])
    months = pd.date_range("2001", periods=12, freq="MS").strftime("%b")
    path = tmp_path_factory.mktemp("rain") / "stations.csv"
    pd.DataFrame(rows, columns=["ID", "Lat", "Lon", "Year", *months]).to_csv(path, index=False)
    return path


def iod(stations: Path, command: str, format: str) -> bytes:
    data = [f"--sst={ROOT}/crates/inputs/sample/hadisst-globe.nc", f"--rain={stations}"]
    options = ["--predictand=rain", "--method=damped-persistence", f"--format={format}"]
    arguments = [str(IOD), *command.split(), *data, *options]
    return subprocess.run(arguments, env=environment(), check=True, stdout=subprocess.PIPE).stdout


def open_terciles(text: str) -> xr.Dataset:
    """Joins the blocks as PyCPT does: categories in order within a field, and fields by their dates."""
    namespace, count, categories, body = text.split("\n", 3)
    assert (namespace, categories) == ("xmlns:cpt=http://iri.columbia.edu/CPT/v10/", "cpt:ncats=3")
    fields: dict[str, list[xr.DataArray]] = {}
    for block in body.split("cpt:field=")[1:]:
        header, values = block.split("\n", 1)
        name, *pairs = header.split(", cpt:")
        tags = dict(pair.split("=") for pair in pairs)
        assert (tags["row"], tags["col"], tags["units"]) == ("T", "station", "probability (%)")
        assert int(tags["C"]) == len(fields.setdefault(name, [])) + 1
        table = pd.read_csv(io.StringIO(values), sep="\t", index_col=0, na_values=tags["missing"])
        assert list(table.index[:2]) == ["cpt:Y", "cpt:X"]
        chances = table.iloc[2:]
        assert chances.shape == (int(tags["nrow"]), int(tags["ncol"]))
        starts = pd.to_datetime([row.split("/")[0] for row in chances.index])
        coordinates = {"T": starts, "Ti": ("T", starts), "station": list(table.columns)}
        coordinates |= {axis: ("station", table.loc[f"cpt:{axis}"]) for axis in "YX"}
        fields[name].append(xr.DataArray(chances.to_numpy(), coordinates, ["T", "station"]))
    assert count == f"cpt:nfields={len(fields)}"
    joined = {name: xr.concat(blocks, "C") for name, blocks in fields.items()}
    xr.align(*joined.values(), join="exact")
    return xr.Dataset(joined)


@pytest.mark.parametrize("command", ["forecast", "hindcast --init=3-4 --verify=2000-2001"])
def test_cpt_holds_the_terciles_of_the_csv(stations: Path, command: str) -> None:
    data = open_terciles(iod(stations, command, "cpt").decode())
    assert list(data.station) == COLUMNS
    assert list(zip(data.Y.values, data.X.values, strict=True)) == list(STATIONS.values())
    table = pd.read_csv(io.BytesIO(iod(stations, command, "csv")))
    table = table[table.basis != "dry_season"] if "basis" in table else table
    assert data.to_array().count() == 3 * len(table) < data.to_array().size
    for _, row in table.iterrows():
        year, season = row.target.split("-")
        start = pd.Timestamp(int(year), "JFMAMJJASONDJF".index(season) + 1, 1)
        field = data[f"prcp_{pd.Timestamp(row.init):%b}_damped_persistence_nested"]
        station = COLUMNS[list(STATIONS).index(row.predictand.removeprefix("rain:"))]
        chances = field.sel(T=start, station=station)
        np.testing.assert_allclose(chances, 100 * row[CATEGORIES].astype(float), atol=1e-4)


def test_netcdf_holds_the_outlook_of_the_csv(stations: Path, tmp_path: Path) -> None:
    (tmp_path / "rain.nc").write_bytes(iod(stations, "forecast", "netcdf"))
    data = xr.load_dataset(tmp_path / "rain.nc").sel(span=3).squeeze()
    table = pd.read_csv(io.BytesIO(iod(stations, "forecast", "csv")))
    assert data.forecast.units == data.from_dipole.units == "mm"
    assert "National meteorological services" in data.summary.values[0]
    for name in [*CATEGORIES, "q95", "upper_tercile", "share_of_normal", "tercile_rpss"]:
        np.testing.assert_allclose(data[name].values.ravel(), table[name], atol=1e-12)
    assert list(data.dry_season.values.ravel() == 1) == list(table.basis == "dry_season")
    assert data.dry_season.sum() == 2
