"""The network trainer beside JAX and R's neuralnet, on one core."""

import json
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from inputs import REAL_YEARS, Bench
from measure import PEERS, Command, header, one_core, peer, row, run
from networks import MEMBERS, Problem, load


def time_ours(bench: Bench, problem: Problem, *options: str) -> tuple[float, list[float]]:
    """Microseconds per member and step, and a fingerprint: steps, failures and a prediction."""
    command: Command = [bench.probe("time_training"), *options]
    seconds, *result = min(run(command, problem.as_json()).numbers() for _ in range(2))
    return 1e6 * seconds / result[0], result


def time_jax(problems: list[Problem]) -> list[float]:
    return run(peer("jax_training.py"), "\n".join(p.as_json() for p in problems)).numbers()


def time_r(problem: Problem) -> tuple[float, float]:
    """Microseconds per member and step, and seconds per member."""
    rows = np.column_stack([problem.inputs, problem.target])
    table = "".join(",".join(map(str, values)) + "\n" for values in rows)
    command = ["Rscript", str(PEERS / "neuralnet.R"), problem.layers]
    seconds, steps, members = run(command, table).numbers()
    return 1e6 * seconds / steps, seconds / members


def networks(bench: Bench) -> None:
    problems, has_avx512 = load(bench.data), "avx512f" in Path("/proc/cpuinfo").read_text()
    with one_core():
        fastest = min(run([bench.probe("peak_rate")]) for _ in range(3))
        peak = fastest.numbers()[0] / fastest.seconds
        print(f"\nMicroseconds per member and step. The peak is {peak / 1e9:.0f} GFLOP/s.")
        header("Network", "Steps", "Ours", "AVX2", "JAX", "R", "× JAX", "× R", "% of peak")
        results = []
        for problem, jax in zip(problems, time_jax(problems), strict=True):
            ours, result = time_ours(bench, problem)
            avx2, same = time_ours(bench, problem, "avx2") if has_avx512 else (ours, result)
            assert same == result, "AVX2 gives other bits"
            r, share = time_r(problem)[0], 1e8 * problem.product_operations() / ours / peak
            results.append([ours, avx2, jax, r, jax / ours, r / ours, share])
            row(problem.name(), round(result[0] / MEMBERS), *results[-1])
        row("Geometric mean", "", *map(geometric_mean, zip(*results, strict=True)))

        header("Every third network, with", "Steps", "Ours", "JAX", "× JAX")
        for size, larger in [
            ("Its own size", problems[::3]),
            ("10 × the members", [problem.with_tenfold_members() for problem in problems[::3]]),
            ("10 × the rows", [problem.with_tenfold_rows() for problem in problems[::3]]),
        ]:
            timed = [time_ours(bench, problem) for problem in larger]
            ours = geometric_mean(time for time, _ in timed)
            steps = geometric_mean(result[0] for _, result in timed) / larger[0].members
            jax = geometric_mean(time_jax(larger))
            row(size, round(steps), ours, jax, jax / ours)


def whole_hindcast(bench: Bench) -> None:
    """R would take a day, so a sample of each network's fits stands for the rest."""
    options = "--method paper --protocol paper --years 1949-2018 --detrend --threads 1"
    data = [f"--sst={bench.ersst}", f"--observed={bench.data}/indices/dmi_had_long.data"]
    with one_core():
        per_member = sum(time_r(problem)[1] for problem in load(bench.data, sst_only=True))
        ours = run([bench.iod, "hindcast", *options.split(), *data, "--format=json"])
    assert json.loads(ours.output)["total"] >= 21 * REAL_YEARS
    r = per_member * MEMBERS * REAL_YEARS
    header("`iod hindcast`, s", "R, hours", "× R")
    row(ours.seconds, r / 3600, r / ours.seconds)
