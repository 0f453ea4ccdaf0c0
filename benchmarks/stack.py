"""A private Postgres, and the services' binaries on it."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Self

from inputs import Bench
from measure import Command, run


class Stack:
    """Everything that it has started ends with it."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.database = bench, "postgres"
        self.folder = Path(tempfile.mkdtemp(dir=bench.scratch))
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.started = time.perf_counter()
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self.initdb = debian[-1] if debian else Path(shutil.which("initdb") or "initdb").resolve()

    def __enter__(self) -> Self:
        user = "postgres" if os.geteuid() == 0 else None
        if user:
            shutil.chown(self.folder, user)
        create: Command = [self.initdb, "--username=iod", "--auth=trust", "--encoding=UTF8", "data"]
        subprocess.run(create, cwd=self.folder, user=user, check=True, capture_output=True)
        server = self.initdb.with_name("postgres")
        self.spawn("postgres", [server, "-D", "data", "-k", self.folder, "-h", ""], user)
        self.await_log("postgres", "ready to accept connections")
        self.switch_to("first", template="template0")
        return self

    def __exit__(self, *_: object) -> None:
        self.stop(*reversed(self.processes))
        shutil.rmtree(self.folder)

    def spawn(
        self, name: str, command: Command, user: str | None = None
    ) -> subprocess.Popen[bytes]:
        with open(self.folder / f"{name}.log", "w") as log:
            process = subprocess.Popen(command, stderr=log, user=user, cwd=self.folder)
        self.processes[name] = process
        return process

    def start(self, name: str, *options: str) -> subprocess.Popen[bytes]:
        """`name` is a service's, with a number after it if there are several."""
        binary = self.bench.build / f"iod-{name.split()[0]}"
        self.started = time.perf_counter()
        return self.spawn(name, [binary, "--database-url", self.url(), *options])

    def serve(self) -> str:
        """Starts the gateway, and gives its host and port."""
        options = ["--listen=127.0.0.1:0", "--rate-limit=100000000", "--api-token=benchmark"]
        self.start("gateway", *options)
        return self.await_log("gateway", "Serving on http://").split()[0]

    def stop(self, *names: str) -> None:
        for name in names:
            process = self.processes.pop(name)
            process.send_signal(signal.SIGINT)
            process.wait()

    def await_log(self, name: str, words: str) -> str:
        """What follows the words, once they are in a process's log."""
        while words not in (log := (self.folder / f"{name}.log").read_text()):
            if self.processes[name].poll() is not None:
                raise SystemExit(f"{name} has ended:\n{log}")
            time.sleep(0.02)
        return log.split(words)[1]

    def url(self) -> str:
        return f"postgres:///{self.database}?host={self.folder}&user=iod"

    def sql(self, query: str) -> str:
        return run(
            [self.initdb.with_name("psql"), self.url(), "--no-psqlrc", "-Atqc", query]
        ).output.strip()

    def switch_to(self, database: str, template: str) -> None:
        self.database = "postgres"
        self.sql(f"create database {database} template {template}")
        # Or the copy would be written out while something else is timed.
        self.sql("checkpoint")
        self.database = database

    def wait(self, query: str) -> float:
        """Seconds from the last start until the query has a row. The server polls, which is cheap."""
        for condition in ["select from pg_tables where tablename = 'changes'", query]:
            loop = f"while not exists ({condition}) loop perform pg_sleep(0.02); commit; end loop"
            self.sql(f"do $$ begin {loop}; end $$")
        return time.perf_counter() - self.started

    def ingest(self, *data: str) -> None:
        self.start("ingest", *data)
        self.wait("select from snapshots")
