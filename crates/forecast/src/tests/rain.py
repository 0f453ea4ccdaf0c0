"""Writes rain.json: a place's forecasts by the equations in ../rain/, with a fresh fit for each year left out.

It takes its ocean from reference.py, and persistence as the forecast of the indices. Run it from this folder.
"""

import json
from pathlib import Path

import numpy as np
from reference import (
    EAST,
    INIT,
    MONTHS,
    RELATIVE_SST,
    SST,
    WEST,
    Array,
    box_mean,
    departures,
    map_features,
    noise,
    signal,
    withheld,
)
from scipy.stats import multivariate_normal, norm, rankdata

# From 1983 on, with a gap, and with ties.
RAIN = withheld(
    np.round(40 * np.exp(0.3 * signal(1) + 2 * np.array([noise(10, m, 0) for m in MONTHS]))), 24
)
RAIN[10 * 12 : 11 * 12] = np.nan
BASE = range(1991, 2011)
west, east, nino = (departures(box_mean(SST, box)) for box in (WEST, EAST, (-5, 5, 190, 240)))
INDICES = np.column_stack([west - east, nino, (west + east) / 2])


def climate(totals: Array, in_base: Array) -> list[float]:
    terciles, roots = np.quantile(totals[in_base], [1 / 3, 2 / 3]), np.cbrt(totals)
    offsets, tails = roots - roots.mean(), []
    for side, tercile in zip([-1, 1], terciles, strict=True):
        sigma = np.sqrt(2 * np.sum(offsets[side * offsets > 0] ** 2) / (len(roots) - 1))
        reach = norm.ppf(0.95) * sigma * np.sqrt(1 + 1 / in_base.sum() + 2 / len(roots))
        outer = roots[in_base].mean() + side * reach
        tails.append(
            max(side * (outer - np.cbrt(tercile)) / np.diff(norm.ppf([2 / 3, 0.95]))[0], sigma / 4)
        )
    return [*terciles, *tails]


def patterns() -> Array:
    """The leading components of every year's map and its change, by singular value decomposition."""
    inits = MONTHS[(MONTHS % 12 == INIT % 12) & ~np.isnan(west)]
    features = map_features(RELATIVE_SST, 1.0)[inits]
    for part, weight in zip(np.hsplit(features, 2), [1.0, 0.7], strict=True):
        part *= np.sqrt(weight / np.mean(np.sum(part**2, axis=1)))
    vectors, sizes, _ = np.linalg.svd(features, full_matrices=False)
    components = np.full((len(MONTHS), 16), np.nan)
    components[inits] = (vectors * sizes)[:, :16]
    return components


def ridge(fitted: Array, inputs: Array, z: Array, penalty: float) -> Array:
    """The forecast from each row of `inputs`, whose last is the fold's own year."""

    def slopes(rows: Array) -> Array:
        x = fitted[rows] - fitted[rows].mean(axis=0)
        return np.linalg.solve(x.T @ x + penalty * np.eye(x.shape[1]), x.T @ z[rows])

    centred = inputs - fitted.mean(axis=0)
    return np.array([row @ slopes(np.arange(len(z)) != year) for year, row in enumerate(centred)])


def bayes_factor(x: Array, z: Array, penalty: float) -> float:
    """The ratio of two normal likelihoods, each at its best variance."""
    x = x - x.mean(axis=0)
    shape = np.eye(len(z)) + x @ x.T / penalty
    variance = z @ np.linalg.solve(shape, z) / len(z)
    return np.exp(multivariate_normal(cov=variance * shape).logpdf(z) - norm.logpdf(z).sum())


def forecast(steps: Array) -> list[float]:
    """`steps` lead from the init to the season's months."""
    inits = np.array(
        [t for t in MONTHS[INIT % 12 : -steps[-1] : 12] if not np.isnan(RAIN[t + steps].sum())]
    )
    in_base, rest = np.isin(1981 + inits // 12, BASE), steps[steps > 0]
    totals, rests = (RAIN[inits[:, None] + months].sum(axis=1) for months in (steps, rest))
    climates = climate(totals, in_base) + climate(rests, in_base)

    has_map = ~np.isnan(west[inits])
    inits, rests, in_base = inits[has_map], rests[has_map], in_base[has_map]
    z = norm.ppf((rankdata(rests) - 0.5) / len(rests))
    z = (z - z.mean()) / z.std()
    observed, starts, maps = INDICES[inits[:, None] + rest].mean(axis=1), [*inits, INIT], patterns()
    scale = observed.std(axis=0)
    by_indices = ridge(observed / scale, INDICES[starts] / scale, z, 5)
    odds = (bayes_factor(observed / scale, z, 5) + bayes_factor(maps[inits], z, 4)) / 2
    *past, now = 0.65 * odds / (1 + odds) * (by_indices + ridge(maps[inits], maps[starts], z, 4))
    score = [now - np.array(past)[in_base].mean(), np.sqrt(np.mean((z - past) ** 2))]
    return [*climates, RAIN[INIT + steps[steps <= 0]].sum(), *score]


if __name__ == "__main__":
    seasons = {str(first): forecast(np.arange(first, first + 3)) for first in (-1, 1, 5)}
    Path("rain.json").write_text(json.dumps(seasons, indent=1) + "\n")
