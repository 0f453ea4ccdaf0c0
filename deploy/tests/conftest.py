import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from stack import Stack, run


@pytest.fixture(scope="session")
def stack(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Stack]:
    """Built and not started. Its logs are shown if a test fails."""
    stack = Stack(Path(os.environ["IOD_TEST_ARCHIVE"]), tmp_path_factory.mktemp("release"))
    stack.compose("build")
    yield stack
    for container in stack.containers():
        print(f"--- {container}", *stack.log(container).splitlines()[-40:], sep="\n")
        if stack.inspect(container)["State"]["Paused"]:
            run("docker", "unpause", container)
    stack.compose("down --volumes --remove-orphans")
    run("docker", "image", "rm", stack.settings["IOD_IMAGE"])
