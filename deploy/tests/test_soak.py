"""Two years of releases and mishaps. The test touches only the mirror, HTTP and `iod`."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from soak import FIRST_YEAR, SERVICES, Mirror, Observer, months
from stack import HERE, Stack, run, until

HISTORY, RELEASES = months(FIRST_YEAR, 2016), months(2017, 2018)


class Soak(Observer):
    def __init__(self, stack: Stack, mirror: Mirror) -> None:
        super().__init__(stack)
        self.mirror = mirror
        # Every outlook that should have been published, in order.
        self.expected: list[dict[str, Any]] = []

    def operate(self, *arguments: str) -> None:
        self.stack.compose(f"run --rm -T --no-deps migrate iod {shlex.join(arguments)}")

    def expect_outlook(self, init: str) -> None:
        """The service must come to the numbers that the command line gets from the same files."""
        direct = self.mirror.command_line_outlook()
        assert direct["init"] == init
        self.expected.append(self.await_outlook(direct))

    def release_ssh(self, month: str) -> None:
        self.mirror.put_ssh(month)
        until(lambda: self.source("godas")["newest"] == month)

    def release(self, month: str) -> None:
        self.release_ssh(month)
        self.mirror.put_sst(month)
        self.expect_outlook(month)

    def release_rain(self, month: str) -> None:
        """Every place must come to the command line's numbers, and the DMI gets no new revision."""
        self.mirror.put_rain(month)
        outlooks = self.mirror.command_line_rain()
        assert {outlook["init"] for outlook in outlooks} == {month}
        for outlook in outlooks:
            self.await_outlook(outlook)

    def spoil(self, month: str, values: Any, words: str) -> None:
        self.mirror.put_sst(month, values)
        self.await_error(f"sst of {month} is held back: it {words}")

    def live_through(self, month: str, before: str) -> None:
        mirror, truth = self.mirror, self.mirror.true_map(month)
        # Too small a fault for the gate.
        tilt = np.linspace(0, 0.2, truth.shape[-1])
        match month:
            case "2017-02":  # Sea level comes late.
                mirror.put_sst(month)
                self.expect_outlook(month)
                self.release_ssh(month)
                self.expect_outlook(month)
            case "2017-03" | "2017-09" | "2018-12":  # Rain comes seldom, and so is mostly late.
                self.release(month)
                self.release_rain(month)
            case "2017-04":  # The provider revises the month before.
                self.release(month)
                mirror.put_sst(before, mirror.true_map(before) + tilt)
                self.expect_outlook(month)
            case "2017-05":  # The file of rain breaks, and stays so for four months.
                mirror.put_rain(month, length=1000)
                self.await_error("truncated", "precl")
                self.release(month)
                assert self.json("/v1/outlook?predictand=rain:Java")["init"] == month
            case "2017-06":
                self.spoil(month, truth + 1, "jumps by +")
                self.release(month)
            case "2017-08":
                self.spoil(month, mirror.true_map(before), f"repeats the map of {before}")
                self.release(month)
            case "2017-10":  # A file vanishes while the next month comes.
                self.release_ssh(month)
                mirror.put_sst(month)
                self.expect_outlook(month)
                mirror.sst_file(month).unlink()
                self.await_error("is not at the provider")
            case "2017-11":
                self.release_ssh(month)
                mirror.put_sst(month)
                until(lambda: self.json("/v1/outlook")["init"] == month)
                mirror.put_sst(before)
                self.expect_outlook(month)
            case "2018-01":
                provider = self.stack.containers("mirror")[0]
                run("docker", "stop", provider)
                self.await_error("cannot be reached")
                run("docker", "start", provider)
                self.release(month)
            case "2018-03":  # A spoilt month is corrected only after the next has come.
                self.release_ssh(month)
                self.spoil(month, truth[..., ::-1, :], "has its coasts in other places")
            case "2018-04":
                self.release(month)
                mirror.put_sst(before)
                self.expect_outlook(month)
            case "2018-06":
                mirror.put_cut_sst(month)
                self.await_error("truncated")
                self.release(month)
                self.spoil(month, np.roll(truth, 2, axis=-1), "has its coasts in other places")
                mirror.put_sst(month)
            case "2018-08":  # A fault gets through, and the operator withdraws its outlook.
                self.release_ssh(month)
                mirror.put_sst(month, truth + tilt)
                self.expect_outlook(month)
                self.operate("withdraw", month, "--reason", "The provider reports a fault.")
                self.await_outlook(self.expected[-2])
                mirror.put_sst(month)
                self.expect_outlook(month)
            case "2018-10":  # The operator overrules the gate, and the provider then corrects it.
                self.release_ssh(month)
                self.spoil(month, truth + 0.6, "jumps by +")
                self.operate("accept", month)
                self.expected.append(self.await_outlook(mirror.command_line_outlook(f"--accept={month}")))
                mirror.put_sst(month)
                self.expect_outlook(month)
            case _:
                self.release(month)


@pytest.fixture
def soak(stack: Stack, tmp_path: Path) -> Iterator[Soak]:
    mirror = Mirror(tmp_path)
    for month in HISTORY:
        mirror.put_sst(month)
        mirror.put_ssh(month)
    mirror.put_rain(HISTORY[-1])
    own = stack.another(
        "soak",
        IOD_POLL_EVERY="1s",
        IOD_FEEDS="ersst-v6,godas,precl",
        IOD_MIRROR="http://127.0.0.1:8000",
        IOD_FIRST_YEAR=str(FIRST_YEAR),
        IOD_MEMBERS="8",
        IOD_NO_BACKFILL="true",
        SOAK_MIRROR=str(mirror.root),
    )
    own.files = [own.files[0], HERE / "mirror.yml"]
    try:
        own.compose("up --detach")
        yield Soak(own, mirror)
    finally:
        for container in own.containers():
            print(f"--- {container}", *own.log(container).splitlines()[-20:], sep="\n")
        own.compose("down --volumes --remove-orphans")


def test_two_years_unattended(soak: Soak) -> None:
    soak.expect_outlook(HISTORY[-1])
    megabytes, connections = [], []
    for before, month in zip([HISTORY[-1], *RELEASES], RELEASES, strict=False):
        soak.live_through(month, before)
        megabytes.append(soak.megabytes())
        connections.append(soak.database_connections())

    archive = soak.json("/v1/outlooks?limit=100")["outlooks"]
    assert [entry["address"] for entry in reversed(archive)] == [
        o["address"] for o in soak.expected
    ]
    assert {entry["init"] for entry in archive} == {HISTORY[-1], *RELEASES} - {"2018-03"}
    assert [entry["init"] for entry in archive if entry["status"] == "withdrawn"] == ["2018-08"]
    assert soak.json("/v1/verification/issued")["withdrawn"] == 1
    sources = soak.json("/v1/sources")
    # The simulated ocean ends years ago.
    assert all(source["last_error"].startswith("overdue") for source in sources["sources"])
    assert {(task["state"], task["failures"]) for task in sources["tasks"]} == {("working", 0)}

    for service in SERVICES:
        assert soak.stack.inspect(soak.stack.containers(service)[0])["RestartCount"] == 0
        first_year, last_months = (
            [m[service] for m in part] for part in (megabytes[:12], megabytes[18:])
        )
        print(f"{service}: at most {max(first_year):.0f} MB, then {[round(m) for m in last_months]}")
        assert min(last_months) <= 1.1 * max(first_year) + 10, service
    print(f"connections: {connections}")
    assert min(connections[18:]) <= max(connections[:12])
