"""Writes rain.json: rainfall distributions by numerical integration, and SciPy's false discovery control.

Run it from this folder after `pip install numpy scipy`. It follows the equation at the top of src/rain.rs.
"""

import json
from pathlib import Path

import numpy as np
from scipy import stats

KNOT = stats.norm.ppf(2 / 3)
# Lower and upper tercile, dry and wet tail, rain that has fallen, mean and spread of the score.
FORECASTS = [
    [150.0, 230.0, 0.7, 1.1, 0.0, 0.0, 1.0],
    [150.0, 230.0, 0.7, 1.1, 0.0, 1.3, 0.6],
    [4.0, 30.0, 1.5, 1.2, 210.0, -0.8, 0.9],
    [0.0, 6.0, 0.4, 1.3, 95.0, 0.2, 1.1],
    [0.0, 0.0, 0.1, 0.9, 40.0, 0.3, 0.8],
]
SCORES = np.linspace(-9, 9, 2_000_001)
WEIGHTS = stats.norm.pdf(SCORES) / stats.norm.pdf(SCORES).sum()


def describe(numbers: list[float]) -> dict[str, object]:
    lower, upper, dry, wet, fallen, mean, spread = numbers
    low, high = np.cbrt([lower, upper])
    knots = [-50 - KNOT, -KNOT, KNOT, KNOT + 50], [low - 50 * dry, low, high, high + 50 * wet]
    totals = fallen + np.interp(mean + spread * SCORES, *knots).clip(0) ** 3
    below = np.cumsum(WEIGHTS) - WEIGHTS / 2
    outcomes = fallen + np.array([-5, 0, 2, 20, 180, 700])
    half_gap = WEIGHTS @ (totals * (2 * below - 1))
    return {
        "numbers": numbers,
        "moments": [WEIGHTS @ totals, np.sqrt(np.cov(totals, aweights=WEIGHTS, ddof=0))],
        "quantiles": list(np.interp([0.01, 0.25, 0.5, 0.95], below, totals)),
        "outcomes": list(outcomes),
        "cdf": [WEIGHTS @ (totals <= x) for x in outcomes],
        "exceedance": [WEIGHTS @ (totals >= x) for x in outcomes],
        "crps": [WEIGHTS @ abs(totals - x) - half_gap for x in outcomes],
    }


if __name__ == "__main__":
    r = np.random.default_rng(5).normal(0.15, 0.22, 40).round(3)
    p = stats.t(35).sf(r * np.sqrt(35 / (1 - r**2)))
    found = stats.false_discovery_control(p) <= 0.05
    assert 0 < found.sum() < (p <= 0.05).sum()
    expected = {
        "forecasts": list(map(describe, FORECASTS)),
        "correlations": list(r),
        "found": found.tolist(),
    }
    Path("rain.json").write_text(json.dumps(expected) + "\n")
