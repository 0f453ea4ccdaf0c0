//! Screening within a fold.

use std::collections::BTreeMap;
use std::sync::Arc;

use climate::{AnomalyMaps, Departures, FieldKind, Lead, Month, SST_CHECK};
use screening::{CorrelationMap, Correlations, MAX_REGIONS, Region, Row, Significance, Signs};

use crate::fold::{Fold, MIN_TRAINING_YEARS};
use crate::predictors::{Predictor, Predictors};
use crate::split::Split;

/// A cell must also be significant from this year on, when satellites observed it.
const SATELLITE_ERA: i32 = 1982;

/// What screening found in one field for one target.
#[derive(Debug, Clone)]
pub struct FieldScreening {
    pub field: String,
    /// Strongest first.
    pub regions: Vec<Region>,
    maps: Arc<AnomalyMaps>,
    correlations: MapInBatch,
}

impl FieldScreening {
    /// Over the whole record.
    pub fn correlation(&self) -> CorrelationMap {
        let MapInBatch { batch, target, set } = &self.correlations;
        batch.map(*target, *set)
    }
}

/// One correlation map among those that were computed together.
#[derive(Debug, Clone)]
struct MapInBatch {
    batch: Arc<Correlations>,
    target: usize,
    set: usize,
}

/// Screens every field afresh for the fold's own forecast and for each inner split.
pub fn screen(fold: &Fold, leads: &[Lead], significance: Significance) -> Predictors {
    let cases = leads.iter().flat_map(|lead| fold.splits.iter().map(move |split| (lead, split)));
    let areas: BTreeMap<&str, Vec<f64>> =
        fold.inputs.predictor_fields().map(|(name, field)| (name, field.grid().areas())).collect();
    let mut predictors = Predictors::default();
    let screened = screen_fields(fold, leads, &fold.splits, significance);
    for ((lead, split), fields) in cases.zip(screened) {
        let mut series = Vec::new();
        for FieldScreening { field, regions, maps, .. } in fields {
            series.extend(regions.iter().filter_map(|region| {
                let place = split.is_outer().then(|| describe(region.centre(maps.grid())));
                let weights = region.weights(&areas[field.as_str()]);
                Predictor::new(&field, &maps, &weights, place, region.strength())
            }));
            if split.is_outer() {
                predictors.regions.entry(*lead).or_default().insert(field, regions);
            }
        }
        series.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        predictors.series.entry(split.training.split).or_default().insert(*lead, series);
    }
    predictors
}

/// The maps behind the fold's own regions, for each lead.
pub fn screen_outer(
    fold: &Fold,
    leads: &[Lead],
    significance: Significance,
) -> Vec<Vec<FieldScreening>> {
    screen_fields(fold, leads, &fold.splits[..1], significance)
}

fn describe((lat, lon): (f64, f64)) -> String {
    let north = if lat < 0.0 { 'S' } else { 'N' };
    let (degrees, east) = if lon > 180.0 { (360.0 - lon, 'W') } else { (lon, 'E') };
    format!("near {:.0}°{north} {degrees:.0}°{east}", lat.abs())
}

/// For each lead and then each split, the fields that have a map at the fold's init.
fn screen_fields(
    fold: &Fold,
    leads: &[Lead],
    splits: &[Split],
    significance: Significance,
) -> Vec<Vec<FieldScreening>> {
    let mut found: Vec<Vec<FieldScreening>> = vec![Vec::new(); leads.len() * splits.len()];
    let mut fields: Vec<_> = fold.inputs.predictor_fields().collect();
    fields.retain(|(_, field)| field.get(fold.init).is_some());
    // 200 hPa is compared with 850 hPa, so it comes last.
    fields.sort_by_key(|(name, _)| FieldKind::of(name) == Some(FieldKind::Height200));
    for (name, field) in fields {
        let maps = fold.maps(name, field);
        let kind = FieldKind::of(name);
        let (grid, areas) = (maps.grid(), maps.grid().areas());
        let mut significant =
            significant_cells(fold, &maps, &fold.target, leads, splits, significance);
        if let Some(second) =
            fold.inputs.sst_check.as_ref().filter(|_| kind == Some(FieldKind::Sst))
        {
            let maps = fold.maps(SST_CHECK, &second.field);
            let own_index = match fold.inputs.predictand.index() {
                Some(_) => Departures::fit(&second.index(fold.inputs.predictand)),
                None => fold.target.clone(),
            };
            let checks = significant_cells(fold, &maps, &own_index, leads, splits, significance);
            for ((signs, _), (check, _)) in significant.iter_mut().zip(checks) {
                signs.confirm_across(grid, &check, maps.grid());
            }
        }
        for (found, (signs, correlations)) in found.iter_mut().zip(significant) {
            let MapInBatch { batch, target, set } = &correlations;
            let mut regions =
                screening::regions(grid, &areas, &signs, |cell| batch.at(*target, *set, cell));
            let below = found.iter().find(|other| other.field == FieldKind::Height850.name());
            if let Some(below) = below.filter(|_| kind == Some(FieldKind::Height200)) {
                screening::drop_repeats(&mut regions, grid, &below.regions, below.maps.grid());
            }
            regions.truncate(MAX_REGIONS);
            let (field, maps) = (name.to_owned(), Arc::clone(&maps));
            found.push(FieldScreening { field, regions, maps, correlations });
        }
    }
    found
}

/// For each lead and then each split, the cells that are significant both over the whole record
/// and in the satellite era, with the map of the whole record.
fn significant_cells(
    fold: &Fold,
    maps: &AnomalyMaps,
    target: &Departures,
    leads: &[Lead],
    splits: &[Split],
    significance: Significance,
) -> Vec<(Signs, MapInBatch)> {
    // All splits are correlated in one pass. Each row has a bit per set of rows that it is in: first
    // one set per split, then as many again for their years in the satellite era.
    let (count, init) = (splits.len(), fold.init.calendar());
    let rows = |lead: Lead| -> Vec<Row> {
        let row = |(month, _): (Month, f64)| {
            // Under the paper's protocols, every row helps to choose regions.
            let hidden = |set: usize| splits[set].hides(month) || splits[set].hides(month + lead);
            let screens = |set: &usize| fold.protocol.in_sample() || !hidden(*set);
            let whole: u32 = (0..count).filter(screens).map(|set| 1 << set).sum();
            let recent = if month.year() >= SATELLITE_ERA { whole << count } else { 0 };
            Some(Row { month, target: target.get(month + lead)?, sets: whole | recent })
        };
        target.of_calendar_month(init).filter_map(row).collect()
    };
    let is_recent = |row: &&Row| row.sets >> count & 1 == 1 && maps.row_of(row.month).is_some();
    let starts_earlier = maps.months().first().is_some_and(|first| first.year() < SATELLITE_ERA);
    let two_eras =
        starts_earlier && rows(Lead::LAST).iter().filter(is_recent).count() >= MIN_TRAINING_YEARS;

    let targets: Vec<Vec<Row>> = leads.iter().map(|lead| rows(*lead)).collect();
    let sets = if two_eras { 2 * count } else { count };
    let mut found = Vec::new();
    for batch in screening::correlate(maps, &targets, sets).into_iter().map(Arc::new) {
        for (target, mut whole) in significance.signs(&batch).into_iter().enumerate() {
            let recent = whole.split_off(count);
            whole.iter_mut().zip(&recent).for_each(|(whole, recent)| whole.confirm(recent));
            let correlated = |set| MapInBatch { batch: Arc::clone(&batch), target, set };
            found.extend(whole.into_iter().zip((0..count).map(correlated)));
        }
    }
    found
}
