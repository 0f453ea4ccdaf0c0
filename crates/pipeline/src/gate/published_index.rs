//! A published index must be the same quantity as the one that the SST gives.

use std::collections::BTreeSet;

use climate::{Departures, Month, Series};

use super::{Suspect, quantile};

/// Two products' DMI correlate at about 0.7.
const LEAST_CORRELATION: f64 = 0.4;
/// Their spreads differ by up to a half. An index in standard deviations is 2.5 times as wide.
const LARGEST_SPREAD_RATIO: f64 = 2.0;
/// In spreads of the SST's own index. HadISST's DMI has been 3.5 of them from ERSST's.
const LARGEST_DIFFERENCE: f64 = 6.0;
/// Fewer shared months say too little, and give no forecast anyway.
const FEWEST_MONTHS: usize = 60;
/// For a normal distribution, 90% of values lie within this many standard deviations.
const Z_90: f64 = 1.645;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum NotTheIndex {
    #[error(
        "is not the index that is forecast: it correlates at only {0:.2} with the SST's own, \
         and must reach {LEAST_CORRELATION}"
    )]
    Unrelated(f64),
    #[error(
        "is not the index that is forecast, or not in its units: it varies {0:.2} times as much as \
         the SST's own"
    )]
    OtherScale(f64),
}

/// The months of `published` that are far from `own`, except those `trusted`.
pub fn check_published_index(
    published: &Series,
    own: &Series,
    trusted: &BTreeSet<Month>,
) -> Result<Vec<Suspect>, NotTheIndex> {
    let (mut published, mut own) = (published.clone(), own.clone());
    published.retain(|month| own.get(month).is_some());
    own.retain(|month| published.get(month).is_some());
    let (published, own) = (Departures::fit(&published), Departures::fit(&own));
    let months: Vec<(Month, f64, f64)> =
        own.iter().filter_map(|(month, own)| Some((month, published.get(month)?, own))).collect();
    if months.len() < FEWEST_MONTHS {
        return Ok(Vec::new());
    }
    // From a quantile, so that a few wild months do not widen it.
    let spread = |sizes: Vec<f64>| quantile(sizes, 0.9) / Z_90;
    let own_spread = spread(months.iter().map(|(.., own)| own.abs()).collect());
    let ratio = spread(months.iter().map(|(_, value, _)| value.abs()).collect()) / own_spread;
    if !(1.0 / LARGEST_SPREAD_RATIO..=LARGEST_SPREAD_RATIO).contains(&ratio) {
        return Err(NotTheIndex::OtherScale(ratio));
    }
    let (far, near): (Vec<_>, Vec<_>) = months
        .into_iter()
        .partition(|(_, value, own)| (value - own).abs() > LARGEST_DIFFERENCE * own_spread);
    let sum = |term: fn(f64, f64) -> f64| near.iter().map(|&(_, x, y)| term(x, y)).sum::<f64>();
    let correlation = sum(|x, y| x * y) / (sum(|x, _| x * x) * sum(|_, y| y * y)).sqrt();
    if correlation < LEAST_CORRELATION {
        return Err(NotTheIndex::Unrelated(correlation));
    }
    let suspect = |(month, value, own): (Month, f64, f64)| Suspect {
        month,
        reason: format!("is {:+.2} from the index that the SST gives", value - own),
    };
    Ok(far.into_iter().filter(|(month, ..)| !trusted.contains(month)).map(suspect).collect())
}
