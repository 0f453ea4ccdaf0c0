"""The examples of the manual, run as they are printed."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, environment

RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


@pytest.mark.parametrize("name", ["api.md", "cli.md"])
def test_the_examples_run(name: str, sample: str, tmp_path: Path) -> None:
    text = (ROOT / "docs" / name).read_text().replace("http://127.0.0.1:8080", sample)
    examples = re.findall(r"^```(sh|python)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert len(examples) >= 4
    for language, code in examples:
        command = [*RUNNERS[language], code]
        subprocess.run(command, cwd=tmp_path, env=environment(), check=True, timeout=600)
