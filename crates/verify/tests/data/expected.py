"""Writes cases.csv and expected.csv: what xskillscore, scores and SciPy make of a few samples.

Run it from this folder after `pip install xskillscore scores scipy`. The committed files come
from xskillscore 0.0.29 and scores 2.7.0. A score is named by its place in the JSON of `Scores`.
"""

from collections.abc import Callable, Iterator
from typing import SupportsFloat

import numpy as np
import pandas as pd
import scores
import xarray as xr
import xskillscore as xs
from scipy import integrate, stats

Named = Iterator[tuple[str, SupportsFloat]]
Curve = Callable[[np.ndarray | float], np.ndarray]
rng = np.random.default_rng(2020)


def simulate(years: np.ndarray, signal: float, decimals: int) -> pd.DataFrame:
    noise = rng.normal(size=(3, len(years)))
    reference = 0.004 * (years - 2000)
    table = {
        "year": years,
        "mean": reference + 0.05 + signal * noise[0] + 0.25 * noise[1],
        "spread": 0.35 + 0.03 * noise[2],
        "observed": reference - 0.03 + 0.5 * noise[0],
        "reference": reference,
        "climate_spread": 0.5,
        "threshold": 0.4,
        "skew": 0.0,
    }
    return pd.DataFrame(table).round(decimals)


def samples() -> dict[str, pd.DataFrame]:
    years = np.arange(1982, 2019)
    # One decimal repeats probabilities, and puts values on the thresholds.
    ties = simulate(years, 0.2, 1).assign(spread=0.3, reference=0.0)
    gaps = simulate(np.repeat(years[:16], 3), 0.3, 3)
    gaps.loc[[0, 1, 2, 7], "observed"] = np.nan
    gaps.loc[[11, 30], "mean"] = np.nan
    constant = simulate(years[:12], 0.0, 3).assign(mean=0.125, spread=0.5, reference=0.0)
    plain = simulate(years, 0.2, 3)
    skewed = plain.assign(skew=np.linspace(-0.6, 0.6, len(years)).round(3), spread=plain.spread / 2)
    return {"plain": plain, "ties": ties, "gaps": gaps, "constant": constant, "skewed": skewed}


def phases(cases: xr.Dataset, mean: str, spread: str) -> dict[str, xr.DataArray]:
    normal = stats.norm(cases[mean], cases[spread])
    negative = cases.observed.copy(data=normal.cdf(-cases.threshold))
    positive = cases.observed.copy(data=normal.sf(cases.threshold))
    return {"negative": negative, "neutral": 1 - negative - positive, "positive": positive}


def in_phase(cases: xr.Dataset, column: str) -> dict[str, xr.DataArray]:
    negative, positive = cases[column] <= -cases.threshold, cases[column] >= cases.threshold
    return {"negative": negative, "neutral": ~negative & ~positive, "positive": positive}


def contingency(forecast: xr.DataArray, observed: xr.DataArray) -> Named:
    table = scores.categorical.BinaryContingencyManager(forecast * 1.0, observed * 1.0)
    yield "hit_rate/value", table.hit_rate()
    yield "false_alarm_ratio/value", table.false_alarm_ratio()


def deterministic(cases: xr.Dataset) -> Named:
    """Gaps are still in `cases`, so these show the peers' own rule for them."""
    f, o = cases["mean"] - cases.reference, cases.observed - cases.reference
    r = xs.pearson_r(f, o, skipna=True)
    yield "acc/value", r
    yield "rmse/value", scores.continuous.rmse(f, o)
    yield "bias/value", scores.continuous.additive_bias(f, o)
    yield "msss/value", 1 - scores.continuous.mse(f, o) / scores.continuous.mse(0 * f, o)
    f, o = f.where(o.notnull()), o.where(f.notnull())
    yield "rank_correlation/value", stats.spearmanr(f, o, nan_policy="omit").statistic
    yield "msss_terms/potential/value", r**2
    yield "msss_terms/conditional_bias/value", (r - f.std() / o.std()) ** 2
    yield "msss_terms/unconditional_bias/value", ((f - o).mean() / o.std()) ** 2
    yield "msss_terms/reference_bias/value", (o.mean() / o.std()) ** 2
    extreme = abs(o) >= cases.climate_spread
    yield "sign_hit_rate/value", dict(contingency(f * o > 0, extreme))["hit_rate/value"]


def probabilistic(cases: xr.Dataset) -> Named:
    def stacked(by_phase: dict[str, xr.DataArray]) -> xr.DataArray:
        return xr.concat(list(by_phase.values()), "category") * 1.0

    def losses(mean: str, spread: str) -> tuple[float, float]:
        given = stacked(in_phase(cases, "observed")), stacked(phases(cases, mean, spread))
        rps = xs.rps(*given, category_edges=None, dim="index", input_distributions="p")
        return xs.crps_gaussian(cases.observed, cases[mean], cases[spread]), rps

    ours, climatology = losses("mean", "spread"), losses("reference", "climate_spread")
    for name, loss, base in zip(["crps", "rps"], ours, climatology, strict=True):
        yield f"{name}/value", loss
        yield f"{name}s/value", 1 - loss / base
    edges = stats.norm(cases.reference, cases.climate_spread).ppf([[1 / 3], [2 / 3]])
    came_below = cases.observed.to_numpy() < edges
    error = (stats.norm(cases["mean"], cases.spread).cdf(edges) - came_below) ** 2
    yield (
        "tercile_rpss/value",
        1 - error.sum() / (([[1 / 3], [2 / 3]] - came_below * 1.0) ** 2).sum(),
    )
    for level in [50, 90]:
        low, high = stats.norm(cases["mean"], cases.spread).interval(level / 100)
        yield f"coverage_{level}/value", ((low <= cases.observed) & (cases.observed <= high)).mean()
    called, came = (
        xr.concat([in_phase(cases, column)[phase] for phase in ["negative", "positive"]], "event")
        for column in ["mean", "observed"]
    )
    yield from contingency(called, came)


def of_phase(cases: xr.Dataset, phase: str) -> Named:
    event = in_phase(cases, "observed")[phase]
    probability = phases(cases, "mean", "spread")[phase]
    climatology = phases(cases, "reference", "climate_spread")[phase]
    yield "events", event.sum()
    yield from contingency(in_phase(cases, "mean")[phase], event)
    brier = xs.brier_score(event, probability)
    yield "brier/value", brier
    yield "brier_skill/value", 1 - brier / xs.brier_score(event, climatology)
    yield "roc_area/value", scores.probability.roc_auc(probability, event * 1.0)
    curve = scores.plotdata.roc(probability, event * 1.0, np.arange(11) / 10)
    for point in range(11 if event.any() else 0):
        at = curve.sel(threshold=point / 10)
        yield f"roc_curve/{point}/hit_rate", at.POD
        yield f"roc_curve/{point}/false_alarm_rate", at.POFD
    for number, frequency in enumerate(xs.reliability(event, probability)):
        yield f"reliability/{number}/frequency/value", frequency
        yield f"reliability/{number}/n", frequency.samples


def two_piece_normal(mean: float, spread: float, skew: float) -> tuple[Curve, Curve]:
    """Its distribution function and the inverse, from a mixture of two half-normal distributions."""
    lower, upper = stats.halfnorm(scale=1 - skew), stats.halfnorm(scale=1 + skew)
    below, above = (1 - skew) / 2, (1 + skew) / 2
    centre = above * upper.mean() - below * lower.mean()
    scale = spread / np.sqrt(below * lower.moment(2) + above * upper.moment(2) - centre**2)

    def cdf(x: np.ndarray | float) -> np.ndarray:
        z = (x - mean) / scale + centre
        return below * lower.sf(-z) + above * upper.cdf(z)

    def quantile(p: np.ndarray | float) -> np.ndarray:
        z = np.where(p < below, -lower.isf(p / below), upper.ppf((p - below) / above))
        return mean + scale * (z - centre)

    return cdf, quantile


def tails(table: pd.DataFrame) -> Named:
    curves = list(map(two_piece_normal, table["mean"], table.spread, table["skew"]))
    observed, levels = table.observed.to_numpy(), np.array([0.01, 0.05, 0.95, 0.99])
    ours = np.array([quantile(levels) for _, quantile in curves]).T
    climatology = stats.norm(table.reference, table.climate_spread).ppf(levels[:, None])

    def loss(quantiles: np.ndarray) -> float:
        forecasts = (xr.DataArray(values) for values in quantiles)
        score = scores.continuous.quantile_score
        return np.mean(list(map(score, forecasts, [xr.DataArray(observed)] * 4, levels)))

    yield "tail_score/value", loss(ours)
    yield "tail_skill/value", 1 - loss(ours) / loss(climatology)
    departure = (table["mean"] - table.reference).to_numpy()
    leans = {"positive": departure >= 0.2, "neither": abs(departure) < 0.2}
    for lean, among in {**leans, "negative": departure <= -0.2}.items():
        yield f"leaning_{lean}/n", among.sum()
        yield f"leaning_{lean}/below_q05/value", pd.Series(observed < ours[1])[among].mean()
        yield f"leaning_{lean}/above_q95/value", pd.Series(observed > ours[2])[among].mean()
    yield "positive/strong_events", (observed >= 0.8).sum()
    yield "negative/strong_events", (observed <= -0.8).sum()
    yield "positive/strong_events_expected", sum(1 - cdf(0.8) for cdf, _ in curves)
    yield "negative/strong_events_expected", sum(cdf(-0.8) for cdf, _ in curves)


def skewed(table: pd.DataFrame) -> Named:
    """The peers have no such distribution, so the CRPS is integrated."""
    curves = list(map(two_piece_normal, table["mean"], table.spread, table["skew"]))
    observed = table.observed.to_numpy()

    def crps(cdf: Curve, outcome: float) -> float:
        below, above = np.linspace(-4, outcome, 20_001), np.linspace(outcome, 4, 20_001)
        shortfall = integrate.simpson(cdf(below) ** 2, x=below)
        return shortfall + integrate.simpson((1 - cdf(above)) ** 2, x=above)

    yield "crps/value", np.mean(list(map(crps, (cdf for cdf, _ in curves), observed)))
    positive = np.array([1 - cdf(0.4) for cdf, _ in curves])
    yield "positive/brier/value", np.mean((positive - (observed >= 0.4)) ** 2)
    low, high = np.array([quantile(np.array([0.25, 0.75])) for _, quantile in curves]).T
    yield "coverage_50/value", np.mean((low <= observed) & (observed <= high))


def intervals(table: pd.DataFrame) -> Named:
    """SciPy's percentile bootstrap of whole years. Its draws differ from ours."""
    f, o = (
        table[column].to_numpy() - table.reference.to_numpy() for column in ["mean", "observed"]
    )
    rows = list(table.reset_index().groupby("year").indices.values())

    def statistics(years: np.ndarray) -> list[float]:
        at = np.concatenate([rows[year] for year in years])
        mse = np.mean((f[at] - o[at]) ** 2)
        return [np.corrcoef(f[at], o[at])[0, 1], mse**0.5, 1 - mse / np.mean(o[at] ** 2)]

    years = (np.arange(len(rows)),)
    settings = {"confidence_level": 0.9, "method": "percentile", "n_resamples": 50_000, "rng": rng}
    ends = stats.bootstrap(years, statistics, vectorized=False, **settings).confidence_interval
    for name, low, high in zip(["acc", "rmse", "msss"], ends.low, ends.high, strict=True):
        yield f"{name}/low", low
        yield f"{name}/high", high


def expected(name: str, table: pd.DataFrame) -> Named:
    complete = table.dropna()
    yield "n", len(complete)
    yield from deterministic(table.to_xarray())
    yield from tails(complete)
    if name == "skewed":
        yield from skewed(complete)
        return
    yield from probabilistic(complete.to_xarray())
    for phase in ["negative", "positive"]:
        for score, value in of_phase(complete.to_xarray(), phase):
            yield f"{phase}/{score}", value
    if name in ["plain", "gaps"]:
        yield from intervals(complete)


if __name__ == "__main__":
    tables = samples()
    cases = pd.concat(tables, names=["sample"]).droplevel(1)
    cases.to_csv("cases.csv", na_rep="NaN")
    rows = [(name, key, float(x)) for name, t in tables.items() for key, x in expected(name, t)]
    values = pd.DataFrame(rows, columns=["sample", "score", "value"])
    values.to_csv("expected.csv", index=False, na_rep="NaN", float_format="%.12g")
