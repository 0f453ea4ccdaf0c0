"""Every setting reaches the service that reads it, under Compose and under Kubernetes."""

import re
import shutil
from pathlib import Path

import pytest
import yaml
from stack import Stack, run

SERVICES = ["ingest", "predictor", "trainer", "gateway"]
# The deployment wires these itself, and only `iod serve` has a data folder.
FIXED = {"DATABASE_URL", "IOD_LISTEN", "IOD_OPERATIONS_LISTEN", "IOD_DATA_DIR"}


def read_by(stack: Stack, service: str) -> set[str]:
    help_text = run(str(stack.folder / f"bin/iod-{service}"), "--help").decode()
    return set(re.findall(r"\[env: (\w+)", help_text)) - FIXED | {"RUST_LOG"}


def passed_on(stack: Stack, names: set[str]) -> dict[str, set[str]]:
    """Those of the settings that each container is given."""
    trial = stack.another("settings", **dict.fromkeys(names, "chosen"))
    containers = yaml.safe_load(trial.compose("config"))["services"]
    return {
        name: {key for key, value in container.get("environment", {}).items() if value == "chosen"}
        for name, container in containers.items()
    }


@pytest.mark.parametrize("service", SERVICES)
def test_compose_passes_on_what_a_service_reads(stack: Stack, service: str) -> None:
    names = read_by(stack, service)
    assert len(names) >= 3 and names - passed_on(stack, names)[service] == set()


def test_compose_drops_no_setting_that_the_manual_names(stack: Stack) -> None:
    manual = "".join(page.read_text() for page in stack.folder.rglob("*.md"))
    names = set(re.findall(r"\b(?:IOD_(?!TEST_)[A-Z_]+|[A-Z]+_(?:KEY|PROXY|LOG))\b", manual))
    own = set(re.findall(r"\$\{(\w+)", (stack.folder / "docker-compose.yml").read_text()))
    names -= FIXED | own
    assert len(names) >= 25
    assert names - set().union(*passed_on(stack, names).values()) == set()


def test_every_container_has_a_memory_limit(stack: Stack) -> None:
    containers = yaml.safe_load(stack.another("limits").compose("config"))["services"]
    assert [name for name, container in containers.items() if "mem_limit" not in container] == []


def test_kubernetes_gives_settings_limits_and_a_temporary_folder(
    stack: Stack, tmp_path: Path
) -> None:
    manifests = shutil.copytree(stack.folder / "deploy/kubernetes", tmp_path / "kubernetes")
    run(str(stack.folder / "deploy/generate-secrets"), f"{manifests}/secrets")
    built = list(yaml.safe_load_all(run("kustomize", "build", str(manifests))))
    [settings] = [item["metadata"]["name"] for item in built if item["kind"] == "ConfigMap"]
    containers = {
        item["metadata"]["name"]: item["spec"]["template"]["spec"]["containers"][0]
        for item in built
        if "template" in item.get("spec", {})
    }
    assert all("memory" in container["resources"]["limits"] for container in containers.values())
    for service in SERVICES:
        container = containers[f"iod-{service}"]
        assert container["envFrom"] == [{"configMapRef": {"name": settings}}]
        assert "/tmp" in [mount["mountPath"] for mount in container["volumeMounts"]]
        secrets = {name for name in read_by(stack, service) if name.endswith(("_KEY", "_TOKEN"))}
        assert secrets <= {variable["name"] for variable in container["env"]}
