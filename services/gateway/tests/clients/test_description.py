"""Schemathesis holds the service to its OpenAPI description."""

import subprocess
import sys
from pathlib import Path

from conftest import TOKEN, environment, serving


def check(address: str, folder: Path, *options: str) -> None:
    settings = Path(__file__).with_name("schemathesis.toml")
    command = [sys.executable, "-m", "schemathesis.cli", f"--config-file={settings}", "run"]
    command += [f"{address}/openapi.json", f"--header=Authorization: Bearer {TOKEN}", *options]
    subprocess.run(command, cwd=folder, env=environment(), check=True)


def test_reads(sample: str, tmp_path: Path) -> None:
    check(sample, tmp_path, "--include-method=GET")


def test_writes(tmp_path: Path) -> None:
    # A service of its own, because the runs that it starts would slow the other tests.
    with serving("--method=persistence", "--threads=1") as address:
        check(address, tmp_path, "--include-method=POST")
