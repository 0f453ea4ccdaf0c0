//! Groups of columns that several tables have.

use pipeline::NetworkCount;
use verify::{Estimate, Phases, Quantiles, Skill, Terciles};

use super::TableBuilder;

impl<T: Copy> TableBuilder<T> {
    /// A score and the ends of its interval.
    pub fn estimate(self, name: &str, estimate: impl Fn(T) -> Estimate) -> Self {
        self.columns([name, &format!("{name}_low"), &format!("{name}_high")], |item| {
            let Estimate { value, low, high } = estimate(item);
            [value, low, high]
        })
    }

    pub fn quantiles(self, quantiles: impl Fn(T) -> Quantiles) -> Self {
        self.columns(["q05", "q25", "q50", "q75", "q95"], |item| {
            let Quantiles { q05, q25, q50, q75, q95 } = quantiles(item);
            [q05, q25, q50, q75, q95]
        })
    }

    pub fn phases(self, phases: impl Fn(T) -> Option<Phases>) -> Self {
        self.columns(["p_negative", "p_neutral", "p_positive"], |item| {
            phases(item)
                .map_or([None; 3], |own| [own.negative, own.neutral, own.positive].map(Some))
        })
    }

    pub fn terciles(self, terciles: impl Fn(T) -> Terciles) -> Self {
        self.columns(["p_below", "p_normal", "p_above", "lower_tercile", "upper_tercile"], |item| {
            let Terciles { below, normal, above, lower, upper } = terciles(item);
            [below, normal, above, lower, upper]
        })
    }

    pub fn networks(self, count: impl Fn(T) -> NetworkCount) -> Self {
        let names = ["networks_trained", "networks_failed"];
        self.columns(names, |item| [count(item).trained, count(item).failed])
    }

    pub fn skill<'a>(self, skill: impl Fn(T) -> &'a Skill) -> Self {
        self.column("n", |item| skill(item).n)
            .estimate("acc", |item| skill(item).estimates().acc)
            .estimate("rmse", |item| skill(item).estimates().rmse)
            .estimate("msss", |item| skill(item).estimates().msss)
            .estimate("crpss", |item| skill(item).estimates().crpss)
            .estimate("rank_correlation", |item| skill(item).estimates().rank_correlation)
            .estimate("tercile_rpss", |item| skill(item).estimates().tercile_rpss)
    }
}
