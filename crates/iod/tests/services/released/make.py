"""Has a release write a small database, and records what that release serves from it.

usage: make.py RELEASED_IOD WRITE_OCEAN VERSION
"""

import gzip
import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

HERE = Path(__file__).resolve().parent
IOD, WRITE_OCEAN, VERSION = sys.argv[1:]
TOKEN = "a-token-for-this-database-only"
WORK = Path(tempfile.mkdtemp(dir="/tmp"))
with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    ADDRESS = f"127.0.0.1:{probe.getsockname()[1]}"
MIRROR = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=WORK))


def ask(path: str, body: dict[str, str] | None = None) -> Any:
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    data = json.dumps(body).encode() if body else None
    request = urllib.request.Request(f"http://{ADDRESS}{path}", data, headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return json.load(reply)


def until(look: Callable[[], bool]) -> None:
    for _ in range(3000):
        try:
            if look():
                return
        except (OSError, IndexError):
            pass
        time.sleep(0.1)
    raise TimeoutError


def archived() -> list[str]:
    return [entry["address"] for entry in ask("/v1/outlooks")["outlooks"]]


@contextmanager
def serving(options: str) -> Iterator[None]:
    command = f"""{IOD} serve --data-dir db --listen {ADDRESS} --api-token {TOKEN} --no-backfill
        --feeds ersst-v6 --mirror http://127.0.0.1:{MIRROR.server_port} --first-year 1998
        --series wwv=wwv.csv --external external.csv {options}"""
    with subprocess.Popen(command.split(), cwd=WORK) as server:
        try:
            yield
        finally:
            server.terminate()


def release(last: str) -> None:
    for file in sorted((WORK / "sst").iterdir()):
        if file.name <= f"ersst.v6.{last}.nc":
            shutil.copy2(file, WORK / "ersst-v6")


def dump() -> bytes:
    socket_folder = (WORK / "db/postgres/data/postmaster.pid").read_text().splitlines()[4]
    command = f"pg_dump --host {socket_folder} -U iod --no-owner --rows-per-insert 100 postgres"
    lines = subprocess.check_output(command.split()).splitlines(keepends=True)
    return b"".join(line for line in lines if not line.startswith(b"\\"))


def main() -> None:
    WORK.chmod(0o755)
    subprocess.run([WRITE_OCEAN, WORK, "1998-2018"], check=True)
    (WORK / "ersst-v6").mkdir()
    Thread(target=MIRROR.serve_forever, daemon=True).start()
    issues = [("201806", ""), ("201807", ""), ("201807", "--threshold 0.6")]
    for count, (last, options) in enumerate(issues, start=1):
        release(last)
        with serving(f"--members 4 {options}"):
            until(lambda count=count: len(archived()) == count)  # type: ignore[misc]
    with serving("--members 4 --threshold 0.6"):
        until(lambda: len(archived()) == 3)
        request = ask("/v1/runs", {"init": "2017-07", "method": "ridge"})["id"]
        until(lambda: bool(ask(f"/v1/runs/{request}")["results"]))
        time.sleep(2)
        outlooks = [*archived(), "/v1/outlooks/2017-07/1?method=ridge"]
        paths = [f"{address}&threshold={x}" for address in outlooks for x in (0.8, -0.3)]
        paths += [f"/v1/runs/{request}/outlook", "/v1/index", "/v1/hindcasts?init=7&targets=OND"]
        paths += ["/v1/predictors?init=7&targets=10", "/v1/verification/issued"]
        replies = {path: ask(path) for path in paths}
        database = dump()
    for name, content in [
        ("database.sql", database),
        ("replies.json", json.dumps(replies).encode()),
    ]:
        (HERE / f"{VERSION}.{name}.gz").write_bytes(gzip.compress(content, mtime=0))
    shutil.rmtree(WORK)


main()
