"""Time a monthly cycle through the four binaries, beside `iod forecast` on the same inputs.

It also checks that both give the same numbers, and times one trainer against two.
DATA holds ersst-v5/ersst.v5.YYYYMM.nc, which ingest fetches from a local web server.
Options after DATA, such as `--field z200=z200.nc`, go to ingest and to `iod forecast`.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

ENDED = "select 1 from runs where id = 1 and finished_at is not null"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


class Stopwatch:
    """Elapsed time, and the CPU time of the child processes that have ended meanwhile."""

    def __init__(self) -> None:
        self.wall, self.cpu = time.monotonic(), self.children()

    @staticmethod
    def children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def read(self) -> tuple[float, float]:
        return time.monotonic() - self.wall, self.children() - self.cpu


class Bench:
    def __init__(self, binaries: Path, folder: Path) -> None:
        self.binaries, self.folder = binaries, folder
        self.server = max(Path("/usr/lib/postgresql").glob("*/bin"))
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)
        initdb: list[Any] = [
            self.server / "initdb",
            "-U",
            "iod",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "data",
        ]
        subprocess.run(initdb, cwd=folder, user=self.user, check=True, capture_output=True)

    def url(self, database: str) -> str:
        return f"postgres:///{database}?host={self.folder}&user=iod"

    def sql(self, database: str, query: str) -> str:
        psql = ["psql", self.url(database), "-Atqc", query]
        return subprocess.run(psql, capture_output=True, text=True, check=False).stdout.strip()

    def wait(self, database: str, query: str) -> None:
        """Polls inside the server, so that waiting costs next to nothing."""
        loop = f"while not exists ({query}) loop perform pg_sleep(0.1); commit; end loop"
        for _ in range(100):
            psql = ["psql", self.url(database), "-qc", f"do $$ begin {loop}; end $$"]
            if subprocess.run(psql, capture_output=True, timeout=7200, check=False).returncode == 0:
                return
            time.sleep(0.1)
        raise RuntimeError(f"the database does not answer; see {self.folder}")

    @contextmanager
    def process(
        self,
        name: str,
        command: list[Any],
        user: str | None = None,
        cwd: Path | None = None,
    ) -> Iterator[None]:
        with open(self.folder / f"{name}.log", "w") as log:
            child = subprocess.Popen(command, stderr=log, user=user, cwd=cwd)
            try:
                yield
            finally:
                child.terminate()
                child.wait()

    @contextmanager
    def postgres(self) -> Iterator[None]:
        command = [self.server / "postgres", "-D", "data", "-k", self.folder, "-h", ""]
        with self.process("postgres", command, self.user, self.folder):
            self.wait("postgres", "select 1")
            yield

    def service(self, name: str, database: str, *options: str) -> Any:
        binary = self.binaries / f"iod-{name}"
        return self.process(name, [binary, "--database-url", self.url(database), *options])

    def copy(self, database: str) -> str:
        self.sql("postgres", f"create database {database} template ingested")
        return database


def ingest(bench: Bench, data: Path, inputs: list[str]) -> None:
    handler = partial(QuietHandler, directory=str(data / "ersst-v5"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as files, bench.postgres():
        threading.Thread(target=files.serve_forever, daemon=True).start()
        bench.sql("postgres", "create database ingested")
        mirror = f"--mirror=ersst-v5=http://127.0.0.1:{files.server_port}"
        first = min((data / "ersst-v5").glob("ersst.v5.*.nc")).name.split(".")[2][:4]
        watch = Stopwatch()
        with bench.service(
            "ingest",
            "ingested",
            "--feeds=ersst-v5",
            mirror,
            f"--first-year={first}",
            *inputs,
        ):
            bench.wait("ingested", "select 1 from snapshots")
        report("First ingest", *watch.read())
        files.shutdown()
        bench.copy("cycle")


def cycle(bench: Bench, members: str) -> dict[str, Any]:
    watch = Stopwatch()
    with bench.postgres(), bench.service("gateway", "cycle", "--listen=127.0.0.1:0"):
        began = time.monotonic()
        with (
            bench.service("predictor", "cycle", members, "--no-backfill"),
            bench.service("trainer", "cycle"),
        ):
            bench.wait("cycle", ENDED)
            wall = time.monotonic() - began
        site = (bench.folder / "gateway.log").read_text().split("Serving on ")[1].split()[0]
        if error := bench.sql("cycle", "select error from runs"):
            raise SystemExit(error)
        # The gateway takes a moment to load what has just been published.
        curl = ["curl", "--silent", "--fail", "--retry", "10", f"{site}/v1/outlook"]
        outlook = json.loads(subprocess.check_output(curl))
    report("Monthly cycle, with Postgres", wall, watch.read()[1])
    return outlook


def trainers(bench: Bench, members: str, count: int) -> None:
    with bench.postgres():
        database = bench.copy(f"trainers_{count}")
        with bench.service("predictor", database, members, "--no-backfill"):
            bench.wait(database, "select 1 from runs where screened = folds")
        watch = Stopwatch()
        with ExitStack() as running:
            for _ in range(count):
                running.enter_context(bench.service("trainer", database, "--threads=1"))
            bench.wait(database, ENDED)
        report(f"Screened folds, {count} one-thread trainer(s)", *watch.read())


def backfill(bench: Bench, members: str) -> None:
    watch = Stopwatch()
    with bench.postgres():
        with (
            bench.service("predictor", "cycle", members),
            bench.service("trainer", "cycle"),
        ):
            bench.wait(
                "cycle",
                "select 1 from runs having count(*) > 1 and count(*) = count(finished_at)",
            )
        states = bench.sql("cycle", "select string_agg(distinct state, ', ') from runs")
        size = bench.sql("cycle", "select pg_size_pretty(pg_database_size('cycle'))")
    report(f"Backfill ({states}; database of {size})", *watch.read())


def report(work: str, wall: float, cpu: float) -> None:
    print(f"| {work} | {wall:.1f} | {cpu:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--binaries", type=Path, default=Path("target/release"))
    parser.add_argument("--members", default="500")
    parser.add_argument("--scaling", action="store_true", help="also time one and two trainers")
    parser.add_argument("--backfill", action="store_true", help="also time a full backfill")
    options, inputs = parser.parse_known_args()
    members = f"--members={options.members}"

    print("| Work | Seconds | CPU seconds |\n|---|---|---|")
    watch = Stopwatch()
    forecast = [
        options.binaries / "iod",
        "forecast",
        "--sst",
        options.data / "ersst-v5",
    ]
    direct = json.loads(subprocess.check_output([*forecast, *inputs, members, "--format=json"]))
    report("`iod forecast`", *watch.read())

    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        bench = Bench(options.binaries, Path(folder))
        ingest(bench, options.data, inputs)
        served = cycle(bench, members)
        for part in ("init", "index", "targets"):
            if served[part] != direct[part]:
                raise SystemExit(f"the services and iod forecast differ in `{part}`")
        for count in (1, 2) if options.scaling else ():
            trainers(bench, members, count)
        if options.backfill:
            backfill(bench, members)
    print(
        f"\nBoth gave the same {len(direct['targets'])} targets from {direct['init']}, bit for bit."
    )


if __name__ == "__main__":
    main()
