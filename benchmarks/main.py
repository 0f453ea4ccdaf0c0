"""Times each feature through each interface, beside the fastest peer on the same input."""

import argparse
import os
import platform
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import commands
import cycle
import gateway
import reading
import screening
import training
import verification
from inputs import Bench

SECTIONS: dict[str, Callable[[Bench], None]] = {
    "training": training.networks,
    "paper": training.whole_hindcast,
    "screening": screening.time_both,
    "reading": reading.time_all,
    "verification": verification.time_both,
    "commands": commands.time_all,
    "cycle": cycle.time_both,
    "endpoints": gateway.endpoints,
    "nginx": gateway.beside_nginx,
}
NEED_R = {"training", "paper"}


def processor() -> str:
    described = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.*)", described)
    vectors = ", AVX-512" if "avx512f" in described else ""
    return f"{len(os.sched_getaffinity(0))} cores of {name[1] if name else platform.machine()}{vectors}"


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of docs/skill.md")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    options = parser.parse_args()
    chosen = options.sections or list(SECTIONS)
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    if not (options.data / "ersst-v5").is_dir():
        parser.error(f"{options.data} has no folder ersst-v5")
    if NEED_R & set(chosen) and not shutil.which("Rscript"):
        parser.error("training and paper need Rscript with the package neuralnet")

    # A setting meant for a service would change what is timed.
    for name in [name for name in os.environ if name.startswith("IOD_") or name == "DATABASE_URL"]:
        del os.environ[name]
    print(processor())
    with TemporaryDirectory(prefix="iod-benchmark-") as scratch:
        os.chmod(scratch, 0o755)
        bench = Bench(options.build.resolve(), options.data.resolve(), Path(scratch))
        for section in chosen:
            print(f"\n## {section}", flush=True)
            SECTIONS[section](bench)


if __name__ == "__main__":
    main()
