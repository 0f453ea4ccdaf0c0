"""Each predictand that the service lists works in every reply, format and page."""

import html
import io
from pathlib import Path
from urllib.parse import quote

import feedparser
import pandas as pd
import requests
import xarray as xr

RULE = "init=4&target=OND&threshold=0.4&"
REPLIES = ["outlook?", "outlooks/2022-04?", "outlooks/2022-04/1?", "hindcasts?", "verification?"]
REPLIES += ["verification/issued?", "predictors?", f"triggers?{RULE}", f"triggers/sweep?{RULE}"]


def get(address: str) -> requests.Response:
    reply = requests.get(address)
    assert reply.ok, (address, reply.text)
    return reply


def listed(service: str) -> list[dict[str, str]]:
    predictands = get(f"{service}/v1/predictands").json()["predictands"]
    names = [predictand["name"] for predictand in predictands]
    assert names == ["dmi", "west", "east", "nino34", "relative-nino34", "rain:East Africa"]
    return predictands


def test_every_reply_is_of_the_predictand_asked_for(sample: str, tmp_path: Path) -> None:
    for predictand in listed(sample):
        name = predictand["name"]
        for reply in REPLIES:
            address = f"{sample}/v1/{reply}predictand={quote(name)}"
            assert get(address).json()["index"]["predictand"] == name, address
            assert (pd.read_csv(f"{address}&format=csv").predictand == name).all(), address

        address = f"{sample}/v1/outlook?predictand={name}"
        outlook = get(address).json()
        assert get(sample + predictand["outlook"]).json() == outlook
        assert get(sample + outlook["address"]).json() == outlook
        [entry] = get(f"{sample}/v1/outlooks?predictand={name}").json()["outlooks"]
        assert entry["address"] == outlook["address"]
        [item] = feedparser.parse(f"{sample}/feed.atom?predictand={quote(name)}").entries
        assert item.links[1].href == sample + outlook["address"]

        chart = html.unescape(get(f"{address}&format=svg").text)
        assert predictand["label"].removeprefix("rainfall of ").lower() in chart.lower()
        (tmp_path / "outlook.nc").write_bytes(get(f"{address}&format=netcdf").content)
        assert xr.load_dataset(tmp_path / "outlook.nc").predictand == name
        # The sample's rain ends years before its outlook, and test_rain_files.py reads its CPT.
        if not name.startswith("rain:"):
            index = pd.read_csv(
                io.StringIO(get(f"{sample}/v1/index?predictand={name}&format=csv").text)
            )
            assert list(index.columns[:2]) == ["month", name]
            assert abs(index[name].iloc[-1] - outlook["recent"][-1][name]) < 1e-12
            assert f"\t{name.upper().replace('-', '_')}\n" in get(f"{address}&format=cpt").text


def test_an_unknown_predictand_is_refused(sample: str) -> None:
    for path in ("/v1/outlook", "/v1/index", "/feed.atom", "/skill"):
        reply = requests.get(f"{sample}{path}?predictand=soil")
        assert reply.status_code == 400 and "dmi" in reply.text, path
