use climate::Grid;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::CorrelationMap;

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

/// For each cell: 1 or −1 where its correlation is significant, and otherwise 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Signs(pub(crate) Vec<i8>);

impl Signs {
    pub fn of(map: &CorrelationMap, significance: Significance) -> Self {
        let threshold = significance.threshold(map);
        Self(
            map.values
                .iter()
                .map(|r| i8::from(*r >= threshold) - i8::from(*r <= -threshold))
                .collect(),
        )
    }

    /// Keeps the cells that have the same sign in `other`, which is on the same grid.
    pub fn confirm(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own *= i8::from(own == other));
    }

    /// Keeps the cells whose centre lies in a cell of the same sign in another product.
    pub fn confirm_across(&mut self, grid: &Grid, other: &Self, other_grid: &Grid) {
        for (cell, sign) in self.0.iter_mut().enumerate().filter(|(_, sign)| **sign != 0) {
            let (lat, lon) = grid.centre(cell);
            *sign *= i8::from(other_grid.cell_at(lat, lon).is_some_and(|at| other.0[at] == *sign));
        }
    }
}
