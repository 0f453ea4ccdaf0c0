//! Screening within a fold: regions, and their area means as predictor series.

use std::collections::BTreeMap;
use std::sync::Arc;

use climate::{AnomalyMaps, AreaWeights, Departures, Month, SST, SST_CHECK};
use screening::{CorrelationMap, MAX_REGIONS, Region, Rows, Significance, Signs};
use serde::{Deserialize, Serialize};

use crate::fold::{Fold, MIN_TRAINING_YEARS, Training};

/// A cell must also be significant from this year on, when satellites observed it.
const SATELLITE_ERA: i32 = 1982;
pub(crate) const Z850: &str = "z850";
pub(crate) const Z200: &str = "z200";

/// One value a year, for the fold's init month.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Predictor {
    pub field: String,
    /// Where it lies, in words. Only the fold's own forecast needs it.
    pub place: Option<String>,
    pub strength: f64,
    first_year: i32,
    values: Vec<Option<f32>>,
}

impl Predictor {
    /// The area mean of the maps. `None` if it has no cell with data.
    pub fn new(
        field: &str,
        maps: &AnomalyMaps,
        weights: &AreaWeights,
        place: Option<String>,
        strength: f64,
    ) -> Option<Self> {
        let (first_year, last_year) = (maps.months().first()?.year(), maps.months().last()?.year());
        let mut values = vec![None; (last_year - first_year + 1) as usize];
        for (month, mean) in maps.months().iter().zip(maps.mean(weights)?) {
            values[(month.year() - first_year) as usize] = Some(mean);
        }
        Some(Self { field: field.to_owned(), place, strength, first_year, values })
    }

    pub fn at(&self, init: Month) -> Option<f64> {
        let year = usize::try_from(init.year() - self.first_year).ok()?;
        self.values.get(year).copied()?.map(f64::from)
    }
}

/// What screening found in a fold and its inner blocks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Predictors {
    /// The fold's own regions, by lead and field.
    regions: BTreeMap<usize, BTreeMap<String, Vec<Region>>>,
    /// By training and lead, strongest first.
    series: BTreeMap<usize, BTreeMap<usize, Vec<Predictor>>>,
}

impl Predictors {
    /// The regions of the fold's own forecast, or `None` if that field or lead was not screened.
    pub fn regions(&self, lead: usize, field: &str) -> Option<&[Region]> {
        Some(self.regions.get(&lead)?.get(field)?)
    }

    pub(crate) fn series(&self, training: Training, lead: usize) -> &[Predictor] {
        self.series.get(&training.number).and_then(|leads| leads.get(&lead)).map_or(&[], |all| all)
    }
}

/// What screening found in one field for one target.
#[derive(Debug, Clone)]
pub struct FieldScreening {
    pub field: String,
    /// Over the whole record.
    pub correlation: CorrelationMap,
    /// Strongest first.
    pub regions: Vec<Region>,
    maps: Arc<AnomalyMaps>,
}

/// Screens every field afresh for the fold's own forecast and for each inner block.
pub fn screen(fold: &Fold, leads: &[usize], significance: Significance) -> Predictors {
    let cases: Vec<_> = fold.trainings().flat_map(|t| leads.iter().map(move |l| (t, *l))).collect();
    let areas: BTreeMap<&str, Vec<f64>> =
        fold.inputs.predictor_fields().map(|(name, field)| (name, field.grid().areas())).collect();
    let mut predictors = Predictors::default();
    for ((training, lead), fields) in cases.iter().zip(screen_cases(fold, &cases, significance)) {
        let mut series = Vec::new();
        for FieldScreening { field, regions, maps, .. } in fields {
            series.extend(regions.iter().filter_map(|region| {
                let place = training.is_outer().then(|| describe(region.centre(maps.grid())));
                let weights = region.weights(&areas[field.as_str()]);
                Predictor::new(&field, &maps, &weights, place, region.strength())
            }));
            if training.is_outer() {
                predictors.regions.entry(*lead).or_default().insert(field, regions);
            }
        }
        series.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        predictors.series.entry(training.number).or_default().insert(*lead, series);
    }
    predictors
}

/// The maps behind the fold's own regions, for each lead.
pub fn survey(
    fold: &Fold,
    leads: &[usize],
    significance: Significance,
) -> Vec<Vec<FieldScreening>> {
    let cases: Vec<_> = leads.iter().map(|lead| (fold.outer(), *lead)).collect();
    screen_cases(fold, &cases, significance)
}

fn describe((lat, lon): (f64, f64)) -> String {
    let north = if lat < 0.0 { 'S' } else { 'N' };
    let (degrees, east) = if lon > 180.0 { (360.0 - lon, 'W') } else { (lon, 'E') };
    format!("near {:.0}°{north} {degrees:.0}°{east}", lat.abs())
}

/// For each training and lead, the fields that have a map at the fold's init.
fn screen_cases(
    fold: &Fold,
    cases: &[(Training, usize)],
    significance: Significance,
) -> Vec<Vec<FieldScreening>> {
    let mut found: Vec<Vec<FieldScreening>> = vec![Vec::new(); cases.len()];
    let mut fields: Vec<_> = fold.inputs.predictor_fields().collect();
    fields.retain(|(_, field)| field.get(fold.init).is_some());
    // 200 hPa is compared with 850 hPa, so it comes last.
    fields.sort_by_key(|(name, _)| *name == Z200);
    for (name, field) in fields {
        let maps = fold.maps(name, field, fold.init.calendar());
        let (grid, areas) = (maps.grid(), maps.grid().areas());
        let mut evidence = significant_cells(fold, &maps, &fold.target, cases, significance);
        if let Some(second) = fold.inputs.sst_check.as_ref().filter(|_| name == SST) {
            let maps = fold.maps(SST_CHECK, &second.field, fold.init.calendar());
            let own_dmi = Departures::fit(&second.gradient());
            let checks = significant_cells(fold, &maps, &own_dmi, cases, significance);
            for ((signs, _), (check, _)) in evidence.iter_mut().zip(checks) {
                signs.confirm_across(grid, &check, maps.grid());
            }
        }
        for (found, (signs, correlation)) in found.iter_mut().zip(evidence) {
            let mut regions = screening::regions(grid, &areas, signs, &correlation);
            if let Some(below) = found.iter().find(|other| name == Z200 && other.field == Z850) {
                screening::drop_repeats(&mut regions, grid, &below.regions, below.maps.grid());
            }
            regions.truncate(MAX_REGIONS);
            let (field, maps) = (name.to_owned(), Arc::clone(&maps));
            found.push(FieldScreening { field, correlation, regions, maps });
        }
    }
    found
}

/// The cells that are significant both over the whole record and in the satellite era.
fn significant_cells(
    fold: &Fold,
    maps: &AnomalyMaps,
    target: &Departures,
    cases: &[(Training, usize)],
    significance: Significance,
) -> Vec<(Signs, CorrelationMap)> {
    let recent = |rows: &Rows| -> Rows {
        let counts = |month: Month| month.year() >= SATELLITE_ERA && maps.row_of(month).is_some();
        rows.iter().copied().filter(|(month, _)| counts(*month)).collect()
    };
    let whole: Vec<Rows> = cases.iter().map(|(t, lead)| t.screening_rows(target, *lead)).collect();
    let mut evidence: Vec<_> = screening::correlate(maps, &whole)
        .into_iter()
        .map(|map| (Signs::of(&map, significance), map))
        .collect();

    let recent_years = recent(&fold.outer().screening_rows(target, climate::LEADS)).len();
    let starts_earlier = maps.months().first().is_some_and(|first| first.year() < SATELLITE_ERA);
    if starts_earlier && recent_years >= MIN_TRAINING_YEARS {
        let recent: Vec<Rows> = whole.iter().map(recent).collect();
        for ((signs, _), map) in evidence.iter_mut().zip(screening::correlate(maps, &recent)) {
            signs.confirm(&Signs::of(&map, significance));
        }
    }
    evidence
}
