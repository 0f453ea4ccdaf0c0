"""The OpenAPI description is valid, true of the service, and good for generating a client."""

import importlib
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import pytest
import requests
from conftest import TOKEN, environment, serving
from openapi_spec_validator import validate

# No formatter is run on the client, and the feed is read as text.
GENERATOR_SETTINGS = "post_hooks: []\ncontent_type_overrides: { application/atom+xml: text/plain }"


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


def test_the_description_is_valid(sample: str) -> None:
    validate(requests.get(f"{sample}/openapi.json").json())


def test_a_generated_client_calls_every_operation(
    sample: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    description = requests.get(f"{sample}/openapi.json")
    (tmp_path / "openapi.json").write_bytes(description.content)
    generate = [sys.executable, "-m", "openapi_python_client", "generate", "--path=openapi.json"]
    (tmp_path / "settings.yml").write_text(GENERATOR_SETTINGS)
    generate += ["--meta=none", "--output-path=generated", "--config=settings.yml"]
    subprocess.run([*generate, "--fail-on-warning"], cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    generated = importlib.import_module("generated")
    client = generated.AuthenticatedClient(sample, TOKEN, httpx_args={"trust_env": False})

    def call(tag: str, name: str, *path: object, **query: object) -> Any:
        operation = importlib.import_module(f"generated.api.{tag.lower()}.{name}")
        reply = operation.sync_detailed(*path, client=client, **query)
        assert reply.status_code in (200, 202) and reply.parsed is not None, (name, reply)
        return reply.parsed

    body = importlib.import_module("generated.models").RunRequest(method="persistence")
    run = call("runs", "start_run", body=body)
    while call("runs", "find_run", run.id).state in ("waiting", "running"):
        time.sleep(0.2)
    values = {"init": "2022-04", "revision": 1, "id": run.id}
    for item in description.json()["paths"].values():
        operation = item["get"]
        path = [values[p["name"]] for p in operation.get("parameters", []) if p["in"] == "path"]
        call(operation["tags"][0], operation["operationId"], *path)
    outlook = call("outlooks", "newest_outlook", threshold=0.4)
    assert outlook.targets[0].exceedance.probability == outlook.targets[0].probabilities.positive
