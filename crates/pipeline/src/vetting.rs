//! Checks on the inputs of an outlook. A linear model would carry one wrong value straight into a
//! confident forecast, and its skill must be that of the inputs that were really used.
//!
//! Hindcasts are not vetted like this: their folds must not depend on the months they withhold.

use climate::{CoupledForecasts, Departures, Inputs, Month, Series};
use forecast::{Fold, Protocol};

use crate::{Error, InputKind, InputStatus, InputUse};

/// In robust standard deviations. The dipole of 2019, the strongest on record, is about six.
const WILDEST_VALUE: f64 = 10.0;
/// In standard deviations, for a series to forecast. It may be as skewed as a river's flow.
const WILDEST_SERIES: f64 = 20.0;
/// In standard deviations of the same system's other forecasts from that month, at that lead.
const WILDEST_FORECAST: f64 = 5.0;

/// Refuses an index that no real event could have produced, or a series with a value far outside the
/// rest of its record.
pub fn check_index(inputs: &Inputs) -> Result<(), Error> {
    let refuse = |product: &str, what, month, departure| {
        Err(Error::Implausible { product: product.to_owned(), what, month, departure })
    };
    let Some(index) = inputs.predictand.index() else {
        return outlier(&inputs.raw_target()).map_or(Ok(()), |(month, size)| {
            refuse(
                inputs.target_product(),
                "value",
                month,
                format!("{size:.0} standard deviations"),
            )
        });
    };
    let own = (inputs.sst.field.product.as_str(), inputs.sst_index());
    for (product, raw) in [(inputs.target_product(), inputs.raw_target()), own] {
        // A true record event must never be refused, however calm the years before it.
        if let Some((month, size)) =
            wildest(&raw).filter(|(_, size)| size.abs() > index.largest_departure)
        {
            return refuse(product, "index", month, format!("{size:+.2} °C"));
        }
    }
    Ok(())
}

/// The month furthest from normal, if it lies beyond belief among the other values of its calendar
/// month and among all. A river may vary far more in its floods than in its dry season.
fn outlier(raw: &Series) -> Option<(Month, f64)> {
    let (month, _) = wildest(raw)?;
    let others = Departures::fit(&raw.iter().filter(|(own, _)| *own != month).collect());
    let spread = |departures: Vec<(Month, f64)>| {
        (departures.iter().map(|(_, own)| own * own).sum::<f64>() / departures.len() as f64).sqrt()
    };
    let usual = spread(others.iter().collect())
        .max(spread(others.of_calendar_month(month.calendar()).collect()));
    let size = (raw.get(month)? - others.line(month.calendar())?.at(month)).abs() / usual;
    (size > WILDEST_SERIES).then_some((month, size))
}

/// Removes the optional inputs that the outlook cannot use, from its hindcasts too.
pub(crate) fn drop_unusable(inputs: &mut Inputs, uses: &mut [InputUse], init: Month) {
    // A hindcast trains on two years fewer than the outlook, and must be able to use the input too.
    let fold = [init - 24, init].into_iter().find_map(|at| Fold::new(inputs, Protocol::Nested, at));
    for input in uses.iter_mut().filter(|input| input.status == InputStatus::Used) {
        let name = &input.name;
        let long_enough = fold.as_ref().is_some_and(|fold| input.is_in(fold.inputs()));
        input.status = match input.kind {
            InputKind::Sst | InputKind::Observed => continue,
            _ if !long_enough => InputStatus::TooShort,
            // The second SST product only checks past years, so it cannot be late.
            InputKind::SstCheck => continue,
            _ if input.newest != Some(init) => InputStatus::Late,
            _ if plausible(inputs, input, init) => continue,
            _ => InputStatus::Implausible,
        };
        match input.kind {
            InputKind::Field => drop(inputs.fields.remove(name)),
            InputKind::Series => drop(inputs.series.remove(name)),
            InputKind::Coupled => drop(inputs.coupled.remove(name)),
            _ => inputs.sst_check = None,
        }
    }
    inputs.coupled.values_mut().for_each(|system| keep_newest_leads(system, init));
}

fn plausible(inputs: &Inputs, input: &InputUse, init: Month) -> bool {
    match input.kind {
        InputKind::Series => wildest(&inputs.series[&input.name].values).is_none(),
        InputKind::Field => {
            let field = &inputs.fields[&input.name];
            field.box_means(&field.grid().extent()).and_then(|means| wildest(&means)).is_none()
        }
        _ => like_its_hindcasts(&inputs.coupled[&input.name], init),
    }
}

/// The month furthest from its calendar month's line, and how far, if that is beyond belief.
fn wildest(raw: &Series) -> Option<(Month, f64)> {
    let mut departures: Vec<(Month, f64)> = Departures::fit(raw).iter().collect();
    departures.sort_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
    // For a normal distribution, 1.4826 times the median size is the standard deviation.
    let spread = 1.4826 * departures.get(departures.len() / 2)?.1.abs();
    departures.pop().filter(|(_, departure)| departure.abs() > WILDEST_VALUE * spread)
}

/// A new model version, or other units, would make a system's drift correction wrong.
fn like_its_hindcasts(system: &CoupledForecasts, init: Month) -> bool {
    system[&init].iter().all(|(target, value)| {
        let earlier = system.range(..init).filter(|(start, _)| start.calendar() == init.calendar());
        let others: Vec<f64> =
            earlier.filter_map(|(start, all)| all.get(*start + (target - init))).collect();
        let mean = others.iter().sum::<f64>() / others.len() as f64;
        let variance = others.iter().map(|v| (v - mean).powi(2)).sum::<f64>() / others.len() as f64;
        others.len() < forecast::MIN_TRAINING_YEARS / 2
            || (value - mean).abs() <= WILDEST_FORECAST * variance.sqrt()
    })
}

/// A lead that the newest start does not reach must lend no skill to the hindcasts either.
fn keep_newest_leads(system: &mut CoupledForecasts, init: Month) {
    let Some(newest) = system.get(&init).cloned() else { return };
    for (start, forecasts) in system {
        forecasts.retain(|target| newest.get(init + (target - *start)).is_some());
    }
}
