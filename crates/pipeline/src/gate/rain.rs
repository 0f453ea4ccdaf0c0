//! Rain that cannot be real. A flood may break every record, so only the marks of a fault count: a total
//! far beyond any, a month that copies another, or a map that is in other units or the wrong way round.

use std::collections::{BTreeMap, HashMap};

use climate::{CalendarMonth, Field, Month, RainRecord};

use super::{Suspect, quantile};

/// In mm. Cherrapunji had 9,300 in July 1861, and 16,400 in that season.
const WORLD_RECORDS: [f64; 2] = [9_500.0, 17_000.0];
/// In mm. A cyclone can bring this to a desert, so a smaller total is never absurd.
const LARGEST_FLOOD: f64 = 1_000.0;
/// An absurd total is this many times that of one of the place's wet months, its 95th percentile.
const ABSURD: f64 = 5.0;
/// Fewer different values than this may repeat by chance.
const FEWEST_VALUES: usize = 5;
/// A calendar month needs so many years before one of them can be unusual.
const FEWEST_YEARS: usize = 8;
/// The mean of all places may be this many times that of a wet year, or this share of a dry year's.
const MEAN_LIMITS: (f64, f64) = (8.0, 0.05);
/// The share of a map's usual cells that may newly have values.
const NEW_CELLS: f64 = 0.2;
/// A map is the wrong way round if turning it raises its correlation with the usual one by this much.
const BETTER_TURNED: f64 = 0.5;

/// The suspect months of each place that has any. A season's total goes by its last month. `maps` are
/// those that the places are regions of.
pub fn check_rain(
    places: &BTreeMap<String, RainRecord>,
    maps: Option<&Field>,
) -> BTreeMap<String, Vec<Suspect>> {
    let spoilt = match maps {
        Some(maps) => spoilt_maps(maps),
        None => spoilt_rows(places),
    };
    let check = |(name, record): (&String, &RainRecord)| {
        let mut reasons = absurd_totals(record);
        let own =
            totals(record).filter_map(|(month, _)| Some((month, spoilt.get(&month)?.clone())));
        reasons.extend(own);
        let suspects = reasons.into_iter().map(|(month, reason)| Suspect { month, reason });
        (name.clone(), suspects.collect::<Vec<_>>())
    };
    places.iter().map(check).filter(|(_, suspects)| !suspects.is_empty()).collect()
}

fn totals(record: &RainRecord) -> impl Iterator<Item = (Month, f64)> {
    record.seasons.iter().map(|(first, total)| (first + 2, total)).chain(record.months.iter())
}

fn absurd_totals(record: &RainRecord) -> BTreeMap<Month, String> {
    let mut absurd = BTreeMap::new();
    for ((series, later), most) in
        [(&record.months, 0), (&record.seasons, 2)].into_iter().zip(WORLD_RECORDS)
    {
        let wet = quantile(series.iter().map(|(_, total)| total).collect(), 0.95);
        let limit = (ABSURD * wet).clamp(LARGEST_FLOOD, most);
        let reason = |total| format!("is {total:.0} mm, far beyond any other total there");
        let beyond = series.iter().filter(|(_, total)| *total > limit);
        absurd.extend(beyond.map(|(first, total)| (first + later, reason(total))));
    }
    absurd
}

/// A table's row of places is judged as a map without a shape.
fn spoilt_rows(places: &BTreeMap<String, RainRecord>) -> BTreeMap<Month, String> {
    let mut rows = BTreeMap::new();
    for (at, record) in places.values().enumerate() {
        for (month, total) in totals(record) {
            rows.entry(month).or_insert_with(|| vec![f32::NAN; places.len()])[at] = total as f32;
        }
    }
    let rows: Vec<(Month, &[f32])> = rows.iter().map(|(month, row)| (*month, &row[..])).collect();
    let mut spoilt = repeats(&rows, "totals");
    spoilt.extend(by_calendar_month(&rows).flat_map(|years| other_scale(&years)));
    spoilt
}

fn spoilt_maps(field: &Field) -> BTreeMap<Month, String> {
    let maps: Vec<(Month, &[f32])> = field.iter().collect();
    let mut spoilt = BTreeMap::new();
    for years in by_calendar_month(&maps) {
        spoilt.extend(other_scale(&years));
        spoilt.extend(misplaced(&years, field.grid().lons().len()));
    }
    spoilt.extend(repeats(&maps, "map"));
    spoilt
}

type Maps<'a> = Vec<(Month, &'a [f32])>;

fn by_calendar_month<'a>(maps: &[(Month, &'a [f32])]) -> impl Iterator<Item = Maps<'a>> {
    let of =
        |calendar| maps.iter().copied().filter(|(month, _)| month.calendar() == calendar).collect();
    CalendarMonth::all().map(of).filter(|years: &Maps| years.len() >= FEWEST_YEARS)
}

fn present(map: &[f32]) -> impl Iterator<Item = f64> + Clone {
    map.iter().filter(|value| !value.is_nan()).map(|value| f64::from(*value))
}

fn repeats(maps: &[(Month, &[f32])], what: &str) -> BTreeMap<Month, String> {
    let mut first_with = HashMap::new();
    let repeat = |(month, map): &(Month, &[f32])| {
        let bits: Vec<u64> = present(map).map(f64::to_bits).collect();
        let mut different = bits.clone();
        different.sort_unstable();
        different.dedup();
        let first = *first_with.entry(bits).or_insert(*month);
        (first != *month && different.len() >= FEWEST_VALUES)
            .then(|| (*month, format!("repeats the {what} of {first}")))
    };
    maps.iter().filter_map(repeat).collect()
}

/// Only a mean that is steady from year to year can show a change of units, or a map of zeros.
fn other_scale(years: &Maps) -> Vec<(Month, String)> {
    let counts = years.iter().map(|(_, map)| present(map).count() as f64);
    let fewest = (0.8 * quantile(counts.collect(), 0.5)).max(FEWEST_VALUES as f64);
    let mean = |(month, map): &(Month, &[f32])| {
        let count = present(map).count() as f64;
        (count >= fewest).then(|| (*month, present(map).sum::<f64>() / count))
    };
    let means: Vec<(Month, f64)> = years.iter().filter_map(mean).collect();
    let [dry, wet] =
        [0.15, 0.85].map(|share| quantile(means.iter().map(|(_, mean)| *mean).collect(), share));
    let judge = |(month, mean): &(Month, f64)| {
        let reason = match *mean {
            _ if dry <= wet / 2.0 => return None,
            mean if mean > MEAN_LIMITS.0 * wet => {
                "is many times too wet everywhere, as if in other units"
            }
            mean if mean < MEAN_LIMITS.1 * dry => {
                "has almost no rain anywhere, as if in other units or empty"
            }
            _ => return None,
        };
        Some((*month, reason.to_owned()))
    };
    means.iter().filter_map(judge).collect()
}

/// Maps that fit the usual one far better when flipped or turned half way round, or that have another coast.
fn misplaced(years: &Maps, width: usize) -> Vec<(Month, String)> {
    let cells = years[0].1.len();
    let median = |cell: usize| {
        let values: Vec<f64> =
            years.iter().flat_map(|(_, map)| present(&map[cell..=cell])).collect();
        if 2 * values.len() > years.len() { quantile(values, 0.5) as f32 } else { f32::NAN }
    };
    let usual: Vec<f32> = (0..cells).map(median).collect();
    let turns: [&dyn Fn(usize) -> usize; 3] = [
        &|cell| cells - width - cell / width * width + cell % width,
        &|cell| cell / width * width + width - 1 - cell % width,
        &|cell| cell / width * width + (cell + width / 2) % width,
    ];
    let judge = |(month, map): &(Month, &[f32])| {
        let fit = |turn: &dyn Fn(usize) -> usize| {
            likeness((0..cells).map(|cell| (map[turn(cell)], usual[cell])))
        };
        let as_it_is = fit(&|cell| cell);
        let new = map.iter().zip(&usual).filter(|(own, usual)| !own.is_nan() && usual.is_nan());
        let reason = if new.count() as f64 > NEW_CELLS * present(&usual).count() as f64 {
            "has values where other years have none, as if flipped or shifted"
        } else if turns.iter().any(|turn| fit(turn) > as_it_is.max(0.0) + BETTER_TURNED) {
            "looks flipped or shifted"
        } else {
            return None;
        };
        Some((*month, reason.to_owned()))
    };
    years.iter().filter_map(judge).collect()
}

/// The correlation of the square roots, which a few downpours cannot dominate. It is 0 if there is none.
fn likeness(pairs: impl Iterator<Item = (f32, f32)>) -> f64 {
    let roots = pairs
        .filter(|(a, b)| !a.is_nan() && !b.is_nan())
        .map(|(a, b)| (f64::from(a.sqrt()), f64::from(b.sqrt())));
    let mut sums = [0.0; 6];
    for (a, b) in roots {
        sums.iter_mut().zip([1.0, a, b, a * a, b * b, a * b]).for_each(|(sum, term)| *sum += term);
    }
    let [n, a, b, aa, bb, ab] = sums;
    let correlation = (n * ab - a * b) / ((n * aa - a * a) * (n * bb - b * b)).sqrt();
    if n >= 30.0 && correlation.is_finite() { correlation } else { 0.0 }
}
