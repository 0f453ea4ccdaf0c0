"""One client holds what it can, and the others are still served. All are on loopback."""

import resource
import select
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
import requests
from conftest import serving

GREEDY, OTHER = "127.0.0.2", "127.0.0.3"
LARGE = "/v1/hindcasts?method=blend,ridge,oscillator,persistence,climatology"


@pytest.fixture
def sockets() -> Iterator[ExitStack]:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 12_000), hard))
    with ExitStack() as stack:
        yield stack


def connect(service: str, source: str, sockets: ExitStack) -> HTTPConnection:
    # The timeout is under the 75 s after which idle connections would be closed anyway.
    connection = HTTPConnection(urlsplit(service).netloc, timeout=40, source_address=(source, 0))
    connection.connect()
    sockets.callback(connection.close)
    return connection


def status(connection: HTTPConnection, path: str) -> int:
    connection.request("GET", path)
    reply = connection.getresponse()
    reply.read()
    return reply.status


@pytest.mark.parametrize("open_files", ["1024:", "1024:1024"], ids=["soft", "hard"])
def test_idle_connections_keep_nobody_from_the_outlook(open_files: str, sockets: ExitStack) -> None:
    with serving("--method=persistence", launcher=["prlimit", f"--nofile={open_files}"]) as service:
        earlier = connect(service, OTHER, sockets)
        idle = select.poll()
        for _ in range(10_000):
            idle.register(connect(service, GREEDY, sockets).sock, select.POLLIN)
        assert status(earlier, "/v1/outlook") == 200
        # The second shares the greedy client's address, as all do behind a published port.
        for source in (OTHER, GREEDY):
            assert status(connect(service, source, sockets), "/v1/outlook") == 200
        assert status(earlier, "/v1/runs/1") == 200, "no file is left for the database"
        assert len(idle.poll(0)) >= 10_000 - 1024, "the gateway has kept too many open"


def test_unread_replies_are_limited_and_then_abandoned(sample: str, sockets: ExitStack) -> None:
    size = len(requests.get(sample + LARGE).content)
    unread = []
    for _ in range(2 + (48 << 20) // size):
        connection = connect(sample, GREEDY, sockets)
        connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.request("GET", LARGE)
        unread.append(connection.getresponse())
    assert [unread[0].status, unread[-1].status] == [200, 429]
    assert status(connect(sample, OTHER, sockets), LARGE) == 200
    neighbour = connect(sample, GREEDY, sockets)
    assert status(neighbour, "/v1/outlook") == 200

    # The limit only keeps a broken test from hanging.
    for _ in range(200):
        if status(neighbour, LARGE) == 200:
            return
        time.sleep(1)
    raise AssertionError("the unread replies were never abandoned")


def test_a_pass_that_finds_nothing_new_leaves_the_cache_alone() -> None:
    with serving("--method=persistence", "--poll-every=1s") as service:

        def answered_from_the_cache() -> str:
            lines = requests.get(f"{service}/metrics").text.splitlines()
            return "".join(line for line in lines if line.startswith("iod_http_cached_total"))

        def await_a_pass() -> None:
            last = requests.get(f"{service}/v1/sources").json()["sources"][0]["last_attempt"]
            while last in requests.get(f"{service}/v1/sources").text:
                time.sleep(0.1)

        await_a_pass()
        requests.get(f"{service}/v1/index")
        before = answered_from_the_cache()
        await_a_pass()
        await_a_pass()
        requests.get(f"{service}/v1/index")
        assert answered_from_the_cache() != before


def test_iod_serve_shows_its_metrics_to_this_machine_alone(sample: str) -> None:
    assert "iod_outlook_stale" in requests.get(f"{sample}/metrics").text
    proxied = requests.get(f"{sample}/metrics", headers={"X-Forwarded-For": "192.0.2.1"})
    assert proxied.status_code == 404
