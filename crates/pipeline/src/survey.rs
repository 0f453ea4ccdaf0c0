//! What screening sees: correlation maps, regions, and how often the folds agree on them.

use climate::{CalendarMonth, Grid, Lead, Month};
use forecast::{FieldScreening, Fold, Protocol};
use rayon::prelude::*;
use screening::Region;
use serde::{Deserialize, Serialize};

use crate::{Error, Run, Screened};

/// The screening of every field for one init month and target month.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub init: CalendarMonth,
    pub target: CalendarMonth,
    pub fields: Vec<FieldSurvey>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FieldSurvey {
    pub name: String,
    pub product: String,
    pub grid: Grid,
    /// Each cell's correlation with the target over all years; `None` where it is skipped.
    pub correlation: Vec<Option<f32>>,
    /// How many years that rests on.
    pub years: usize,
    /// The regions found on all years, strongest first.
    pub regions: Vec<RegionSurvey>,
    /// The share of the folds in which each cell is part of a region.
    pub frequency: Vec<f32>,
    /// How many folds screened this field.
    pub folds: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RegionSurvey {
    pub region: Region,
    /// The share of the folds that found a region of the same sign covering half of the smaller.
    pub recurrence: f64,
}

impl Run {
    /// The main index's surveys: one per init month of the run and month of its targets. `screened` holds the folds'
    /// screening steps; without a method that screens, the result is empty.
    pub fn survey(&self, screened: &[Screened]) -> Result<Vec<Survey>, Error> {
        let mut surveys = Vec::new();
        if !self.plan.methods().iter().any(forecast::Method::screens) {
            return Ok(surveys);
        }
        for init in self.plan.inits.iter() {
            let folds: Vec<&Screened> =
                screened.iter().filter(|s| s.init.calendar() == init).collect();
            // The paper's protocol screens on all years. Its init only has to have every field.
            let field_count = |init: &Month| {
                self.main()
                    .inputs
                    .fields
                    .values()
                    .filter(|field| field.get(*init).is_some())
                    .count()
            };
            let inits = folds.iter().map(|fold| fold.init);
            let Some(fullest) = inits.max_by_key(|init| (field_count(init), *init)) else {
                continue;
            };
            let all_years = Fold::new(&self.main().inputs, Protocol::Paper, fullest)
                .ok_or(Error::NotAFold(fullest))?;
            let leads = self.plan.leads(init);
            let found =
                forecast::screen_outer(&all_years, &leads, self.plan.settings.significance());
            for (lead, fields) in leads.into_iter().zip(found) {
                let fields = fields.into_par_iter().filter_map(|f| self.summarise(f, lead, &folds));
                surveys.push(Survey { init, target: init + lead, fields: fields.collect() });
            }
        }
        Ok(surveys)
    }

    fn summarise(
        &self,
        found: FieldScreening,
        lead: Lead,
        folds: &[&Screened],
    ) -> Option<FieldSurvey> {
        let (_, field) =
            self.main().inputs.predictor_fields().find(|(name, _)| *name == found.field)?;
        let (grid, correlation) = (field.grid(), found.correlation());
        let folds: Vec<&[Region]> = folds
            .iter()
            .filter_map(|fold| {
                fold.predictors
                    .get(&self.main().predictand().to_string())?
                    .regions(lead, &found.field)
            })
            .collect();
        let share = |count: usize| count as f64 / folds.len().max(1) as f64;

        let mut counts = vec![0; grid.cells()];
        let regions = folds.iter().copied().flatten();
        regions.flat_map(|region| &region.cells).for_each(|cell| counts[*cell] += 1);
        let recurring = |region: Region| {
            let repeats =
                |fold: &&&[Region]| fold.iter().any(|own| region.repeats(grid, own, grid));
            RegionSurvey { recurrence: share(folds.iter().filter(repeats).count()), region }
        };
        Some(FieldSurvey {
            product: field.product.clone(),
            grid: grid.clone(),
            correlation: correlation.values.iter().map(|r| (!r.is_nan()).then_some(*r)).collect(),
            years: correlation.rows,
            regions: found.regions.into_iter().map(recurring).collect(),
            frequency: counts.into_iter().map(|count| share(count) as f32).collect(),
            folds: folds.len(),
            name: found.field,
        })
    }
}
