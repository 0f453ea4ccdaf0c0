"""Writes reference.json: the linear families, the weights, the averaging and the calibration, in NumPy and SciPy.

It follows the equations at the top of each Rust file and shares no code with them. Run it from this
folder after `pip install numpy scipy`. A series is an array of months with NaN for a gap.
"""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.optimize import nnls
from scipy.stats import linregress

Array = np.ndarray
# Fits on the visible months, and gives leads 1 to 9 from any init.
Family = Callable[[Array], Callable[[int], Array]]

MONTHS: Array = np.arange(34 * 12)
INIT = 19 * 12 + 4
LEADS: Array = np.arange(1, 10)
LAT, LON = np.meshgrid(np.arange(-35.0, 40, 10), np.arange(5.0, 360, 10), indexing="ij")
LAT, LON = LAT.ravel(), LON.ravel()
WEST, EAST = (-10, 10, 50, 70), (-10, 0, 90, 110)


def noise(stream: int, month: int, cell: Array | int) -> Array:
    """The same hash as in mod.rs, from -0.5 to 0.5."""
    key = (stream * 7919 + month * 104729 + np.asarray(cell, dtype=np.int64) * 1299709) % 2147483647
    for _ in range(3):
        key = (key * key + 12345) % 2147483647
    return key / 2147483647 - 0.5


def signal(stream: int) -> Array:
    values = np.zeros(len(MONTHS))
    for month in MONTHS:
        values[month] = 0.85 * values[month - 1] + noise(stream, month, 0)
    return values


def field(stream: int) -> Array:
    """Two persistent patterns, a trend and noise, in single precision."""
    first, second, cells = signal(1), signal(2), np.arange(len(LAT))
    maps = [
        first[month] * (cells % 36 - 18) / 4
        + second[month] * (cells % 5 - 2) / 2
        + month / 500
        + noise(stream, month, cells)
        for month in MONTHS
    ]
    return np.array(maps, dtype=np.float32).astype(float)


def withheld(values: Array, start: int = 0) -> Array:
    values = values.copy()
    values[:start] = values[INIT + 1 : INIT + 13] = np.nan
    return values


def departures(values: Array) -> Array:
    """From a least-squares line per calendar month."""
    table = values.reshape(len(MONTHS), -1)
    result = np.full(table.shape, np.nan)
    for calendar in range(12):
        rows = MONTHS[(MONTHS % 12 == calendar) & ~np.isnan(table[:, 0])]
        design = np.column_stack([np.ones(len(rows)), rows // 12])
        result[rows] = table[rows] - design @ np.linalg.lstsq(design, table[rows])[0]
    return result.reshape(values.shape)


def area(box: tuple[int, ...]) -> Array:
    """Each cell's overlap with the box."""
    south, north, west, east = box
    top, bottom = np.minimum(LAT + 5, north), np.maximum(LAT - 5, south)
    height = np.sin(np.radians(top)) - np.sin(np.radians(bottom))
    return height.clip(0) * (np.minimum(LON + 5, east) - np.maximum(LON - 5, west)).clip(0)


def box_mean(maps: Array, box: tuple[int, ...]) -> Array:
    return maps @ area(box) / area(box).sum()


def rms(values: Array, axis: int | None = None) -> Array:
    return np.sqrt(np.nanmean(values**2, axis=axis))


def later(values: Array, months: int) -> Array:
    return np.concatenate([values[months:], np.full((months, *values.shape[1:]), np.nan)])


def slope(x: Array, y: Array, weight: Array | float = 1.0) -> float:
    return np.nansum(weight * x * y) / np.nansum(weight * x * x + 0 * y)


def gaussian(width: float) -> Array:
    return np.exp(-0.5 * ((LEADS[:, None] - LEADS) / width) ** 2)


SST, SEA_LEVEL = withheld(field(3)), withheld(field(4), start=60)
SERIES = withheld(signal(1) + signal(5), start=96)
OWN_RAW = box_mean(SST, WEST) - box_mean(SST, EAST)
OWN, TARGET = departures(OWN_RAW), departures(0.8 * OWN_RAW + 0.5 * signal(6))
GLOBAL_MEAN = box_mean(SST, (-60, 60, 0, 360))
RELATIVE_SST = SST - GLOBAL_MEAN[:, None]
POOLING = np.select([MONTHS % 12 == INIT % 12, np.isin((MONTHS - INIT) % 12, [1, 11])], [1, 0.5])
OUTCOMES = np.column_stack([later(TARGET, lead) for lead in LEADS])
INITS = MONTHS[(POOLING == 1) & ~np.isnan(TARGET + OUTCOMES[:, 0])]


def system(stream: int, units: float, skill: float) -> Array:
    """Inits by leads, with drift and a trend, from the tenth year on."""
    errors = np.array([noise(stream, month, LEADS) for month in MONTHS])
    return withheld(
        units * (LEADS / 4 + (MONTHS / 500 - skill * signal(1))[:, None] + errors), start=120
    )


SYSTEMS = [system(7, 1.0, 1.0), system(8, 30.0, 1.0), system(9, 1.0, 0.0)]


def cross_validate(family: Family) -> Array:
    """Inits by leads: the outer forecast and the inner ones."""
    result = np.full(OUTCOMES.shape, np.nan)
    result[INIT] = family(np.ones(len(MONTHS)))(INIT)
    for block in range(5):
        inits = INITS[np.arange(len(INITS)) // 3 % 5 == block]
        hidden = np.isin(MONTHS, inits[:, None] + np.arange(1, 13))
        model = family(np.where(hidden, np.nan, 1.0))
        result[inits] = [model(init) for init in inits]
    return result


def damped(visible: Array) -> Callable[[int], Array]:
    y = TARGET * visible
    return lambda init: np.array([slope(y, later(y, n), POOLING) for n in LEADS]) * TARGET[init]


def warming(visible: Array) -> Callable[[int], Array]:
    whole = departures(GLOBAL_MEAN)
    enso = departures(box_mean(SST, (-5, 5, 190, 240))) - whole

    def levels(g: Array) -> Array:
        windows = (g[max(t - 35, 0) : t + 1] for t in MONTHS)
        return np.array([np.nan if np.isnan(w[-1]) else np.nanmean(w) for w in windows])

    def at_lead(lead: int, init: int) -> float:
        x, y = np.column_stack([seen - level, enso]), later(seen, lead) - level
        rows = (POOLING > 0) & ~np.isnan(y)
        root = np.sqrt(POOLING[rows])
        a, b = np.linalg.lstsq(x[rows] * root[:, None], y[rows] * root)[0]
        return known[init] + a * (whole[init] - known[init]) + b * enso[init]

    seen = whole * visible
    level, known = levels(seen), levels(whole)
    return lambda init: np.array([at_lead(lead, init) for lead in LEADS])


def bridged(visible: Array, model: Callable[[int], Array]) -> Callable[[int], Array]:
    scale = slope(OWN * visible, TARGET)
    gap = TARGET - scale * OWN
    seen = gap * visible
    memory = np.array([slope(seen, np.nan_to_num(later(seen, lead))) for lead in LEADS])
    return lambda init: scale * model(init) + memory * gap[init]


def oscillator(visible: Array) -> Callable[[int], Array]:
    core = [WEST, EAST, (-5, 5, 190, 240), (-15, 0, 110, 150)]
    remote = [(10, 25, 200, 240), (-25, -15, 250, 270), (-20, 20, 40, 100)]
    remote += [(5, 25, 305, 345), (-3, 3, 340, 360)]
    series = [box_mean(RELATIVE_SST, box) for box in core] + [box_mean(SEA_LEVEL, EAST)]
    series += [box_mean(SEA_LEVEL, (-5, 5, 120, 280)), SERIES]
    series += [box_mean(RELATIVE_SST, box) for box in remote]
    series += [box_mean(SST, (-25, -10, 65, 85)) - box_mean(SST, (-30, -10, 90, 120))]
    state = np.column_stack([departures(values) for values in series])
    size, spread = len(series), rms(state * visible[:, None], axis=0)
    penalties = np.full((size, size), 500.0)
    penalties[:, :5] = penalties[2, 5:7] = penalties[range(size), range(size)] = 30

    x = state * visible[:, None] / spread
    angle = 2 * np.pi * MONTHS / 12
    seasons = np.column_stack([np.ones(len(angle)), np.cos(angle), np.sin(angle)])
    design = np.einsum("tv,th->tvh", np.nan_to_num(x), seasons).reshape(len(x), -1)
    couplings = np.zeros((size, size, 3))
    for row, change in enumerate((later(x, 1) - 0.7 * x).T):
        known = ~np.isnan(change)
        prior = np.diag(np.sqrt(np.repeat(penalties[row], 3)))
        wanted = np.concatenate([change[known], np.zeros(len(prior))])
        couplings[row] = np.linalg.lstsq(np.vstack([design[known], prior]), wanted)[0].reshape(
            -1, 3
        )

    def run(init: int) -> Array:
        now, index = np.nan_to_num(state[init] / spread), []
        for step in range(9):
            now = 0.7 * now + couplings @ seasons[(init + step) % 12] @ now
            index.append(now[0] * spread[0] - now[1] * spread[1])
        return np.array(index)

    return bridged(visible, run)


def map_features(maps: Array, weight: float) -> Array:
    tropics = abs(LAT) <= 30
    basin = (abs(LAT) <= 20) & (LON >= 40) & (LON <= 130)
    z = departures(maps)[:, tropics]
    for calendar in range(12):
        spread = rms(z[calendar::12], axis=0)
        z[calendar::12] /= spread.clip(0.2 * np.sort(spread)[len(spread) // 2])
    z *= np.sqrt(area((-90, 90, 0, 360)) * (1 + basin))[tropics]
    change = z - np.roll(z, 2, axis=0)
    change[:2] = np.nan
    sizes = [np.nanmean((part**2).sum(axis=1)[POOLING > 0]) for part in (z, change)]
    both = [z * np.sqrt(weight / sizes[0]), change * np.sqrt(0.7 * weight / sizes[1])]
    return np.nan_to_num(np.hstack(both))


def ridge(visible: Array) -> Callable[[int], Array]:
    """In its primal form, where the Rust code solves the dual."""
    y = OWN * visible
    rows = np.array(
        [t for t in MONTHS[2:-9] if POOLING[t] and not np.isnan(y[t - 2 : t + 10].sum())]
    )
    index = OWN[:, None] * np.sqrt(3) / rms(y[rows])
    features = np.hstack([map_features(RELATIVE_SST, 1.0), map_features(SEA_LEVEL, 0.3), index])
    time = (rows - rows.mean()) / rows.std()
    months = rows[:, None] % 12 == np.unique(rows % 12)
    design = np.hstack([features[rows], np.sqrt(1e3) * np.hstack([months, months * time[:, None]])])
    weighted = design.T * POOLING[rows]
    gram = weighted @ design + 14 * np.eye(design.shape[1])
    coefficients = np.linalg.solve(gram, weighted @ y[rows[:, None] + LEADS])
    return bridged(visible, lambda init: features[init] @ coefficients[: features.shape[1]])


def pooled(values: Array, width: float) -> Array:
    return values @ gaussian(width) / gaussian(width).sum(axis=1)


def coupled(visible: Array) -> Callable[[int], Array]:
    y = TARGET * visible
    outcomes = np.column_stack([later(y, lead) + 0 * y for lead in LEADS])
    outcomes[POOLING < 1] = np.nan
    started = ~np.isnan(outcomes + SYSTEMS[0])
    years = started.sum(axis=0)

    def standardised(values: Array, rows: Array) -> Array:
        line = linregress(MONTHS[rows], values[rows])
        share = max(0, 1 - 4 * (line.stderr / line.slope) ** 2)
        anomaly = values - values[rows].mean() - share * line.slope * (MONTHS - MONTHS[rows].mean())
        return anomaly / rms(anomaly[rows])

    def correlations(z: Array) -> Array:
        columns = zip(z.T, outcomes.T, started.T, strict=True)
        return np.array([np.corrcoef(a[rows], b[rows])[0, 1] for a, b, rows in columns])

    z = np.array([np.column_stack(list(map(standardised, s.T, started.T))) for s in SYSTEMS])
    fisher = np.arctanh([pooled(correlations(system), 1.0) for system in z])
    weights = (2 - (np.median(fisher, axis=0) - fisher) * np.sqrt(years - 3)).clip(0, 1)
    result = np.full(OUTCOMES.shape, np.nan)
    for column, lead in enumerate(LEADS):
        mean = np.average(z, axis=0, weights=weights[:, column])
        r = pooled(correlations(mean), 1.0)[column]
        r = (years[column] * r + 30 * (0.9 - 0.1 * lead)) / (years[column] + 30)
        scale = rms(outcomes[:, column]) / rms(mean[started[:, column], column])
        result[:, column] = r.clip(0, 1) * scale * mean[:, column]
    return lambda init: result[init]


def regression(visible: Array) -> Callable[[int], Array]:
    x, slopes = departures(SERIES), []
    for lead in LEADS:
        outcome = later(TARGET * visible, lead)
        rows = (POOLING == 1) & ~np.isnan(x * visible + outcome)
        slopes.append(linregress(x[rows], outcome[rows]).slope)
    return lambda init: np.array(slopes) * x[init]


def average(baseline: Array, candidate: Array, hypotheses: list[Array], width: float) -> Array:
    """`hypotheses` has, for each lead, rows of the two weights and their prior."""
    b, c, y = baseline[INITS], candidate[INITS], OUTCOMES[INITS]
    years = (~np.isnan(b + c + y)).sum(axis=0) * np.sqrt(gaussian(width).sum(axis=1))
    result = baseline.copy()
    for column, (u, v, prior) in enumerate(table.T for table in hypotheses):
        errors = np.nansum((u[:, None, None] * b + v[:, None, None] * c - y) ** 2, axis=1)
        ratio = pooled(errors / np.nansum((b + 0 * c - y) ** 2, axis=0), width)[:, column]
        posterior = prior * ratio ** (-years[column] / 2)
        u, v = (np.average(weights, weights=posterior) for weights in (u, v))
        mixed = u * baseline[:, column] + v * candidate[:, column]
        known = ~np.isnan(mixed + OUTCOMES[:, column]) | (MONTHS == INIT)
        result[known, column] = mixed[known]
    return result


def combine(families: list[Array], priors: list[float]) -> Array:
    """Inits by leads."""
    forecasts = np.stack(families, axis=-1)
    scale = rms(OUTCOMES[INITS], axis=0)
    combined = np.full(OUTCOMES.shape, np.nan)
    for column in range(9):
        factor = np.sqrt(gaussian(1.5)[column]) / scale
        x = (forecasts[INITS] * factor[:, None]).reshape(-1, len(priors))
        y = (OUTCOMES[INITS] * factor).ravel()
        known = ~np.isnan(y + x.sum(axis=1))
        x, y = (
            np.vstack([x[known], 10 * np.eye(len(priors))]),
            [*y[known], *(10 * np.array(priors))],
        )
        combined[:, column] = forecasts[:, column] @ nnls(x, y)[0]
    return combined


def distribution(forecasts: Array, leads: list[int]) -> list[float]:
    """Spread and skew of the mean of some months. Those of lead 0 or less are observed."""
    ahead = [lead - 1 for lead in leads if lead > 0]
    last = INIT + leads[-1]
    years = MONTHS[(MONTHS % 12 == last % 12) & ~np.isnan(TARGET)]
    design, at = np.column_stack([np.ones(len(years)), years]), np.array([1, last])
    leverage = at @ np.linalg.inv(design.T @ design) @ at

    def spread(errors: Array, weights: Array) -> float:
        errors, weights = errors[~np.isnan(errors)], weights[~np.isnan(errors)]
        effective_years = weights.sum() ** 2 / (weights**2).sum()
        mean_square = np.average(errors**2, weights=weights)
        return float(np.sqrt((1 + 2 / effective_years) * (1 + leverage) * mean_square))

    def departure(months: Array) -> Array:
        return (months[:, ahead].sum(axis=1) + (TARGET if 0 in leads else 0)) / len(leads)

    state = departure(forecasts) / spread(departure(OUTCOMES)[INITS], np.ones(len(INITS)))
    asymmetry = np.mean([(INIT + column + 1) % 12 >= 6 for column in ahead])
    widening = np.exp(0.3 * asymmetry * state.clip(0, 2))
    errors = (departure(forecasts) - departure(OUTCOMES)) / widening
    width = widening[INIT] * spread(errors[INITS], np.exp(-abs(INITS - INIT) / 12 / 30))
    return [width, 0.2 * asymmetry * (1 + np.tanh(state[INIT]))]


def main() -> None:
    families = {"oscillator": oscillator, "ridge": ridge, "damped-persistence": damped}
    forecasts = {name: cross_validate(f) for name, f in {**families, "coupled": coupled}.items()}
    forecasts["warming"] = cross_validate(warming)
    three = [forecasts[name] for name in families]
    # The second priors give one family a weight of zero, on its bound.
    forecasts["weights"] = combine(three, [0.5, 0.4, 0.1])
    forecasts["bounded weights"] = combine(three, [1.5, 1.0, 0.0])
    slab = [(u / 4, v / 4, 0.05 / 20) for u in range(5) for v in range(1, 5)]
    spike_and_slab = [np.array([*slab, (1, 0, 0.95)])] * 9
    series = cross_validate(regression)
    forecasts["regression"] = average(0 * series, series, spike_and_slab, 0.5)
    weights = [(1, 0), (0.8, 0.25), (0.58, 0.5), (0.3, 0.8)]
    priors = [[0.005, 0.005, 0.01, 0.98]] * 6 + [[0.4, 0.3, 0.2, 0.1]] * 3
    hypotheses = [np.column_stack([weights, prior]) for prior in priors]
    with_coupled = average(forecasts["oscillator"], forecasts["coupled"], hypotheses, 1.5)
    forecasts["with coupled"] = with_coupled
    targets = [[1], [5], [0, 1, 2], [5, 6, 7]]
    expected = {
        name: {
            "outer": values[INIT],
            "inner": values[INITS[-2]],
            "distributions": np.ravel([distribution(values, leads) for leads in targets]),
        }
        for name, values in forecasts.items()
    }
    lines = [
        f'"{name}/{part}": {json.dumps(values.round(12).tolist())}'
        for name, parts in expected.items()
        for part, values in parts.items()
    ]
    Path("reference.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
