"""The provider of the soak test, and what can be seen of the stack from outside."""

import json
import os
import shutil
import time
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

import netCDF4
from stack import Stack, run, until

SERVICES = ("ingest", "predictor", "trainer", "gateway")
FIRST_YEAR = 1996
REGIONS = Path(__file__).parents[2] / "crates/readers/data/regions.geojson"


def months(first_year: int, last_year: int) -> list[str]:
    return [f"{y}-{m:02}" for y in range(first_year, last_year + 1) for m in range(1, 13)]


class Mirror:
    """ERSST's, GODAS's and PREC/L's files of the simulated ocean, released one at a time."""

    def __init__(self, folder: Path) -> None:
        self.truth, self.root = folder / "truth", folder / "mirror"
        run(os.environ["IOD_TEST_WRITE_OCEAN"], str(self.truth), f"{FIRST_YEAR}-2018")
        for feed in ("ersst-v6", "godas", "precl"):
            (self.root / feed).mkdir(parents=True)
        # The server tells versions apart by the second, so each file gets a second of its own.
        self.dates = count(int(time.time()) - 100_000)

    def sst_file(self, month: str) -> Path:
        return self.root / f"ersst-v6/ersst.v6.{month.replace('-', '')}.nc"

    def true_map(self, month: str) -> Any:
        with netCDF4.Dataset(self.truth / "sst" / self.sst_file(month).name) as file:
            return file["sst"][:]

    def put_sst(self, month: str, values: Any = None) -> None:
        draft = self.root / "draft"
        shutil.copy(self.truth / "sst" / self.sst_file(month).name, draft)
        if values is not None:
            with netCDF4.Dataset(draft, "a") as file:
                file["sst"][:] = values
        self.publish(draft, self.sst_file(month))

    def put_cut_sst(self, month: str) -> None:
        draft = self.root / "draft"
        draft.write_bytes((self.truth / "sst" / self.sst_file(month).name).read_bytes()[:1000])
        self.publish(draft, self.sst_file(month))

    def put_ssh(self, month: str) -> None:
        draft = shutil.copy(self.truth / f"ssh/{month}.nc", self.root / "draft")
        self.publish(Path(draft), self.root / f"godas/sshg.{month[:4]}.nc")

    def put_rain(self, month: str, length: int | None = None) -> None:
        draft = self.root / "draft"
        draft.write_bytes((self.truth / f"precl/{month}.nc").read_bytes()[:length])
        self.publish(draft, self.root / "precl/precip.mon.mean.2.5x2.5.nc")

    def publish(self, draft: Path, place: Path) -> None:
        date = next(self.dates)
        os.utime(draft, (date, date))
        draft.replace(place)

    def command_line_outlook(self, *options: str) -> Any:
        data = [f"--sst={self.root}/ersst-v6", f"--field=ssh={self.root}/godas", *options]
        return json.loads(run(os.environ["IOD"], "forecast", *data, "--members=8", "--format=json"))

    def command_line_rain(self) -> list[dict[str, Any]]:
        rain = [f"--rain={self.root}/precl", f"--regions={REGIONS}", "--predictand=rain"]
        return self.command_line_outlook(*rain)


class Observer:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack

    def json(self, path: str) -> Any:
        return json.loads(self.stack.get(path)[1])

    def source(self, name: str) -> dict[str, Any]:
        return next((s for s in self.json("/v1/sources")["sources"] if s["name"] == name), {})

    def await_error(self, words: str, source: str = "ersst-v6") -> None:
        until(lambda: words in (self.source(source).get("last_error") or ""))

    def await_outlook(self, like: dict[str, Any]) -> dict[str, Any]:
        """The served outlook, once its numbers are those of `like`."""

        def served() -> dict[str, Any]:
            now = self.json(f"/v1/outlook?predictand={quote(like['index']['predictand'])}")
            same = all(now.get(part) == like[part] for part in ("init", "targets", "recent"))
            return now if same else {}

        return until(served)

    def megabytes(self) -> dict[str, float]:
        def resident(service: str) -> float:
            table = run("docker", "top", self.stack.containers(service)[0], "-o", "pid,rss")
            return max(int(line.split()[1]) for line in table.splitlines()[1:]) / 1024

        return {service: resident(service) for service in SERVICES}

    def database_connections(self) -> int:
        pid = self.stack.inspect(self.stack.containers("postgres")[0])["State"]["Pid"]
        sockets = Path(f"/proc/{pid}/net/tcp").read_text().splitlines()[1:]
        established = "01"
        return sum(line.split()[3] == established for line in sockets)
