//! Compares our DMI with the one that CPC publishes, which would show a misread grid or month.

use climate::{Baseline, IndexSettings, Series};
use store::SourceState;

/// CPC's comes from ERSST, so ours should differ only by the boxes' edges and by rounding.
const LEAST_CORRELATION: f64 = 0.95;
const FEWEST_MONTHS: usize = 24;

/// Notes the agreement in the state of CPC's feed. `gradient` is our west minus east.
pub(super) fn compare(
    gradient: &Series,
    product: &str,
    published: &Series,
    state: &mut SourceState,
) {
    let Ok(baseline) = Baseline::fit(gradient, IndexSettings::default()) else { return };
    let ours = baseline.anomalies(gradient);
    let shared: Vec<_> =
        ours.iter().filter_map(|(month, own)| Some((month, own, published.get(month)?))).collect();
    let Some((month, own, theirs)) = shared.last().filter(|_| shared.len() >= FEWEST_MONTHS) else {
        return;
    };
    let r = correlation(shared.iter().map(|(_, own, theirs)| (*own, *theirs)));
    metrics::gauge!("iod_dmi_cross_check_correlation").set(r);
    let count = shared.len();
    state.note = Some(format!(
        "Our DMI correlates with it at {r:.3} over {count} months. In {month} ours is {own:+.2} °C and CPC's {theirs:+.2} °C."
    ));
    if product.starts_with("ERSST") && (r < LEAST_CORRELATION || r.is_nan()) {
        state
            .error
            .get_or_insert(format!("our DMI disagrees with it: they correlate at only {r:.2}"));
    }
}

fn correlation(pairs: impl ExactSizeIterator<Item = (f64, f64)> + Clone) -> f64 {
    let mean =
        |of: &dyn Fn((f64, f64)) -> f64| pairs.clone().map(of).sum::<f64>() / pairs.len() as f64;
    let (x, y) = (mean(&|(a, _)| a), mean(&|(_, b)| b));
    let variances = mean(&|(a, _)| (a - x).powi(2)) * mean(&|(_, b)| (b - y).powi(2));
    mean(&|(a, b)| (a - x) * (b - y)) / variances.sqrt()
}
