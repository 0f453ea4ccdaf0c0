//! Finds the maps that jump, repeat another, or are flipped or shifted.
//!
//! The *usual* change is the one that nine months in ten stay within. In ERSST, HadISST and GODAS,
//! and in regions cut from them, the largest real changes reach about half of each limit.

use std::collections::BTreeSet;

use climate::{Field, Month, Sst};
use rayon::prelude::*;

use super::indices::Indices;
use super::sample::{Change, Map, Sample};
use super::{Suspect, quantile};

/// The largest change of a mean in one month, in usual changes. For the world's SST it is 0.37 °C.
const JUMP: f64 = 6.0;
/// The same for the pattern.
const PATTERN_CHANGE: f64 = 2.5;
/// Two maps that differ by less than this many usual changes of pattern are the same.
const REPEAT: f64 = 0.05;
/// A record in which more than this share of the months repeat was made that way.
const MOST_REPEATS: f64 = 0.2;
/// A shift of one 2° cell moves over 2% of the cells from land to sea, and as many back.
const COAST_MOVED: f64 = 0.0075;
/// The share of the cells that may lack a value where they nearly always have one.
const MOST_LACKING: f64 = 0.1;
/// A pattern of fewer cells changes too unevenly to be judged.
const FEWEST_CELLS: usize = 100;
const FEWEST_CHANGES: usize = 24;
/// After a longer gap in the record, the month before it says nothing of the month after.
const LONGEST_GAP: i32 = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Variable {
    /// In °C.
    Sst,
    Other,
}

impl Variable {
    /// What can change in a month however calm the record has been: the mean, the pattern, and the
    /// mean of a region.
    fn least_limits(self) -> (f64, f64, f64) {
        match self {
            Self::Sst => (0.35, 0.6, 1.5),
            Self::Other => (0.0, 0.0, 0.0),
        }
    }

    fn units(self) -> &'static str {
        match self {
            Self::Sst => " °C",
            Self::Other => "",
        }
    }
}

/// The months that cannot be real, oldest first. Those `trusted` always pass.
pub fn check_sst(sst: &Sst, trusted: &BTreeSet<Month>) -> Vec<Suspect> {
    check(&sst.field, Variable::Sst, Indices::of(sst), trusted)
}

/// As [`check_sst`], for any other variable.
pub fn check_field(field: &Field, trusted: &BTreeSet<Month>) -> Vec<Suspect> {
    check(field, Variable::Other, Indices::default(), trusted)
}

fn check(
    field: &Field,
    variable: Variable,
    indices: Indices,
    trusted: &BTreeSet<Month>,
) -> Vec<Suspect> {
    let sample = Sample::new(field);
    let Some(judge) = Judge::new(&sample, variable, indices) else { return Vec::new() };
    let repeats = judge.repeats(trusted);
    let mut suspects = Vec::new();
    // What a month may continue from: the last one that passed, and the one before it if that
    // passed only on trust.
    let mut anchors: Vec<&Map> = Vec::new();
    for (at, map) in sample.maps.iter().enumerate() {
        if at > 0 && map.month - sample.maps[at - 1].month > LONGEST_GAP {
            anchors.clear();
        }
        let jump = match anchors.is_empty() {
            true => judge.first_of(&sample.maps[at..]),
            false => anchors.iter().map(|anchor| judge.change(anchor, map)).min().flatten(),
        };
        let repeat = repeats[at].map(|original| format!("repeats the map of {original}"));
        match repeat
            .or_else(|| judge.coasts(map))
            .or(jump)
            .or_else(|| judge.indices.lacking(map.month))
        {
            None => anchors = vec![map],
            Some(_) if trusted.contains(&map.month) => {
                anchors = anchors.last().copied().into_iter().chain([map]).collect();
            }
            Some(reason) => suspects.push(Suspect { month: map.month, reason }),
        }
    }
    suspects
}

struct Judge<'a> {
    sample: &'a Sample,
    variable: Variable,
    indices: Indices,
    usual: Change,
    /// For each cell, the share of the months in which it has a value.
    presence: Vec<f64>,
}

impl<'a> Judge<'a> {
    /// `None` for a record that is too short to tell what is usual.
    fn new(sample: &'a Sample, variable: Variable, indices: Indices) -> Option<Self> {
        let steps = sample.maps.par_windows(2).filter(|pair| pair[0].month + 1 == pair[1].month);
        let changes: Vec<Change> = steps.map(|pair| sample.change(&pair[0], &pair[1])).collect();
        if changes.len() < FEWEST_CHANGES {
            return None;
        }
        let usual = |size: &dyn Fn(&Change) -> f64| {
            quantile(changes.iter().map(|change| size(change).abs()).collect(), 0.9)
        };
        let usual = Change {
            mean: usual(&|change| change.mean),
            pattern: usual(&|change| change.pattern),
            regions: (0..sample.regions.len())
                .map(|at| usual(&|change| change.regions[at]))
                .collect(),
        };
        let share = |cell: usize| {
            let present = sample.maps.iter().filter(|map| !map.values[cell].is_nan());
            present.count() as f64 / sample.maps.len() as f64
        };
        Some(Self {
            sample,
            variable,
            indices,
            usual,
            presence: (0..sample.cells()).map(share).collect(),
        })
    }

    /// Why `to` cannot follow from `from`. Anomalies drift apart with the months between them, and
    /// a pattern or a region faster than the mean.
    fn change(&self, from: &Map, to: &Map) -> Option<String> {
        let (change, units, since) =
            (self.sample.change(from, to), self.variable.units(), from.month);
        let months = f64::from((to.month - from.month).abs().min(LONGEST_GAP));
        let (least_mean, least_pattern, least_regional) = self.variable.least_limits();
        let beyond = |change: f64, limit: f64, growth: f64| {
            limit > 0.0 && change.abs() > limit * months.powf(growth)
        };
        let pattern_limit = (PATTERN_CHANGE * self.usual.pattern).max(least_pattern);
        if self.sample.cells() >= FEWEST_CELLS && beyond(change.pattern, pattern_limit, 1.0 / 3.0) {
            return Some(format!(
                "has a pattern that differs from that of {since} by {:.2}{units}, where {:.2} is \
                 usual; is it flipped, shifted or of another month?",
                change.pattern, self.usual.pattern
            ));
        }
        if beyond(change.mean, (JUMP * self.usual.mean).max(least_mean), 0.25) {
            return Some(format!(
                "jumps by {:+.2}{units} from {since} in the mean, where {:.2} is usual",
                change.mean, self.usual.mean
            ));
        }
        if let Some(jump) = self.indices.jump(from.month, to.month, months.sqrt()) {
            return Some(jump);
        }
        let regions = self.sample.regions.iter().zip(change.regions).zip(&self.usual.regions);
        let mut jumps = regions.filter(|((_, change), usual)| {
            beyond(*change, (JUMP * *usual).max(least_regional), 0.5)
        });
        jumps.next().map(|(((area, _), change), usual)| {
            format!(
                "jumps by {change:+.2}{units} from {since} in {area}, where {usual:.2} is usual"
            )
        })
    }

    /// A map with none before it is suspect if the next two agree with each other and not with it.
    fn first_of(&self, maps: &[Map]) -> Option<String> {
        let [first, second, third, ..] = maps else { return None };
        self.change(second, first).filter(|_| self.change(second, third).is_none())
    }

    fn coasts(&self, map: &Map) -> Option<String> {
        let share = |unusual: fn(bool, f64) -> bool| {
            let cells = map.values.iter().zip(&self.presence);
            let count =
                cells.filter(|(value, presence)| unusual(value.is_nan(), **presence)).count();
            count as f64 / self.sample.cells() as f64
        };
        let gained = share(|missing, presence| !missing && presence < 0.05);
        let lacking = share(|missing, presence| missing && presence > 0.95);
        if gained.min(lacking) >= COAST_MOVED {
            Some("has its coasts in other places; is it flipped or shifted?".to_owned())
        } else {
            (lacking > MOST_LACKING).then(|| format!("lacks {:.0}% of its cells", 100.0 * lacking))
        }
    }

    /// For each map, the month that it repeats: an earlier one, or a later one that is trusted.
    fn repeats(&self, trusted: &BTreeSet<Month>) -> Vec<Option<Month>> {
        let maps = &self.sample.maps;
        let cells: f64 = self.presence.iter().sum();
        let largest_sum = (cells * (REPEAT * self.usual.pattern).powi(2)) as f32;
        let same = |a: &Map, b: &Map| {
            let squares = a.values.iter().zip(&b.values).map(|(a, b)| (a - b).powi(2));
            let mut sums = squares.filter(|square| !square.is_nan()).scan(0.0, |sum, square| {
                *sum += square;
                Some(*sum)
            });
            sums.next().is_some() && sums.all(|sum| sum < largest_sum)
        };
        let original = |map: &Map| {
            let counts = |other: &&Map| other.month < map.month || trusted.contains(&other.month);
            let mut others = maps.iter().filter(|other| other.month != map.month).filter(counts);
            others.find(|other| same(map, other)).map(|other| other.month)
        };
        let repeats: Vec<_> = maps.par_iter().map(original).collect();
        let share = repeats.iter().flatten().count() as f64 / maps.len() as f64;
        if share > MOST_REPEATS { vec![None; maps.len()] } else { repeats }
    }
}
