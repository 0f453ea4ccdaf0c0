"""Real services for real clients. IOD names the program; by default it is the debug build."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
import xarray as xr
from playwright.sync_api import Browser, Page, expect, sync_playwright

ROOT = Path(__file__).parents[4]
IOD = Path(os.environ.get("IOD", ROOT / "target/debug/iod")).resolve()
TOKEN = "test-token"
# Names that a page, a feed or a spreadsheet could take for more than text.
PRODUCT = '=1+1 <b id="injected">&amp;'
# XML does not allow this character, even escaped.
FILE_NAME = f"{PRODUCT}\ufffe"
SYSTEM = "<i id='injected'>x"
PATIENCE_MS = 120_000


def environment(**more: str) -> dict[str, str]:
    """Without the caller's own settings and database, and with no proxy before loopback."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("IOD_") and name != "DATABASE_URL"
    }
    path = f"{IOD.parent}{os.pathsep}{os.environ['PATH']}"
    own = {"PATH": path, "IOD_MEMBERS": "2", "IOD_API_TOKEN": TOKEN, "no_proxy": "127.0.0.1"}
    return inherited | own | more


@contextmanager
def serving(*options: str, launcher: Sequence[str] = ()) -> Iterator[str]:
    """Gives the service's address once it has an outlook."""
    # Postgres runs as another user under root, and cannot enter pytest's folders.
    with tempfile.TemporaryDirectory(prefix="iod-clients-", dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        log = Path(folder, "log")
        command = [*launcher, str(IOD), "serve", "--listen=127.0.0.1:0"]
        command += [f"--data-dir={folder}/data"]
        command += ["--no-backfill", "--rate-limit=100000", *options]
        with log.open("w") as errors:
            process = subprocess.Popen(command, env=environment(), stderr=errors)
        try:
            yield wait_for_outlook(process, log)
        finally:
            process.terminate()
            process.wait()


def wait_for_outlook(process: subprocess.Popen[bytes], log: Path) -> str:
    # The limit only keeps a broken test from hanging.
    for _ in range(3000):
        assert process.poll() is None, log.read_text()
        found = re.search(r"Serving on (\S+)\n", log.read_text())
        if found and requests.get(f"{found[1]}/v1/outlook").ok:
            return found[1]
        time.sleep(0.1)
    raise AssertionError(log.read_text())


@pytest.fixture(scope="session")
def sample() -> Iterator[str]:
    with serving() as address:
        yield address


@pytest.fixture(scope="session")
def stale(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """A service on a user's own old files, which have awkward names."""
    folder = tmp_path_factory.mktemp("data")
    sst, external = folder / f"{FILE_NAME}.nc", folder / "external.csv"
    with xr.open_dataset(ROOT / "crates/inputs/sample/hadisst-globe.nc") as globe:
        globe.attrs = {}
        globe.sst.attrs = {"units": "degC"}
        globe.to_netcdf(sst)
    rows = [f"{SYSTEM},{year}-04,{year}-05,1,{year % 7 / 10}\n" for year in range(1981, 2023)]
    external.write_text("system,init,target,member,value\n" + "".join(rows))
    with serving(f"--sst={sst}", f"--external={external}") as address:
        yield address


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    with browser.new_context(java_script_enabled=False) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()
