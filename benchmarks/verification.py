"""`iod verify` beside xskillscore, with 1,000 resamples of the years, on one core."""

import json
from pathlib import Path

from inputs import Bench
from measure import best, header, one_core, peer, row, run


def hindcasts(bench: Bench, source: str, years: str) -> Path:
    """Every monthly target from every init, all observed."""
    path = bench.scratch / "hindcasts.csv"
    options = ["--method=persistence", "--targets=1-12", f"--verify={years}", f"--out={path}"]
    run([bench.iod, "hindcast", source, *options])
    return path


def time_both(bench: Bench) -> None:
    header("Input", "`iod verify`, s", "xskillscore, s", "Ratio", "With its imports, s", "Ratio")
    for name, source, years in [
        ("The sample, 40 years", "--sample", "1981-2020"),
        ("ERSST, 69 years", f"--sst={bench.ersst}", "1949-2017"),
        ("10 × the years", f"--sst={bench.tenfold_years}", "1319-2017"),
    ]:
        path = hindcasts(bench, source, years)
        with one_core():
            ours = best(9, [bench.iod, "verify", path, "--format=json", "--threads=1"])
            theirs, acc = run(peer("xskillscore_scores.py", path, "3")).numbers()
            whole = best(2, peer("xskillscore_scores.py", path, "1")).seconds
        own_acc = json.loads(ours.output)["systems"][0]["months"]["mean"]["acc"]["value"]
        assert abs(own_acc - acc) < 1e-9, "the mean ACC differs"
        row(name, ours.seconds, theirs, theirs / ours.seconds, whole, whole / ours.seconds)
