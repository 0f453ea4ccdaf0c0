//! Among many forecasts without skill, some score well by chance (Wilks 2016).

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::Skill;

/// Which rank correlations are above zero, such that the expected share of false ones among those is
/// at most `rate` (Benjamini and Hochberg 1995).
pub fn discoveries(skills: &[&Skill], rate: f64) -> Vec<bool> {
    let p_values: Vec<f64> = skills.iter().map(|skill| p_value(skill).unwrap_or(1.0)).collect();
    let mut sorted = p_values.clone();
    sorted.sort_by(f64::total_cmp);
    let passes = |(at, p): &(usize, f64)| *p <= rate * (at + 1) as f64 / skills.len() as f64;
    let largest = sorted.into_iter().enumerate().rfind(passes);
    p_values.iter().map(|p| largest.is_some_and(|(_, largest)| *p <= largest)).collect()
}

/// One-sided, by Student's t.
fn p_value(skill: &Skill) -> Option<f64> {
    let (r, freedom) = (skill.rank_correlation?, skill.n as f64 - 2.0);
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.sf(r * (freedom / (1.0 - r * r)).sqrt()))
}
