use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::{CorrelationMap, Correlations, Signs};

/// When a cell's correlation counts. Both tests are two-sided, by Student's t.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Significance {
    /// Each cell is tested alone at this level.
    PerCell(f64),
    /// The expected share of false cells in a map is held to this (Benjamini and Hochberg 1995).
    FalseDiscoveryRate(f64),
}

impl Default for Significance {
    fn default() -> Self {
        Self::PerCell(0.05)
    }
}

impl Significance {
    /// The significant cells, for each target and then each set.
    pub fn signs(self, correlations: &Correlations) -> Vec<Vec<Signs>> {
        let targets = correlations.targets;
        let of_set = |(set, rows): (usize, &usize)| match self {
            Self::PerCell(level) => vec![critical_correlation(level, *rows); targets],
            Self::FalseDiscoveryRate(_) => {
                (0..targets).map(|target| self.threshold(&correlations.map(target, set))).collect()
            }
        };
        let thresholds: Vec<f32> = correlations.rows.iter().enumerate().flat_map(of_set).collect();
        let mut signs = vec![Vec::new(); targets];
        for (place, found) in Signs::beyond(correlations, &thresholds).into_iter().enumerate() {
            signs[place % targets].push(found);
        }
        signs
    }

    /// The smallest size of correlation that counts in this map.
    pub fn threshold(self, map: &CorrelationMap) -> f32 {
        let rate = match self {
            Self::PerCell(level) => return critical_correlation(level, map.rows),
            Self::FalseDiscoveryRate(rate) => rate,
        };
        // The largest k with k cells under the level rate·k/m is the fixed point of this descent.
        let tested = map.values.iter().filter(|r| !r.is_nan()).count();
        let mut passing = tested;
        while passing > 0 {
            let threshold = critical_correlation(rate * passing as f64 / tested as f64, map.rows);
            match map.values.iter().filter(|r| r.abs() >= threshold).count() {
                count if count >= passing => return threshold,
                count => passing = count,
            }
        }
        f32::INFINITY
    }
}

fn critical_correlation(level: f64, rows: usize) -> f32 {
    let freedom = rows as f64 - 2.0;
    StudentsT::new(0.0, 1.0, freedom).map_or(f32::INFINITY, |student| {
        let t = student.inverse_cdf(1.0 - level / 2.0);
        (t / (freedom + t * t).sqrt()) as f32
    })
}
