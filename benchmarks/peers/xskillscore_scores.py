"""Scores a hindcast CSV with xskillscore, with 1,000 resamples of the years.

It computes the scores that it can resample as arrays: ACC, RMSE, bias, MSSS, and the CRPS, RPS and two
Brier scores with their skill scores. It leaves out hit rates, ROC, reliability, coverage and the pooled
scores. The arguments are the file and a number of runs; it prints the best time and the mean ACC.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
import xskillscore as xs
from scipy.special import ndtr

RESAMPLES = 1000


def losses(cases: xr.Dataset, mean: xr.DataArray, spread: xr.DataArray) -> xr.DataArray:
    """Each forecast's squared error, CRPS, Brier scores and RPS."""
    observed, edge = cases.observed, cases.threshold
    negative = xs.brier_score(observed <= -edge, ndtr((-edge - mean) / spread), dim=[])
    positive = xs.brier_score(observed >= edge, ndtr((mean - edge) / spread), dim=[])
    crps = xs.crps_gaussian(observed, mean, spread, dim=[])
    return xr.concat(
        [(mean - observed) ** 2, crps, negative, positive, negative + positive], "score"
    )


def scores(cases: xr.Dataset) -> xr.DataArray:
    own = cases.own.mean("year")
    skill = 1 - own / cases.climate.mean("year")
    acc = xs.pearson_r(cases.departure, cases.outcome, dim="year")
    bias = xs.me(cases.departure, cases.outcome, dim="year")
    return xr.concat([acc.expand_dims("score"), bias.expand_dims("score"), own, skill], "score")


def peer(path: Path) -> tuple[float, float]:
    """Seconds, and the mean ACC over the cells."""
    start = time.perf_counter()
    table = pd.read_csv(path)
    table = table.assign(year=table.init.str[:4], cell=table.init.str[5:] + table.target.str[4:])
    columns = [
        "forecast",
        "spread",
        "observed",
        "reference",
        "departure",
        "climate_spread",
        "threshold",
    ]
    cases = table.set_index(["cell", "year"])[columns].to_xarray()
    parts = {
        "departure": cases.departure,
        "outcome": cases.observed - cases.reference,
        "own": losses(cases, cases.forecast, cases.spread),
        "climate": losses(cases, cases.reference, cases.climate_spread),
    }
    sample = xr.Dataset(parts)
    resampled = xs.resample_iterations_idx(sample, RESAMPLES, "year")
    intervals = scores(resampled).quantile([0.05, 0.95], "iteration")
    assert np.isfinite(intervals).all()
    acc = float(scores(sample)[0].mean())
    return time.perf_counter() - start, acc


if __name__ == "__main__":
    print(*min(peer(Path(sys.argv[1])) for _ in range(int(sys.argv[2]))))
