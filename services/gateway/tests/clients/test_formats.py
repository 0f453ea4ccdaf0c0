"""Each format, read by the library that its users would take."""

import io
from pathlib import Path
from xml.etree import ElementTree

import feedparser
import numpy as np
import pandas as pd
import pytest
import requests
import xarray as xr
from conftest import FILE_NAME, PRODUCT, SYSTEM


def open_netcdf(address: str, folder: Path) -> xr.Dataset:
    (folder / "reply.nc").write_bytes(requests.get(address).content)
    return xr.load_dataset(folder / "reply.nc")


def test_xarray_opens_the_outlook_with_its_dates_and_units(sample: str, tmp_path: Path) -> None:
    outlook = requests.get(f"{sample}/v1/outlook?threshold=-0.8").json()
    data = open_netcdf(f"{sample}/v1/outlook?threshold=-0.8&format=netcdf", tmp_path).squeeze()
    assert (data.status, data.forecast.units, data.model.item()) == ("sample", "degC", "blend")
    assert data.init == np.datetime64("2022-04-01")
    bounds = data.time_bounds.sel(span=3, lead=9)
    assert list(bounds) == [np.datetime64("2022-11-01"), np.datetime64("2023-02-01")]
    assert data.time.sel(span=1, lead=1) == np.datetime64("2022-05-01")
    for target in outlook["targets"]:
        cell = data.sel(span=1 if target["target"][-1].isdigit() else 3, lead=target["lead"])
        assert (cell.forecast, cell.q95) == (target["mean"], target["quantiles"]["q95"])
        assert cell.p_negative == target["probabilities"]["negative"]
        assert cell.exceedance == target["exceedance"]["probability"]
        assert cell.acc == target["skill"]["acc"]


def test_hindcasts_are_the_same_in_netcdf_csv_and_cpt(sample: str, tmp_path: Path) -> None:
    address = f"{sample}/v1/hindcasts?method=ridge,blend&targets=10,NDJ&format="
    table = pd.read_csv(address + "csv")
    assert table.in_sample.dtype == bool and set(table.status) == {"sample"}
    data = open_netcdf(address + "netcdf", tmp_path).swap_dims(system="model")
    assert data.forecast.count() == len(table) == 2 * 2 * 42
    rows = table[(table.method == "ridge") & table.target.str.endswith("NDJ")]
    cell = data.sel(model="ridge", span=3, lead=9)
    np.testing.assert_allclose(cell.forecast, rows.forecast, atol=1e-15)
    np.testing.assert_allclose(cell.observed, rows.observed, atol=1e-15)

    header, *fields = requests.get(address + "cpt").text.split("cpt:field=")
    assert header == "xmlns:cpt=http://iri.columbia.edu/CPT/v10/\ncpt:nfields=4\n"
    tags, values = fields[3].split("\n", 1)
    assert tags.startswith("sample_Apr_NDJ_ridge_nested, cpt:nrow=42, cpt:ncol=1,")
    series = pd.read_csv(io.StringIO(values), sep="\t", index_col=0).DMI
    assert series.index[0] == "1981-04"
    np.testing.assert_allclose(series, rows.forecast, atol=5e-7)
    assert "\n1981-11/1982-01\t" in requests.get(address.replace("10,NDJ", "NDJ") + "cpt").text


def open_cpt(text: str) -> xr.Dataset:
    """Joins the fields as PyCPT does: by their dates, and a season with its start and its end."""
    namespace, count, body = text.split("\n", 2)
    assert namespace == "xmlns:cpt=http://iri.columbia.edu/CPT/v10/"
    fields = {}
    for block in body.split("cpt:field=")[1:]:
        header, values = block.split("\n", 1)
        name, *pairs = header.split(", cpt:")
        tags = dict(pair.split("=") for pair in pairs)
        table = pd.read_csv(io.StringIO(values), sep="\t", index_col=0, na_values=tags["missing"])
        assert (tags["row"], tags["col"]) == ("T", "index")
        assert table.shape == (int(tags["nrow"]), int(tags["ncol"]))
        starts = pd.PeriodIndex([row.split("/")[0] for row in table.index], freq="M")
        dates = {"T": starts.start_time}
        if "/" in table.index[0]:
            first, last = starts.start_time, (starts + 2).end_time
            dates = {"T": first + (last - first) / 2, "Ti": first, "Tf": last}
        coordinates = {key: ("T", days) for key, days in dates.items()}
        fields[name] = xr.DataArray(table.to_numpy(), dims=["T", "index"], coords=coordinates)
    assert count == f"cpt:nfields={len(fields)}"
    return xr.Dataset(fields)


@pytest.mark.parametrize(
    "address",
    [
        "outlook?",
        "hindcasts?",
        "hindcasts?targets=SON&",
        "hindcasts?targets=SON,NDJ&method=blend,ridge&",
        "hindcasts?targets=10,1&years=2020&",
    ],
)
def test_every_cpt_file_has_a_layout_that_pycpt_reads(sample: str, address: str) -> None:
    data = open_cpt(requests.get(f"{sample}/v1/{address}format=cpt").text)
    table = pd.read_csv(f"{sample}/v1/{address}format=csv")
    means = table["mean" if "mean" in table else "forecast"]
    np.testing.assert_allclose(np.sort(data.to_array().values, None), np.sort(means), atol=5e-7)


def test_pandas_reads_every_table(sample: str) -> None:
    paths = requests.get(f"{sample}/openapi.json").json()["paths"]
    tables = [
        path
        for path, item in paths.items()
        if "{" not in path and "text/csv" in item["get"]["responses"]["200"]["content"]
    ]
    assert len(tables) == 12
    for path in tables:
        rule = "&init=4&target=SON" if "triggers" in path else ""
        table = pd.read_csv(f"{sample}{path}?format=csv{rule}")
        # The sample is never scored as issued.
        assert table.empty == path.endswith("issued"), path
        if path not in ("/v1/predictands", "/v1/runs", "/v1/sources"):
            assert (table.status == "sample").all(), path


@pytest.mark.parametrize("service", ["sample", "stale"])
def test_a_feed_parser_reads_the_feed(service: str, request: pytest.FixtureRequest) -> None:
    address = request.getfixturevalue(service)
    feed = feedparser.parse(f"{address}/feed.atom")
    assert (feed.bozo, feed.version) == (False, "atom10")
    [entry] = feed.entries
    assert "April 2022" in entry.title and service in entry.summary
    assert entry.link == f"{address}/outlooks/2022-04/1?method=blend"
    assert requests.get(entry.links[1].href).json()["issued_at"][:19] == entry.updated[:19]


def test_users_names_stay_text(stale: str) -> None:
    assert set(pd.read_csv(f"{stale}/v1/outlook?format=csv")["product"]) == {"'" + FILE_NAME}
    inputs = requests.get(f"{stale}/v1/outlook").json()["inputs"]
    assert [entry["product"] for entry in inputs] == [FILE_NAME, SYSTEM]
    for path in ("/feed.atom", "/v1/outlook?format=svg", "/why?figure=ocean.svg"):
        tree = ElementTree.fromstring(requests.get(stale + path).content)
        assert PRODUCT in "".join(tree.itertext()) and tree.find(".//*[@id='injected']") is None
