"""Times the paper's whole hindcast on one thread, beside R's neuralnet on a sample of its fits."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import problems
from run import run, time_r

FOLDS = 70


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("iod", help="the iod binary")
    parser.add_argument("data", type=Path, help="a folder with ersst-v5/ and indices/")
    arguments = parser.parse_args()
    data = arguments.data

    per_member = sum(time_r(problem)[1] for problem in problems.load(data, sst_only=True))
    r = per_member * problems.MEMBERS * FOLDS
    options = "--method paper --protocol paper --years 1949-2018 --detrend --threads 1"
    files = [
        "--sst",
        data / "ersst-v5",
        "--observed",
        data / "indices/dmi.had.long.csv",
    ]
    with TemporaryDirectory() as folder:
        command = [arguments.iod, "hindcast", *options.split(), *map(str, files)]
        _, ours = run([*command, "--out", f"{folder}/hindcast.csv"])
    print(f"Ours {ours:.0f} s, R {r / 3600:.1f} h by its sample: {r / ours:.0f} times as fast")


if __name__ == "__main__":
    main()
