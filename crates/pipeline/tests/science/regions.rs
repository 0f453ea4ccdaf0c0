use climate::{Inputs, Sst};
use iod_pipeline::{FieldSurvey, Plan, Run, Survey};
use simulation::{Ocean, Planted};

use crate::plan;

fn ocean() -> Ocean {
    Ocean { years: "1921-2040".parse().unwrap(), ..Ocean::default() }
}

fn survey(inputs: &Inputs, fdr: Option<f64>) -> Survey {
    let mut plan =
        Plan { verify: Some("2000-2009".parse().unwrap()), ..plan("screened", "4", "5") };
    plan.settings.fdr = fdr;
    let run = Run::new(inputs, plan).unwrap();
    let screened: Vec<_> = run.folds().iter().map(|init| run.screen(*init).unwrap()).collect();
    run.survey(&screened).unwrap().remove(0)
}

fn field<'a>(survey: &'a Survey, name: &str) -> &'a FieldSurvey {
    survey.fields.iter().find(|field| field.name == name).unwrap()
}

/// The recurrence of the one region of the right sign that covers most of the planted box.
fn found(survey: &Survey, planted: Planted) -> Option<f64> {
    let field = field(survey, planted.field);
    let cells: Vec<usize> =
        field.grid.weights(&planted.area).iter().map(|(cell, _)| cell).collect();
    let covering = field.regions.iter().find(|found| {
        let inside = cells.iter().filter(|cell| found.region.cells.contains(cell)).count();
        found.region.correlation * planted.sign > 0.0 && inside * 10 >= cells.len() * 7
    });
    covering.map(|found| found.recurrence)
}

#[test]
fn every_fold_finds_the_planted_regions_of_all_three_fields() {
    let survey = survey(&ocean().everything(), None);
    for planted in [Planted::PACIFIC, Planted::ATLANTIC, Planted::LOW_LEVEL, Planted::ALOFT] {
        assert_eq!(found(&survey, planted), Some(1.0), "{planted:?}");
    }
    assert_eq!(found(&survey, Planted::BAROTROPIC), None, "it repeats 850 hPa");
}

#[test]
fn without_850_hpa_the_region_aloft_stays() {
    let mut inputs = ocean().everything();
    inputs.fields.remove("z850");
    assert!(found(&survey(&inputs, None), Planted::BAROTROPIC).is_some());
}

/// The ocean with the Pacific's signal turned over from a year on.
fn with_pacific_reversed(ocean: Ocean, from: i32) -> Sst {
    let mut field = ocean.sst_only().sst.field;
    let cells = field.grid().weights(&Planted::PACIFIC.area);
    for (month, map) in field.clone().iter().filter(|(month, _)| month.year() >= from) {
        let mut map = map.to_vec();
        cells.iter().for_each(|(cell, _)| map[cell] = 56.0 - map[cell]);
        field.insert(month, map);
    }
    Sst::from_field(field).unwrap()
}

#[test]
fn a_second_product_can_veto_a_region() {
    let sst_check = Some(with_pacific_reversed(ocean(), 0));
    let survey = survey(&Inputs { sst_check, ..ocean().sst_only() }, None);
    assert_eq!(found(&survey, Planted::PACIFIC), None);
    assert!(found(&survey, Planted::ATLANTIC).is_some());
}

#[test]
fn a_region_must_also_hold_in_the_satellite_era() {
    let long = Ocean { years: "1700-2010".parse().unwrap(), ..ocean() };
    let survey = survey(&Inputs::new(with_pacific_reversed(long, 1982)), None);
    let sst = field(&survey, "sst");
    let cells = sst.grid.weights(&Planted::PACIFIC.area);
    assert!(cells.iter().all(|(cell, _)| sst.correlation[cell].unwrap() > 0.15), "on all years");
    assert_eq!(found(&survey, Planted::PACIFIC), None);
}

#[test]
fn controlling_false_discoveries_removes_the_regions_of_pure_noise() {
    let noise = Ocean { predictability: 0.0, ..Ocean::default() }.sst_only();
    assert!(field(&survey(&noise, None), "sst").regions.len() > 4);
    assert_eq!(field(&survey(&noise, Some(0.05)), "sst").regions.len(), 0);
}
