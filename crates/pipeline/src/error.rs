use climate::Month;
use forecast::{MIN_TRAINING_YEARS, Method};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{product}: {cause}")]
    Index { product: String, cause: climate::Error },
    #[error("the SST and the index share no month within the years asked for")]
    NoData,
    #[error("there are no data for init {init}; the SST and the index cover {first} to {last}")]
    NoInit { init: Month, first: Month, last: Month },
    #[error(
        "too few years: the SST and the index cover {first} to {last}, which leaves no forecast \
         that was asked for with {MIN_TRAINING_YEARS} whole training years beside those it withholds"
    )]
    TooFewYears { first: Month, last: Month },
    #[error("no init was found in the years to verify; the data cover {first} to {last}")]
    NothingToVerify { first: Month, last: Month },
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
    #[error("{0} is not one of this run's folds")]
    NotAFold(Month),
    #[error("this run is a hindcast and issues no outlook")]
    NoOutlook,
    #[error("{name} is {given}, and must be {allowed}")]
    Setting { name: &'static str, given: String, allowed: &'static str },
    #[error(transparent)]
    Forecast(#[from] forecast::Error),
}
