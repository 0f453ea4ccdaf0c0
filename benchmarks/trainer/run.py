"""Times our trainer, JAX and R's neuralnet on the paper's 21 networks, on one core."""

import argparse
import json
import os
import resource
import subprocess
from importlib.metadata import version
from pathlib import Path
from statistics import geometric_mean

import jax_peer
import numpy as np
import problems
from problems import MEMBERS, ROOT, Problem


def run(command: list[str], text: str = "") -> tuple[list[float], float]:
    """The numbers that the command prints, and the CPU seconds of its whole process."""

    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = cpu_seconds()
    done = subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True)
    return [float(word) for word in done.stdout.split()], cpu_seconds() - start


def build(profile: str) -> dict[str, str]:
    """The path of each of the crate's examples."""
    command = [
        "cargo",
        "build",
        "--package=iod-ann",
        "--examples",
        f"--profile={profile}",
    ]
    output = subprocess.check_output([*command, "--message-format=json"], cwd=ROOT)
    messages = map(json.loads, output.splitlines())
    return {m["target"]["name"]: m["executable"] for m in messages if m.get("executable")}


def time_ours(program: str, problem: Problem) -> tuple[float, float, float]:
    """Seconds per member and step, steps per member, and failed members."""
    request = {
        "layers": problem.layers,
        "members": MEMBERS,
        "inputs": problem.inputs.tolist(),
        "target": problem.target.tolist(),
    }
    (steps, failed), seconds = min(run([program], json.dumps(request)) for _ in range(2))
    return seconds / steps, steps / MEMBERS, failed


def time_r(problem: Problem) -> tuple[float, float]:
    """Seconds per member and step, and per member."""
    rows = np.column_stack([problem.inputs, problem.target])
    table = "".join(",".join(map(str, row)) + "\n" for row in rows)
    script = Path(__file__).with_name("neuralnet.R")
    (seconds, steps, members), _ = run(["Rscript", str(script), problem.layers], table)
    return seconds / steps, seconds / members


def product_operations(problem: Problem) -> float:
    """The multiplications and additions that a step's matrix products cannot do without.

    A weight is used forwards, for its gradient and, after the first layer, to pass the error back.
    """
    rows = len(problem.target)
    distinct_rows = rows * (1 - (1 - 1 / rows) ** rows)
    first, *later = [sources * units for sources, units in problem.connections()]
    return 2 * distinct_rows * (2 * first + 3 * sum(later))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="a folder with ersst-v5/ and indices/dmi.had.long.csv"
    )
    parser.add_argument("--profile", default="release", help="Cargo's (default: release)")
    arguments = parser.parse_args()
    networks = problems.load(arguments.data)
    programs = build(arguments.profile)

    # JAX starts its threads at its first computation, so they inherit this, as the programs do.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    (operations,), seconds = min(run([programs["peak_rate"]]) for _ in range(3))
    peak = operations / seconds
    print(f"Peak {peak / 1e9:.0f} GFLOP/s, JAX {version('jax')}. µs per member and step:\n")

    print(
        "| Init | Target | Hidden | Inputs | Steps | Failed",
        "| Ours | JAX | R | × JAX | × R | Of peak |",
    )
    print("|---" * 12 + "|")
    figures = "{:.3f} | {:.2f} | {:.0f} | {:.1f} | {:.0f} | {:.0%} |"
    results = []
    for problem in networks:
        ours, steps, failed = time_ours(programs["time_training"], problem)
        jax, r = jax_peer.seconds_per_step(problem), time_r(problem)[0]
        share = product_operations(problem) / ours / peak
        results.append([1e6 * ours, 1e6 * jax, 1e6 * r, jax / ours, r / ours, share])
        print(
            f"| {problem.init} | {problem.target_month} | {problem.layers} |",
            f"{problem.inputs.shape[1]} | {steps:.0f} | {failed:.0f} |",
            figures.format(*results[-1]),
            flush=True,
        )
    print(
        "| Geometric mean | | | | | |",
        figures.format(*map(geometric_mean, zip(*results))),
    )


if __name__ == "__main__":
    main()
