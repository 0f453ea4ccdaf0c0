"""Canonical correlation analysis as IRI's Climate Predictability Tool does it (Barnett and Preisendorfer 1987).

Both sides are standardised and cut to their leading principal components, and rain is first turned into
normal scores. The numbers of modes are those with the best cross-validated Kendall's tau, and the
probabilities come from Student's t with the cross-validated error. Unlike CPT, which chooses its modes
with every year in view, this chooses them without the year that it forecasts.
"""

from itertools import product

import numpy as np
from scipy import stats

Array = np.ndarray
X_MODES, Y_MODES, BLOCKS = 8, 3, 5


def components(maps: Array, years: Array, training: Array) -> Array:
    """Every year's leading components, with trend, scale and patterns from the training years."""
    time = np.column_stack([np.ones(len(years)), years - years.mean()])
    anomalies = maps - time @ np.linalg.lstsq(time[training], maps[training])[0]
    anomalies /= anomalies[training].std(axis=0)
    products = anomalies @ anomalies[training].T
    variances, vectors = np.linalg.eigh(products[training])
    return (products @ vectors / variances.clip(1e-9))[:, ::-1][:, :X_MODES]


def predict(x: Array, y: Array, new: Array, modes: tuple[int, int, int]) -> Array:
    """The first column of y for each row of `new`."""
    x_modes, y_modes, pairs = modes
    centre = x.mean(axis=0)
    whitened, triangle = np.linalg.qr((x - centre)[:, :x_modes])
    scores, sizes, patterns = np.linalg.svd(y - y.mean(axis=0), full_matrices=False)
    left, correlations, right = np.linalg.svd(whitened.T @ scores[:, :y_modes])
    coupling = left[:, :pairs] * correlations[:pairs] @ right[:pairs]
    inputs = (new - centre)[:, :x_modes] @ np.linalg.inv(triangle)
    return y[:, 0].mean() + inputs @ coupling @ (sizes * patterns[:, 0])[:y_modes]


def cross_validate(x: Array, y: Array, modes: tuple[int, int, int]) -> Array:
    forecasts = np.empty(len(x))
    for block in range(BLOCKS):
        hidden = np.arange(len(x)) % BLOCKS == block
        forecasts[hidden] = predict(x[~hidden], y[~hidden], x[hidden], modes)
    return forecasts


def forecast(maps: Array, rain: Array, years: Array, year: int, terciles: Array) -> Array:
    """The median total's departure from climatology's, and the chances of below and above normal.

    `maps` and `rain` have a row per year, and the first column of `rain` is the one to forecast.
    """
    training = (years != year) & (years != year + 1)
    count = training.sum()
    x = components(maps, years, training)
    y = stats.norm.ppf(stats.rankdata(rain[training], axis=0) / (count + 1))
    y_modes = range(1, min(Y_MODES, y.shape[1]) + 1)
    choices = [m for m in product(range(1, X_MODES + 1), y_modes, y_modes) if m[2] <= min(m[:2])]
    past = {modes: cross_validate(x[training], y, modes) for modes in choices}
    best = max(choices, key=lambda modes: stats.kendalltau(past[modes], y[:, 0]).statistic)
    [score] = predict(x[training], y, x[years == year], best)
    freedom = count - best[0] - 1
    error = stats.t(freedom, score, np.sqrt(np.mean((past[best] - y[:, 0]) ** 2)))
    totals, scores = np.sort(rain[training, 0]), np.sort(y[:, 0])
    lower, upper = np.interp(terciles, totals, scores)
    departure = np.interp(score, scores, totals) - np.median(totals)
    return np.array([departure, error.cdf(lower), error.sf(upper)])
