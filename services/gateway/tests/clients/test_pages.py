"""Every page in headless Chromium, with JavaScript off for all but the API's reference."""

import re
from xml.etree import ElementTree

import pandas as pd
import pytest
import requests
from conftest import PATIENCE_MS, PRODUCT, SYSTEM
from playwright.sync_api import Browser, Page, expect

# Each page's name in the menu, a part of its heading, and how many figures it has.
PAGES = [
    ("Outlook", "2022", 3),
    ("Why", "Why the outlook", 4),
    ("Skill", "How far to trust", 7),
    ("Triggers", "Test a trigger", 0),
    ("Archive", "Archive", 0),
    ("Status", "Sources and runs", 0),
]


def visit(page: Page, name: str) -> None:
    with page.expect_navigation():
        page.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()


def submit(page: Page) -> None:
    with page.expect_navigation():
        page.get_by_role("button").click()


@pytest.mark.parametrize("width", [360, 1280])
def test_every_page_fits_and_needs_nothing_from_elsewhere(
    page: Page, sample: str, width: int
) -> None:
    loaded: list[tuple[str, bool]] = []
    complaints: list[str] = []
    page.on("response", lambda response: loaded.append((response.url, response.status < 400)))
    page.on("console", lambda message: complaints.append(message.text))
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(sample)
    for name, heading, figures in PAGES:
        visit(page, name)
        expect(page.locator("h1")).to_contain_text(heading)
        expect(page.locator("figure > svg")).to_have_count(figures)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        # The outlook's own tables must show whole, also in the wide font that Linux falls back on.
        for table in page.locator(".targets > *").all():
            for font in ["", "DejaVu Sans, sans-serif"]:
                table.evaluate("(box, font) => box.style.fontFamily = font", font)
                assert table.evaluate("box => box.scrollWidth <= box.clientWidth"), font
    assert all(url.startswith(sample) and ok for url, ok in loaded) and not complaints


@pytest.mark.parametrize("service", ["sample", "stale"])
def test_the_warning_stays_in_view_and_names_stay_text(
    page: Page, service: str, request: pytest.FixtureRequest
) -> None:
    page.goto(request.getfixturevalue(service))
    if service == "stale":
        expect(page.locator("section.small-print")).to_contain_text(PRODUCT)
        expect(page.locator("section.small-print")).to_contain_text(SYSTEM)
    for name, _, _ in PAGES:
        visit(page, name)
        page.locator("footer").scroll_into_view_if_needed()
        warning = page.locator(".caution").bounding_box()
        assert warning and warning["y"] >= 0 and page.title().startswith(f"[{service}]")
        assert page.locator("#injected").count() == 0


def test_every_link_leads_somewhere_and_each_chart_has_its_data(page: Page, sample: str) -> None:
    page.goto(sample)
    links: set[str] = set()
    for name, _, _ in PAGES:
        visit(page, name)
        found = page.evaluate("Array.from(document.links, link => link.getAttribute('href'))")
        anchors = page.evaluate("Array.from(document.querySelectorAll('[id]'), it => '#' + it.id)")
        links |= set(found) - set(anchors)
    for link in links:
        assert link.startswith("/"), link
        reply = requests.get(sample + link)
        assert reply.ok, link
        if link.endswith(".svg"):
            assert "sample data" in "".join(ElementTree.fromstring(reply.content).itertext())
            assert set(pd.read_csv(sample + link.replace(".svg", ".csv")).status) == {"sample"}
    assert sum(link.endswith(".svg") for link in links) == sum(count for _, _, count in PAGES)


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_outlook_prints_on_one_page(page: Page, stale: str, paper: str) -> None:
    page.goto(stale)
    expect(page.locator("h1")).to_have_text(requests.get(f"{stale}/v1/outlook").json()["headline"])
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1


def test_the_trigger_form_gives_the_apis_answer(page: Page, sample: str) -> None:
    page.goto(f"{sample}/triggers")
    page.get_by_label("Last observed month").select_option(label="April")
    page.get_by_label("Forecast for").select_option(label="September–November")
    page.get_by_label("Threshold").fill("-0.3")
    page.get_by_label("Act above").fill("0.25")
    submit(page)
    test = requests.get(page.url.replace("/triggers", "/v1/triggers")).json()
    assert test["rule"]["threshold"] == -0.3 and test["fired"]
    assert page.locator("#record").inner_text() in test["summary"]
    expect(page.locator("h2")).to_contain_text("25% chance of −0.3 °C or less")
    expect(page.locator("#now")).to_contain_text("does not fire now")

    page.get_by_label("Forecast for").select_option(label="March")
    submit(page)
    expect(page.locator("p.note")).to_contain_text("1 to 9 months")
    expect(page.get_by_label("Threshold")).to_have_value("-0.3")


def test_other_targets_and_issues_can_be_chosen(page: Page, sample: str) -> None:
    page.goto(f"{sample}/why?utm_source=newsletter")
    page.get_by_label("Explain").select_option(label="October 2022")
    submit(page)
    expect(page.locator("#drivers")).to_contain_text("October 2022")
    visit(page, "Skill")
    page.get_by_label("Forecast for").select_option(label="October")
    submit(page)
    expect(page.locator("#hindcast")).to_contain_text("October from April")
    visit(page, "Archive")
    page.get_by_role("link", name="April 2022").click()
    expect(page.locator(".eyebrow")).to_contain_text("from data to April 2022")
    absent = page.goto(f"{sample}/outlooks/1999-01/1")
    assert absent and absent.status == 404
    expect(page.locator("h1")).to_have_text("Not Found")


def test_the_api_reference_works_offline_and_tries_a_request(browser: Browser, sample: str) -> None:
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(sample)
        visit(page, "API")
        page.get_by_text("The newest outlook", exact=True).click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"status": "sample"')
    assert all(url.startswith((sample, "data:")) for url in asked)


def test_pages_stay_on_the_predictand_that_was_chosen(page: Page, sample: str) -> None:
    default, *others = requests.get(f"{sample}/v1/predictands").json()["predictands"]
    # Places are chosen on the page of rain.
    others = [own for own in others if not own["name"].startswith("rain:")]
    page.goto(sample)
    choice = page.get_by_label("What is forecast").get_by_role("link")
    expect(choice).to_have_count(len(others) + 1 if others else 0)
    for predictand in others:
        visit(page, predictand["label"][0].upper() + predictand["label"][1:])
        for name, _, _ in PAGES[:-1]:
            visit(page, name)
            if page.get_by_role("button").count():
                submit(page)
            links = page.locator("main a").evaluate_all("links => links.map(link => link.href)")
            assert all(f"predictand={predictand['name']}" in link for link in [page.url, *links])
            assert default["label"] not in page.locator("main").inner_html(), name
