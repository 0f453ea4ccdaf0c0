//! The forecasts of Ratnam, Dijkstra and Behera (2020, Scientific Reports 10:284): ŷ = N(the mean
//! anomalies of the boxes in their Tables 2–4), where N is a bootstrap ensemble with the layers of
//! their Table 1.

use std::str::FromStr;
use std::sync::LazyLock;

use ann::Layers;
use climate::{ByLead, CalendarMonth, FieldKind, LatLonBox, Lead};

use super::definition::{Family, FitRequest};
use super::ensembles::NetworkDesign;
use crate::Error;
use crate::cross_validation::FamilyForecasts;
use crate::model::TrainingData;
use crate::predictors::Predictor;

pub(super) const FAMILY: Family = Family {
    covers: |init, lead| network(init, lead).is_some(),
    uses_fields: &FIELDS,
    ..Family::new("paper", forecast)
};

/// The tables were chosen on the years up to this one.
pub(super) const LAST_YEAR: i32 = 2018;
pub(super) const FIELDS: [FieldKind; 3] =
    [FieldKind::Sst, FieldKind::Height850, FieldKind::Height200];

/// One of the paper's 21 forecasts.
#[derive(Debug, Clone)]
pub struct PaperNetwork {
    pub init: CalendarMonth,
    pub target: CalendarMonth,
    pub layers: Layers,
    /// Each predictor's field and box.
    pub regions: Vec<(&'static str, LatLonBox)>,
    /// The correlations that the paper reports for 1949–2018.
    pub published_acc: f64,
    pub published_persistence_acc: f64,
}

pub fn paper_networks() -> &'static [PaperNetwork] {
    static NETWORKS: LazyLock<Vec<PaperNetwork>> = LazyLock::new(|| {
        let regions = rows(include_str!("../../data/paper-regions.csv"));
        let network = |row: &Vec<&str>| PaperNetwork {
            init: value(row[0]),
            target: value(row[1]),
            layers: value(row[2]),
            regions: (regions.iter().filter(|r| r[1..3] == row[..2]))
                .map(|r| (r[0], LatLonBox::new(value(r[3]), value(r[4]), value(r[5]), value(r[6]))))
                .collect(),
            published_acc: value(row[3]),
            published_persistence_acc: value(row[4]),
        };
        rows(include_str!("../../data/paper-networks.csv")).iter().map(network).collect()
    });
    &NETWORKS
}

fn rows(table: &str) -> Vec<Vec<&str>> {
    table.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

fn value<T: FromStr<Err: std::fmt::Debug>>(text: &str) -> T {
    text.parse().expect("the compiled-in tables are valid")
}

fn network(init: CalendarMonth, lead: Lead) -> Option<&'static PaperNetwork> {
    paper_networks().iter().find(|net| net.init == init && net.target == init + lead)
}

fn forecast(request: &FitRequest) -> Result<FamilyForecasts, Error> {
    let (fold, init_month) = (request.fold, request.fold.init.calendar());
    let box_mean = |(name, area): &(&str, LatLonBox)| {
        let maps = fold.maps(name, fold.inputs.field(FieldKind::of(name)?)?);
        let weights = maps.grid().weights(area);
        Predictor::new(name, &maps, &weights, Some(format!("in {area}")), area.area())
    };
    let predictors = ByLead::from_fn(|lead| {
        let wanted = network(init_month, lead).filter(|_| request.leads.contains(&lead));
        wanted.into_iter().flat_map(|net| &net.regions).filter_map(box_mean).collect::<Vec<_>>()
    });
    let fields = || FIELDS.into_iter().filter_map(|kind| fold.inputs.field(kind));
    let design = NetworkDesign {
        predictors: &|_, lead| predictors[lead].clone(),
        layers: &|lead| network(init_month, lead).map(|net| net.layers).into_iter().collect(),
        has_inputs: &|init| fields().all(|field| field.get(init).is_some()),
        rows: &TrainingData::rows,
        members: request.settings.members,
        weight_decay: 0.0,
    };
    design.forecast(request)
}
