//! What the paper's text states, beyond the tables in [`pipeline::paper_networks`]. Numbers that
//! appear only in its figures are not read off them.

use climate::{CalendarMonth, SST, Years};
use pipeline::{PaperNetwork, paper_networks};

const fn month(number: u32) -> CalendarMonth {
    CalendarMonth::new(number).unwrap()
}

pub const INITS: [CalendarMonth; 3] = [month(2), month(3), month(4)];
/// The inits from which the paper found nothing to forecast with.
pub const WINTER_INITS: [CalendarMonth; 2] = [month(12), month(1)];
pub const TARGETS: [CalendarMonth; 7] =
    [month(5), month(6), month(7), month(8), month(9), month(10), month(11)];

pub const MEMBERS: usize = 500;
pub const WHOLE_PERIOD: Years = Years::new(1949, 2018);
pub const RECENT_PERIOD: Years = Years::new(1982, 2018);

/// The fields of Tables 2, 3 and 4.
pub const FIELDS: [(&str, &str); 3] =
    [(SST, "SST"), ("z850", "850 hPa height"), ("z200", "200 hPa height")];

/// For each target in 1982–2018: how many outcomes lay a standard deviation or more from zero.
pub const EXTREME_EVENTS: [usize; 7] = [12, 12, 13, 13, 13, 15, 9];
/// For each target in 1982–2018, from February.
pub const NETWORK_HIT_RATES: [f64; 7] = [1.0, 0.91, 0.84, 0.91, 0.84, 0.90, 0.88];
pub const NMME_HIT_RATES: [f64; 7] = [0.66, 0.66, 0.38, 0.5, 0.77, 0.91, 0.89];

pub fn network(init: CalendarMonth, target: CalendarMonth) -> &'static PaperNetwork {
    let found = paper_networks().iter().find(|net| (net.init, net.target) == (init, target));
    found.expect("the paper has a network for each of its inits and targets")
}
