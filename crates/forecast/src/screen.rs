//! Screening within a fold.

use std::collections::BTreeMap;
use std::sync::Arc;

use climate::{AnomalyMaps, Departures, LEADS, Month, SST, SST_CHECK};
use screening::{CorrelationMap, Correlations, MAX_REGIONS, Region, Row, Significance, Signs};

use crate::fold::{Fold, MIN_TRAINING_YEARS, Training};
use crate::predictors::{Predictor, Predictors};

/// A cell must also be significant from this year on, when satellites observed it.
const SATELLITE_ERA: i32 = 1982;
pub(crate) const Z850: &str = "z850";
pub(crate) const Z200: &str = "z200";

/// What screening found in one field for one target.
#[derive(Debug, Clone)]
pub struct FieldScreening {
    pub field: String,
    /// Strongest first.
    pub regions: Vec<Region>,
    maps: Arc<AnomalyMaps>,
    correlations: Correlated,
}

impl FieldScreening {
    /// Over the whole record.
    pub fn correlation(&self) -> CorrelationMap {
        let Correlated { all, target, set } = &self.correlations;
        all.map(*target, *set)
    }
}

/// One map among those that were made together.
#[derive(Debug, Clone)]
struct Correlated {
    all: Arc<Correlations>,
    target: usize,
    set: usize,
}

/// Screens every field afresh for the fold's own forecast and for each inner block.
pub fn screen(fold: &Fold, leads: &[usize], significance: Significance) -> Predictors {
    let trainings: Vec<Training> = fold.trainings().collect();
    let cases =
        leads.iter().flat_map(|lead| trainings.iter().map(move |training| (lead, training)));
    let areas: BTreeMap<&str, Vec<f64>> =
        fold.inputs.predictor_fields().map(|(name, field)| (name, field.grid().areas())).collect();
    let mut predictors = Predictors::default();
    for ((lead, training), fields) in
        cases.zip(screen_fields(fold, leads, &trainings, significance))
    {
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
    screen_fields(fold, leads, &[fold.outer()], significance)
}

fn describe((lat, lon): (f64, f64)) -> String {
    let north = if lat < 0.0 { 'S' } else { 'N' };
    let (degrees, east) = if lon > 180.0 { (360.0 - lon, 'W') } else { (lon, 'E') };
    format!("near {:.0}°{north} {degrees:.0}°{east}", lat.abs())
}

/// For each lead and then each training, the fields that have a map at the fold's init.
fn screen_fields(
    fold: &Fold,
    leads: &[usize],
    trainings: &[Training],
    significance: Significance,
) -> Vec<Vec<FieldScreening>> {
    let mut found: Vec<Vec<FieldScreening>> = vec![Vec::new(); leads.len() * trainings.len()];
    let mut fields: Vec<_> = fold.inputs.predictor_fields().collect();
    fields.retain(|(_, field)| field.get(fold.init).is_some());
    // 200 hPa is compared with 850 hPa, so it comes last.
    fields.sort_by_key(|(name, _)| *name == Z200);
    for (name, field) in fields {
        let maps = fold.maps(name, field, fold.init.calendar());
        let (grid, areas) = (maps.grid(), maps.grid().areas());
        let mut evidence = significant_cells(&maps, &fold.target, leads, trainings, significance);
        if let Some(second) = fold.inputs.sst_check.as_ref().filter(|_| name == SST) {
            let maps = fold.maps(SST_CHECK, &second.field, fold.init.calendar());
            let own_dmi = Departures::fit(&second.gradient());
            let checks = significant_cells(&maps, &own_dmi, leads, trainings, significance);
            for ((signs, _), (check, _)) in evidence.iter_mut().zip(checks) {
                signs.confirm_across(grid, &check, maps.grid());
            }
        }
        for (found, (signs, correlations)) in found.iter_mut().zip(evidence) {
            let Correlated { all, target, set } = &correlations;
            let mut regions =
                screening::regions(grid, &areas, &signs, |cell| all.at(*target, *set, cell));
            if let Some(below) = found.iter().find(|other| name == Z200 && other.field == Z850) {
                screening::drop_repeats(&mut regions, grid, &below.regions, below.maps.grid());
            }
            regions.truncate(MAX_REGIONS);
            let (field, maps) = (name.to_owned(), Arc::clone(&maps));
            found.push(FieldScreening { field, regions, maps, correlations });
        }
    }
    found
}

/// For each lead and then each training, the cells that are significant both over the whole record
/// and in the satellite era, with the map of the whole record.
fn significant_cells(
    maps: &AnomalyMaps,
    target: &Departures,
    leads: &[usize],
    trainings: &[Training],
    significance: Significance,
) -> Vec<(Signs, Correlated)> {
    // The first sets of rows are the trainings', and as many more are their recent parts.
    let (count, init) = (trainings.len(), trainings[0].fold.init.calendar());
    let rows = |lead: usize| -> Vec<Row> {
        let row = |(month, _): (Month, f64)| {
            let screens = |set: &usize| trainings[*set].screens_on(month, lead);
            let whole: u32 = (0..count).filter(screens).map(|set| 1 << set).sum();
            let recent = if month.year() >= SATELLITE_ERA { whole << count } else { 0 };
            Some(Row { month, target: target.get(month + lead as i32)?, sets: whole | recent })
        };
        target.of_calendar_month(init).filter_map(row).collect()
    };
    let is_recent = |row: &&Row| row.sets >> count & 1 == 1 && maps.row_of(row.month).is_some();
    let starts_earlier = maps.months().first().is_some_and(|first| first.year() < SATELLITE_ERA);
    let two_eras =
        starts_earlier && rows(LEADS).iter().filter(is_recent).count() >= MIN_TRAINING_YEARS;

    let targets: Vec<Vec<Row>> = leads.iter().map(|lead| rows(*lead)).collect();
    let sets = if two_eras { 2 * count } else { count };
    let mut found = Vec::new();
    for all in screening::correlate(maps, &targets, sets).into_iter().map(Arc::new) {
        for (target, mut whole) in significance.signs(&all).into_iter().enumerate() {
            let recent = whole.split_off(count);
            whole.iter_mut().zip(&recent).for_each(|(whole, recent)| whole.confirm(recent));
            let correlated = |set| Correlated { all: Arc::clone(&all), target, set };
            found.extend(whole.into_iter().zip((0..count).map(correlated)));
        }
    }
    found
}
