"""What the manual promises, tried inside Compose: formats, examples, commands and limits."""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import xarray as xr
from stack import HERE, Stack, run, until

GLOBE = HERE.parents[1] / "crates/inputs/sample/hadisst-globe.nc"
TOKEN = "test-token"
RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
OPERATOR = "run --rm -T --no-deps migrate iod"


@contextmanager
def started(stack: Stack) -> Iterator[Stack]:
    try:
        stack.compose("up --detach")
        stack.outlook()
        yield stack
    finally:
        print(stack.compose("logs --tail=20").decode())
        stack.compose("down --volumes --remove-orphans")


@pytest.fixture(scope="module")
def sample(stack: Stack) -> Iterator[Stack]:
    """The sample with its whole backfill. Callers name their own address, as a proxy would."""
    settings = {"IOD_SOURCE": "sample", "IOD_MEMBERS": "1", "IOD_API_TOKEN": TOKEN}
    with started(stack.another("sample", IOD_TRUSTED_PROXY="0.0.0.0/0", **settings)) as sample:
        for month in range(1, 13):
            address = f"/v1/hindcasts?init={month}&limit=1"
            until(partial(lambda path: json.loads(sample.get(path)[1])["complete"], address))
        until(lambda: all(r["finished_at"] for r in json.loads(sample.get("/v1/runs")[1])["runs"]))
        yield sample


def test_every_format_of_every_reply_is_served(sample: Stack) -> None:
    served = set()
    for path, item in json.loads(sample.get("/openapi.json")[1])["paths"].items():
        path = path.replace("{init}", "2022-04").replace("{revision}", "1")
        parameters = {p["name"]: p for p in item["get"].get("parameters", [])}
        if "format" in parameters and "{" not in path:
            for name in parameters["format"]["schema"]["enum"]:
                status, body = sample.get(f"{path}?format={name}")
                assert status == 200, (path, name, body)
                served.add(name)
    assert served == {"json", "csv", "table", "netcdf", "cpt", "svg"}


def test_the_examples_of_the_api_run(sample: Stack, tmp_path: Path) -> None:
    text = (sample.folder / "docs/api.md").read_text().replace("127.0.0.1:8080", sample.address)
    examples = re.findall(r"^```(sh|python)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert len(examples) >= 4
    environment = os.environ | {"IOD_API_TOKEN": TOKEN, "no_proxy": "127.0.0.1"}
    for language, code in examples:
        run(*RUNNERS[language], code, cwd=tmp_path, env=environment)


def test_metrics_are_on_the_operations_port_alone(sample: Stack) -> None:
    assert sample.get("/metrics")[0] == 404
    [gateway] = sample.containers("gateway")
    fetch = r"exec 3<>/dev/tcp/127.0.0.1/$0; printf 'GET /metrics HTTP/1.0\r\n\r\n' >&3; cat <&3"
    for port, shown in [("8080", False), ("9090", True)]:
        reply = run("docker", "exec", gateway, "bash", "-c", fetch, port)
        assert (b"iod_outlook_stale" in reply) == shown


def test_operators_commands_run(sample: Stack, tmp_path: Path) -> None:
    assert b"Sample outlook" in sample.compose(f"{OPERATOR} status")
    assert b"largest difference is 0" in sample.compose(f"{OPERATOR} recompute 2022-04")
    netcdf = sample.compose(f"{OPERATOR} forecast --sample --method persistence --format netcdf")
    assert netcdf.startswith(b"\x89HDF")

    # A mirror on the host's end of the stack's own network.
    (tmp_path / "hadisst").mkdir()
    (tmp_path / "hadisst/HadISST_sst.nc.gz").write_bytes(gzip.compress(GLOBE.read_bytes()))
    host = sample.inspect(f"{sample.project}_default")["IPAM"]["Config"][0]["Gateway"]
    handler = partial(SimpleHTTPRequestHandler, directory=str(tmp_path))
    with ThreadingHTTPServer((host, 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        address = f"http://{host}:{mirror.server_port}"
        # Also on the command line, so that no provider is asked if Compose drops a setting.
        checked = sample.compose(f"{OPERATOR} sources check --feeds hadisst --mirror {address}")
        mirror.shutdown()
    assert b"HadISST_sst.nc.gz" in checked


@pytest.mark.parametrize("clients", [1, 60])
def test_sixty_large_unread_replies_take_little_memory(sample: Stack, clients: int) -> None:
    [gateway] = sample.containers("gateway")
    run("docker", "restart", gateway)
    sample.outlook()
    process = Path(f"/proc/{sample.inspect(gateway)['State']['Pid']}")

    def megabytes(name: str) -> float:
        return int((process / "status").read_text().split(f"{name}:")[1].split()[0]) * 1024 / 1e6

    available = json.loads(sample.get("/v1/hindcasts?limit=1")[1])["available"]
    methods = ",".join(sorted({s["method"] for s in available if s["protocol"] == "nested"}))
    before = megabytes("VmRSS")
    with ExitStack() as open_connections:
        connections = []
        for number in range(60):
            connection = HTTPConnection(sample.address, timeout=240)
            address = f"/v1/hindcasts?method={methods}&protocol=nested,paper&format=csv"
            address += f"&offset={number}"
            caller = {"X-Forwarded-For": f"192.0.2.{number % clients}"}
            connection.request("GET", address, headers=caller)
            connections.append(open_connections.enter_context(closing(connection)))
        replies = [connection.getresponse() for connection in connections]
        assert sample.get("/v1/outlook")[0] == 200
        cost = megabytes("VmHWM") - before
    sizes = [reply.headers["Content-Length"] for reply in replies if reply.status == 200]
    print(f"{cost:.0f} MB above {before:.0f} MB, with replies of {sizes} bytes")
    assert {reply.status for reply in replies} <= {200, 429, 503}
    assert int(sizes[0]) > 20e6 and cost < 250


def test_a_users_own_files_all_reach_the_outlook(stack: Stack) -> None:
    data = stack.folder / "data/own"
    data.mkdir(parents=True)
    for name in ("sst.nc", "check.nc"):
        shutil.copy(GLOBE, data / name)
    with xr.open_dataset(GLOBE) as globe:
        land = globe.sst.isel(time=0, drop=True).notnull().astype("int8")
        land.rename("mask").drop_attrs(deep=False).to_netcdf(data / "mask.nc")
        tropics = globe.sst.where(abs(globe.lat) < 6).mean(["lat", "lon"]).to_series()
    tropics.index = tropics.index.strftime("%Y-%m")
    tropics.rename("tropics").to_csv(data / "tropics.csv", index_label="month")
    rows = [f"other,{year}-04,{year}-05,1,{year % 7 / 10}\n" for year in range(1981, 2023)]
    (data / "other.csv").write_text("system,init,target,member,value\n" + "".join(rows))
    subprocess.run(["chmod", "-R", "a+rX", data.parent], check=True)
    own = stack.another(
        "files",
        IOD_SOURCE="/data/own/sst.nc",
        IOD_SST_CHECK="/data/own/check.nc",
        IOD_SST_CHECK_MASK="/data/own/mask.nc",
        IOD_FIELD="skin=/data/own/check.nc",
        IOD_SERIES="tropics=/data/own/tropics.csv",
        IOD_EXTERNAL="/data/own/other.csv",
        IOD_METHOD="persistence",
        IOD_NO_BACKFILL="true",
    )
    with started(own):
        names = {entry["name"] for entry in json.loads(own.outlook())["inputs"]}
    assert names >= {"sst", "sst-check", "skin", "tropics", "other"}
