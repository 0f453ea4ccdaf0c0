use std::fmt;

use climate::{Month, Name, Predictand};
use forecast::{MIN_TRAINING_YEARS, Method};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{product}: {cause}")]
    Index { product: String, cause: climate::Error },
    #[error("the SST and the index share no month within the years asked for")]
    NoData,
    #[error("there are no data for init {init}; the SST and the index cover {span}")]
    NoInit { init: Month, span: Span },
    #[error(
        "too few years: the SST and the index cover {0}, which leaves no forecast that was asked \
         for with {MIN_TRAINING_YEARS} whole training years beside those it withholds"
    )]
    TooFewYears(Span),
    #[error("no init was found in the years to verify; the data cover {0}")]
    NothingToVerify(Span),
    #[error(
        "{product}: the {what} of {month} is {departure} from normal, far beyond any real event; \
         correct that value or remove it"
    )]
    Implausible { product: String, what: &'static str, month: Month, departure: String },
    #[error(
        "method {method} has no forecast for these inits and targets: leads run from 1 to 9, and \
         method paper goes only from February–April to May–November"
    )]
    NoTarget { method: Method },
    #[error(
        "method {method} has no forecast from {init}: the inputs that it needs are absent, or cover \
         fewer than {MIN_TRAINING_YEARS} training years"
    )]
    NoForecast { method: Method, init: String },
    #[error("method {method} needs forecasts from --external; the systems given are: {given}")]
    NoSystem { method: Method, given: String },
    #[error("there is no record of rain for {place}; the places are: {known}")]
    NoPlace { place: Name, known: String },
    #[error(
        "the rain of {0} has too few years of the seasons within reach: one needs \
         {MIN_TRAINING_YEARS} whole ones beside those that a forecast withholds"
    )]
    ShortRain(Name),
    #[error("rain is forecast only for three-month seasons, such as OND, and none is within reach")]
    NoSeason,
    #[error("there is nothing to forecast, as these seasons are normally dry: {0}")]
    DrySeasons(String),
    #[error("{0} is not one of this run's folds")]
    NotAFold(Month),
    #[error("this run has no outlook of {0}")]
    NotInRun(Predictand),
    #[error("method paper has the paper's regions and networks, which forecast only dmi")]
    OnlyTheDmi,
    #[error("there is no series {name}; give it with --series {name}=PATH")]
    NoSeries { name: String },
    #[error(
        "the series {name} never departs from its seasonal cycle and trend, so there is nothing to forecast"
    )]
    ConstantSeries { name: String },
    #[error("the SST has no month with the whole of the {label}, {area}")]
    NoBox { label: &'static str, area: String },
    #[error("there is nothing to forecast: rain needs a record, given with --rain")]
    NoPredictand,
    #[error("this run is a hindcast and issues no outlook")]
    NoOutlook,
    #[error("{name} is {given}, and must be {allowed}")]
    Setting { name: &'static str, given: String, allowed: String },
    #[error(transparent)]
    Forecast(#[from] forecast::Error),
}

/// The months that a forecast could start from, for messages.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    first: Month,
    last: Month,
    pub(crate) gaps: i32,
    newest_gap: Option<Month>,
}

impl Span {
    /// `months` are in ascending order.
    pub(crate) fn of(months: &[Month]) -> Option<Self> {
        let (&first, &last) = months.first().zip(months.last())?;
        let newest_gap = first.through(last).rfind(|month| months.binary_search(month).is_err());
        Some(Self { first, last, gaps: last - first + 1 - months.len() as i32, newest_gap })
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.first, self.last)?;
        let cause = "absent, or missing part of a box";
        match (self.newest_gap, self.gaps) {
            (None, _) => Ok(()),
            (Some(month), 1) => write!(f, " but for {month} ({cause})"),
            (Some(month), gaps) => {
                write!(f, " but for {gaps} months, the latest {month} ({cause})")
            }
        }
    }
}
