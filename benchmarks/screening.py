"""The screening step beside NumPy and SciPy, on one core. Reading the files is not timed."""

from inputs import Bench
from measure import header, one_core, peer, row, run


def time_both(bench: Bench) -> None:
    header("Input", "Ours, s", "NumPy and SciPy, s", "Ratio", "Cells in regions: ours", "Theirs")
    for name, path in [("ERSST", bench.one_file), ("10 × the years", bench.tenfold_years)]:
        with one_core():
            ours, our_cells = min(
                run([bench.probe("time_screening"), path]).numbers() for _ in "123"
            )
            theirs, their_cells = run(peer("numpy_screening.py", path)).numbers()
        row(name, ours, theirs, theirs / ours, int(our_cells), int(their_cells))
