"""Every read endpoint while the cores are busy training, and the outlook beside nginx."""

import json
import re
import socket
import time
from http.client import HTTPConnection
from statistics import median

from cycle import ENDED, served_outlook
from inputs import Bench
from measure import header, most_memory, row, run
from stack import Stack

ADDRESSES = [
    "/v1/outlook",
    "/v1/outlook?threshold=0.8&format=netcdf",
    "/v1/outlooks",
    "/v1/outlooks?years=2018&format=csv",
    "/v1/outlooks/2018-12",
    "/v1/outlooks/2018-12/1?format=svg",
    "/v1/index?years=1982-2018",
    "/v1/hindcasts",
    "/v1/hindcasts?method=blend,ridge&init=7&targets=OND&years=1982-2018&format=csv",
    "/v1/hindcasts?run=1&targets=5",
    "/v1/verification",
    "/v1/verification?method=screened&protocol=nested,paper&init=2-4&targets=5-11",
    "/v1/verification?init=7&targets=OND&years=1982-2018",
    "/v1/verification/issued",
    "/v1/predictors",
    "/v1/predictors?init=4&targets=10",
    "/v1/triggers?init=7&target=OND&threshold=0.4&probability=0.6",
    "/v1/triggers/sweep",
    "/v1/sources",
    "/v1/runs",
    "/v1/runs/1",
    "/feed.atom",
    "/",
    "/why",
    "/skill",
    "/triggers",
    "/archive",
    "/status",
]
REQUESTS = 200
SECONDS_PER_ADDRESS = 3
ALL_DONE = "select from runs having count(*) > 1 and count(*) = count(finished_at)"
# The outlook again, from each month of some earlier years and in three revisions.
ADD_TO_ARCHIVE = """
do $$ declare back int; number int; own bigint; month text; begin
for back in {first}..{last} loop for number in 1..3 loop
    month := to_char(date '2018-12-01' - make_interval(months => back), 'YYYY-MM');
    insert into runs (purpose, state, snapshot, plan, method_version, release, pruned, finished_at)
    select 'companion', 'done', snapshot, plan, method_version, release, true, now()
    from runs where id = 1 returning id into own;
    insert into outlooks (method, init, revision, run, main, sample, retrospective, outlook)
    select method, month, number, own, false, false, false, jsonb_set(
        jsonb_set(outlook::jsonb, '{{init}}', to_jsonb(month)), '{{targets}}', (
            select jsonb_agg(jsonb_set(t, '{{target}}', to_jsonb(to_char(
                to_date(month, 'YYYY-MM') + make_interval(months => (t ->> 'lead')::int), 'YYYY-MM'
            )))) from jsonb_array_elements(outlook::jsonb -> 'targets') t
        )) from outlooks where id = 1;
end loop; end loop; perform announce_change(); end $$
"""


class Client:
    def __init__(self, site: str) -> None:
        self.connection = HTTPConnection(site)

    def send(self, address: str, body: str | None = None, encoding: str = "identity") -> bytes:
        headers = {"Authorization": "Bearer benchmark", "Accept-Encoding": encoding}
        self.connection.request("POST" if body else "GET", address, body, headers)
        reply = self.connection.getresponse()
        assert reply.status in (200, 202), f"{address}: {reply.read()!r}"
        return reply.read()

    def p99(self, address: str, cached: bool) -> float:
        """In milliseconds. Empty parameters make an address that the cache has not seen."""
        self.send(address)
        times: list[float] = []
        while len(times) < REQUESTS and sum(times) < SECONDS_PER_ADDRESS:
            padding = "" if cached else "?" * ("?" not in address) + "&" * (1 + len(times))
            start = time.perf_counter()
            self.send(address + padding, encoding="gzip")
            times.append(time.perf_counter() - start)
        return 1e3 * sorted(times)[int(0.99 * len(times))]


def endpoints(bench: Bench) -> None:
    with Stack(bench) as stack:
        stack.ingest(f"--sst={bench.ersst}", *bench.heights)
        site = stack.serve()
        stack.start("predictor", "--predictand=dmi")
        stack.start("trainer")
        seconds = stack.wait(ALL_DONE)
        size = stack.sql("select pg_size_pretty(pg_database_size(current_database()))")
        print(f"\nA cycle with its whole backfill takes {seconds:.0f} s and leaves {size}.")

        client = Client(site)
        busy = {"method": "screened", "inits": "1-12", "members": 1000}
        training = json.loads(client.send("/v1/runs", json.dumps(busy)))["id"]
        columns: list[list[float]] = []
        for first, last in [(1, 35), (36, 359)]:
            stack.sql(ADD_TO_ARCHIVE.format(first=first, last=last))
            while json.loads(client.send("/v1/outlooks"))["total"] <= 3 * last:
                time.sleep(0.2)
            if not columns:
                columns.append([client.p99(address, cached=True) for address in ADDRESSES])
            columns.append([client.p99(address, cached=False) for address in ADDRESSES])
        assert stack.sql(f"select state from runs where id = {training}") == "running"

        header("p99 in ms", "Repeated", "First, 3 years' archive", "First, 30 years'")
        for address, *times in zip(ADDRESSES, *columns, strict=True):
            row(f"`{address}`", *times)
        header("Service", "MB at most")
        for name in ["ingest", "predictor", "trainer", "gateway"]:
            row(name, most_memory(stack.processes[name].pid))


def rate(address: str) -> float:
    report = run(["wrk", "--threads=1", "--connections=64", "--duration=3s", address]).output
    rate = re.search(r"Requests/sec:\s*(\S+)", report)
    assert rate and "Non-2xx" not in report and "Socket errors" not in report, report
    return float(rate[1])


def beside_nginx(bench: Bench) -> None:
    """nginx has the same bytes as a file that it keeps open, no log, and never closes a connection."""
    with Stack(bench) as stack, socket.socket() as probe:
        stack.ingest()
        site = stack.serve()
        stack.start("predictor", "--predictand=dmi", "--no-backfill")
        stack.start("trainer")
        stack.wait(ENDED)
        served_outlook(site)
        (bench.scratch / "outlook.json").write_bytes(Client(site).send("/v1/outlook"))
        probe.bind(("127.0.0.1", 0))
        static = f"127.0.0.1:{probe.getsockname()[1]}"
        probe.close()
        kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        (stack.folder / "nginx.conf").write_text(f"""
            daemon off; worker_processes auto; pid nginx.pid; error_log stderr notice;
            events {{ worker_connections 768; }}
            http {{
                access_log off; sendfile on; tcp_nopush on; open_file_cache max=16;
                keepalive_requests 1000000000; default_type application/json;
                {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
                server {{ listen {static} reuseport; root {bench.scratch}; }}
            }}""")
        stack.spawn("nginx", ["nginx", "-e", "stderr", "-p", stack.folder, "-c", "nginx.conf"])
        stack.await_log("nginx", "start worker process ")
        addresses = [f"http://{site}/v1/outlook", f"http://{static}/outlook.json"]
        rounds = [[rate(address) for address in addresses] for _ in range(5)]
    header("Requests a second", "The gateway", "nginx", "Ratio")
    ours, theirs = map(median, zip(*rounds, strict=True))
    row("`/v1/outlook`", ours, theirs, median(ours / theirs for ours, theirs in rounds))
