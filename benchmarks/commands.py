"""Each command on all cores, and how its time and memory follow the size of its input."""

from inputs import Bench
from measure import header, row, with_memory

# The last seven folds alone, so that more years make each fold larger but add none.
HINDCAST = ["hindcast", "--init=7", "--verify=2012-2018"]


def time_all(bench: Bench) -> None:
    def show(name: str, *arguments: str) -> None:
        row(name, *min(with_memory([bench.iod, *arguments]) for _ in range(2)))

    real, out = [f"--sst={bench.ersst}", *bench.heights], bench.scratch / "paper"
    header("Command", "Seconds", "MB at most")
    for data, source in [("the sample", ["--sample"]), ("ERSST and heights", real)]:
        show(f"`iod forecast`, {data}", "forecast", *source)
        show(f"`iod regions --init 4`, {data}", "regions", "--init=4", *source)
    show(
        "`iod reproduce --members 8`, the sample",
        "reproduce",
        "--sample",
        "--members=8",
        f"--out={out}",
    )

    header("`iod hindcast`, seven folds of ERSST", "Seconds", "MB at most")
    show("As it is", *HINDCAST, f"--sst={bench.one_file}")
    show("10 × the grid cells", *HINDCAST, f"--sst={bench.tenfold_cells}")
    show("10 × the members", *HINDCAST, f"--sst={bench.one_file}", "--members=5000")
    show("10 × the years", *HINDCAST, f"--sst={bench.tenfold_years}")
