use iod_verify::{Distribution, Phase};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::assert_near;

#[test]
fn quantiles_are_those_of_the_normal_table() {
    let q = Distribution::normal(1.0, 2.0).quantiles();
    let z = [-1.644853626951, -0.674489750196, 0.0, 0.674489750196, 1.644853626951];
    for (ours, z) in [q.q05, q.q25, q.q50, q.q75, q.q95].into_iter().zip(z) {
        assert_near(Some(ours), 1.0 + 2.0 * z, 1e-10);
    }
}

#[test]
fn a_certain_forecast_puts_everything_on_its_own_phase() {
    for (mean, threshold) in [(-0.4, 0.4), (0.39, 0.4), (0.4, 0.4), (0.0, 0.0)] {
        let certain = Distribution::normal(mean, 0.0);
        let phases = certain.phases(threshold);
        assert_eq!(phases.of(Phase::of(mean, threshold)), 1.0);
        assert_eq!(phases.negative + phases.positive + phases.neutral.abs(), 1.0);
        assert_eq!((certain.crps(1.0), certain.quantile(0.05)), (1.0 - mean, mean));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn probabilities_are_coherent(
        mean in -5.0..5.0, spread in 0.001..2.0, threshold in 0.0..1.0, p in 0.001..0.999,
        skew in -0.9..0.9,
    ) {
        let forecast = Distribution::skewed(mean, spread, skew);
        let phases = forecast.phases(threshold);
        let all = [phases.negative, phases.neutral, phases.positive];
        prop_assert!(all.iter().all(|p| (0.0..=1.0).contains(p)));
        prop_assert!((all.iter().sum::<f64>() - 1.0).abs() < 1e-15);
        prop_assert!((forecast.cdf(forecast.quantile(p)) - p).abs() < 1e-9);
    }
}
