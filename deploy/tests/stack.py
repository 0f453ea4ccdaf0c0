"""The Compose stack of the release archive, and the means to look into it."""

import copy
import json
import os
import shlex
import socket
import subprocess
import tarfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

HERE = Path(__file__).resolve().parent
# Only keeps a broken test from hanging.
PATIENCE_SECONDS = 240


def run(*command: str, **options: Any) -> bytes:
    done = subprocess.run(
        command,
        capture_output=True,
        check=False,
        timeout=2 * PATIENCE_SECONDS,
        **options,
    )
    if done.returncode != 0:
        raise RuntimeError(f"{shlex.join(command)}: {(done.stdout + done.stderr).decode()}")
    return done.stdout


def until(look: Callable[[], T]) -> T:
    """The first true value of `look`. A command that fails counts as not yet."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            if found := look():
                return found
        except (RuntimeError, OSError):
            if time.monotonic() > deadline:
                raise
        assert time.monotonic() <= deadline, "it never happened"
        time.sleep(0.5)


def compose_command() -> list[str]:
    if chosen := os.environ.get("IOD_TEST_COMPOSE"):
        return shlex.split(chosen)
    plugin = subprocess.run(["docker", "compose", "version"], capture_output=True, check=False)
    return ["docker", "compose"] if plugin.returncode == 0 else ["docker-compose"]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Stack:
    def __init__(self, archive: Path, folder: Path) -> None:
        with tarfile.open(archive) as packed:
            self.folder = folder / packed.getnames()[0]
        run("tar", "--extract", "--file", str(archive), "--directory", str(folder))
        self.project = f"iod-test-{os.getpid()}"
        self.address = f"127.0.0.1:{free_port()}"
        self.program = compose_command()
        self.files = [self.folder / "docker-compose.yml", HERE / "compose.yml"]
        self.settings = {
            "IOD_IMAGE": f"{self.project}:local",
            "IOD_BUILD_IMAGE": "iod-test-debian",
            "IOD_RUNTIME_IMAGE": "iod-test-debian",
            "IOD_POSTGRES_IMAGE": "iod-test-postgres",
            "IOD_PUBLISH": self.address,
            "IOD_SOURCE": "sample",
            "IOD_YEARS": "1985-2018",
            "IOD_PREDICTAND": "nino34",
            "IOD_MEMBERS": "8",
            "IOD_NO_BACKFILL": "true",
            "IOD_THREADS": "1",
            "IOD_LEASE": "6",
        }

    def another(self, name: str, **settings: str) -> "Stack":
        """A stack of the same image, with its own containers, volumes and port."""
        other = copy.copy(self)
        other.project, other.address = f"{self.project}-{name}", f"127.0.0.1:{free_port()}"
        other.files = self.files[:2]
        images = {key: value for key, value in self.settings.items() if key.endswith("_IMAGE")}
        other.settings = images | {"IOD_PUBLISH": other.address} | settings
        return other

    def compose(self, arguments: str, stdin: bytes = b"") -> bytes:
        files = [word for file in self.files for word in ("-f", str(file))]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("IOD_", "COMPOSE_"))}
        command = [*self.program, "-p", self.project, *files, *shlex.split(arguments)]
        return run(*command, cwd=self.folder, env=inherited | self.settings, input=stdin)

    def containers(self, service: str | None = None) -> list[str]:
        labels = [f"project={self.project}"] + ([f"service={service}"] if service else [])
        filters = [f"--filter=label=com.docker.compose.{label}" for label in labels]
        return run("docker", "ps", "--all", "--format={{.Names}}", *filters).decode().split()

    def inspect(self, container: str) -> dict[str, Any]:
        return json.loads(run("docker", "inspect", container))[0]

    def log(self, container: str) -> str:
        command = ["docker", "logs", container]
        return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)

    def sql(self, query: str, role: str = "iod") -> str:
        psql = [
            "psql",
            "-U",
            role,
            "-d",
            "iod",
            "-Atq",
            "-v",
            "ON_ERROR_STOP=1",
            "-c",
            query,
        ]
        return run("docker", "exec", self.containers("postgres")[0], *psql).decode().strip()

    def get(self, path: str) -> tuple[int, bytes]:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(f"http://{self.address}{path}", timeout=60) as reply:
                return reply.status, reply.read()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read()

    def outlook(self) -> bytes:
        """The outlook, once there is one."""
        until(lambda: self.get("/v1/outlook")[0] == 200)
        return self.get("/v1/outlook")[1]

    def crash(self, container: str) -> None:
        """Kills a container's program. After `docker kill`, Docker would not restart it."""
        restarts = self.inspect(container)["RestartCount"]
        # The container's init has adopted no orphans, so its first child is the program.
        kill = "read -r program _ </proc/1/task/1/children; kill -KILL $program"
        run("docker", "exec", "--detach", container, "sh", "-c", kill)
        until(lambda: self.inspect(container)["RestartCount"] > restarts)
