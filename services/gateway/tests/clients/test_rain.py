"""The rain page in headless Chromium, with JavaScript off."""

import io
import time
from collections.abc import Iterator
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest
import requests
import xarray as xr
from conftest import ROOT, serving
from playwright.sync_api import Page, expect

SST = ROOT / "crates/inputs/sample/hadisst-globe.nc"
AWKWARD = "<b id='injected'>&amp; #1"
STATIONS = 55
GREY = "#b0b0b0"


@pytest.fixture(scope="module")
def gauges(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """Two places whose rain follows the Pacific, a desert, and many that follow nothing."""
    with xr.open_dataset(SST) as globe:
        sst = globe.sst.assign_coords(lon=globe.lon % 360).sortby("lon").sortby("lat")
        pacific = sst.sel(lat=slice(-5, 5), lon=slice(190, 240)).mean(["lat", "lon"]).to_series()
    signal = (pacific - pacific.groupby(pacific.index.month).transform("mean")).to_numpy()
    weather = np.random.default_rng(1).normal(size=(STATIONS, len(signal)))
    names = [AWKWARD, "Opposite", "Desert", *(f"Gauge {at}" for at in range(3, STATIONS))]
    rain = pd.DataFrame(100 * np.exp(0.4 * weather.T), pacific.index.strftime("%Y-%m"), names)
    rain[AWKWARD] = 100 * np.exp(0.5 * signal + 0.05 * weather[0])
    rain["Opposite"] = 100 * np.exp(-0.5 * signal + 0.05 * weather[1])
    rain["Desert"] = 0.0
    at = np.arange(STATIONS)
    positions = pd.DataFrame([at % 7 - 4, 34 + at / 7], ["Lat", "Lon"], names)
    positions[names[-1]] = np.nan
    table = tmp_path_factory.mktemp("rain") / "gauges.csv"
    pd.concat([positions, rain.round(1)]).to_csv(table)
    with serving(f"--sst={SST}", f"--rain={table}", "--method=damped-persistence") as address:
        # The limit only keeps a broken test from hanging.
        for _ in range(3000):
            if 'id="map"' in requests.get(f"{address}/rain").text:
                break
            time.sleep(0.1)
        yield address


def show(page: Page) -> None:
    with page.expect_navigation():
        page.get_by_role("button", name="Show").click()


def test_the_front_page_leads_to_the_samples_rain(page: Page, sample: str) -> None:
    page.goto(sample)
    page.get_by_role("main").get_by_role("link", name="What it means for rain").click()
    expect(page.locator("h1")).to_have_text("What it means for rain")
    expect(page.locator(".lead")).to_contain_text("National meteorological services issue")
    expect(page.locator("#map")).to_contain_text("October–December 2022")
    expect(page.locator("#map")).to_contain_text("sample data")
    expect(page.locator("#events tbody tr")).to_contain_text("East Africa")
    for link in page.evaluate("Array.from(document.links, link => link.href)"):
        assert requests.get(link).ok, link


def test_the_map_and_the_table_say_what_the_api_does(page: Page, gauges: str) -> None:
    page.goto(f"{gauges}/rain")
    page.get_by_label("Season").select_option(label="May–July 2022")
    show(page)
    colours = {}
    for name in [AWKWARD, "Opposite", "Desert"]:
        shape = page.locator("#map .place").filter(has_text=f"{name}: ")
        colours[name] = bytes.fromhex((shape.get_attribute("fill") or "")[1:].ljust(6, "f"))
    # April 2022 was a La Niña: brown has more red than blue, and teal less.
    assert colours[AWKWARD][0] > colours[AWKWARD][2]
    assert colours["Opposite"][0] < colours["Opposite"][2]
    assert page.locator(f"#map .place[fill='{GREY}']").count() > 0.8 * STATIONS
    expect(page.locator("#map .place")).to_have_count(STATIONS - 1)
    expect(page.get_by_text("position is not known: 1 place.")).to_be_visible()

    outlook = requests.get(f"{gauges}/v1/outlook?predictand={quote(f'rain:{AWKWARD}')}").json()
    season = next(own for own in outlook["targets"] if own["target"] == "2022-MJJ")
    cells = page.locator("#chances tbody tr").filter(has_text=AWKWARD).locator("td")
    expect(cells.nth(0)).to_contain_text("Drier than normal")
    expect(cells.nth(2)).to_have_text(f"{season['terciles']['normal']:.0%}")
    expect(cells.nth(4)).to_contain_text(f"{season['mean']:.0f} (")
    expect(page.locator("#chances tr").filter(has_text="Desert")).to_contain_text("Dry season")
    assert page.locator("#injected").count() == 0

    data = page.get_by_role("link", name="Data (CSV)").get_attribute("href")
    table = pd.read_csv(io.StringIO(requests.get(f"{gauges}{data}").text), index_col="place")
    assert len(table) == STATIONS and table["mean"][AWKWARD] == pytest.approx(season["mean"])


def test_any_of_many_places_can_be_reached_on_a_phone(page: Page, gauges: str) -> None:
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto(gauges)
    page.get_by_label("Sections").get_by_role("link", name="Rain").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("#chances tbody tr")).to_have_count(50)
    page.get_by_role("link", name="Next places").click()
    expect(page.locator("#record tbody tr")).to_have_count(STATIONS - 50)
    page.get_by_label("Find a place").fill("&AMP; #")
    show(page)
    expect(page.locator("#events tbody th")).to_have_text(AWKWARD)
    page.locator("#chances").get_by_role("link").click()
    expect(page.locator("h1")).to_contain_text(AWKWARD)


def test_a_service_without_rain_says_so(page: Page, stale: str) -> None:
    page.goto(f"{stale}/rain")
    expect(page.locator(".lead")).to_contain_text("no records of rain")
