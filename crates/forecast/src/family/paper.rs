//! The regions and networks of Ratnam, Dijkstra and Behera (2020), Tables 1–4.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::LazyLock;

use ann::Layers;
use climate::{CalendarMonth, LatLonBox, SST};

use super::ensembles::Design;
use super::{Family, Job, Needs};
use crate::predictors::Predictor;
use crate::screen::{Z200, Z850};
use crate::trial::Trial;
use crate::{Error, Method};

/// The tables were chosen on the years up to this one.
pub(crate) const LAST_YEAR: i32 = 2018;
pub(crate) const FIELDS: [&str; 3] = [SST, Z850, Z200];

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

fn network(init: CalendarMonth, lead: usize) -> Option<&'static PaperNetwork> {
    paper_networks().iter().find(|net| net.init == init && net.target == init + lead as i32)
}

pub(crate) struct Paper;

impl Family for Paper {
    fn method(&self) -> Method {
        Method::PAPER
    }

    fn needs(&self) -> Needs {
        Needs { fields: &FIELDS, ..Needs::default() }
    }

    fn covers(&self, init: CalendarMonth, lead: usize) -> bool {
        network(init, lead).is_some()
    }

    fn forecast(&self, job: &Job) -> Result<Trial, Error> {
        let calendar = job.fold.init.calendar();
        let fields: BTreeMap<_, _> =
            job.fold.inputs.predictor_fields().filter(|(name, _)| FIELDS.contains(name)).collect();
        let box_mean = |(name, area): &(&str, LatLonBox)| {
            let maps = job.fold.maps(name, fields.get(name)?, calendar);
            let weights = maps.grid().weights(area);
            Predictor::new(name, &maps, &weights, Some(format!("in {area}")), area.area())
        };
        let boxes = |lead| network(calendar, lead).into_iter().flat_map(|net| &net.regions);
        let predictors: BTreeMap<usize, Vec<Predictor>> = job
            .leads
            .iter()
            .map(|&lead| (lead, boxes(lead).filter_map(box_mean).collect()))
            .collect();
        Design {
            predictors: &|_, lead| predictors[&lead].iter().collect(),
            layers: &|lead| network(calendar, lead).map(|net| net.layers).into_iter().collect(),
            includes: &|init| fields.values().all(|field| field.get(init).is_some()),
            rows: &|training, lead| training.rows(lead),
            members: job.settings.members,
            weight_decay: 0.0,
        }
        .forecast(job)
    }
}
