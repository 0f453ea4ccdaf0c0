//! One season's rain at every place.

use std::collections::BTreeSet;

use charts::{Heading, MapPlace, RainSignal, rain_map};
use climate::Target;
use pipeline::{Place, RainBasis, RainDetails, TargetOutlook, Terciles};

use super::{Caption, Figure};
use crate::reply::OutlookReply;
use crate::reply::rain::sentences::FAVOURED_FROM;
use crate::table::Table;
use crate::words;

/// One season of one place's outlook.
#[derive(Clone, Copy)]
pub struct PlaceSeason<'a> {
    pub reply: &'a OutlookReply<'a>,
    pub place: &'a Place,
    pub season: &'a TargetOutlook,
    pub rain: &'a RainDetails,
}

impl<'a> PlaceSeason<'a> {
    pub fn of(reply: &'a OutlookReply<'a>, target: Target) -> Option<Self> {
        let season = reply.outlook.targets.iter().find(|own| own.target == target)?;
        Some(Self {
            reply,
            place: reply.outlook.place.as_ref()?,
            season,
            rain: season.rain.as_ref()?,
        })
    }

    /// Whether it is a forecast in which no tercile is clearly the most likely.
    pub fn is_close(&self) -> bool {
        let Terciles { below, normal, above, .. } = self.season.terciles;
        self.signal().is_forecast() && below.max(normal).max(above) < FAVOURED_FROM
    }

    pub fn signal(&self) -> RainSignal {
        let Terciles { below, normal, above, .. } = self.season.terciles;
        match self.rain.basis {
            RainBasis::NoSkill => RainSignal::NoSkill,
            RainBasis::DrySeason => RainSignal::DrySeason,
            RainBasis::Forecast if above > below.max(normal) => RainSignal::Wetter(above),
            RainBasis::Forecast if below > above.max(normal) => RainSignal::Drier(below),
            RainBasis::Forecast => RainSignal::NearNormal,
        }
    }
}

/// The places that have a position, on a map. `None` if none has. Its data are those of all places.
pub fn map<'a>(places: &[PlaceSeason<'a>]) -> Option<Figure> {
    let located = |own: &PlaceSeason<'a>| {
        Some(MapPlace {
            name: &own.place.name,
            location: own.place.location.as_ref()?,
            signal: own.signal(),
        })
    };
    let located: Vec<MapPlace> = places.iter().filter_map(located).collect();
    let first = places.first().filter(|_| !located.is_empty())?;
    let products: BTreeSet<&String> =
        places.iter().map(|own| &own.reply.outlook.index.product).collect();
    let source = format!(
        "From data to {}. Rain: {}",
        words::month(first.reply.outlook.init),
        words::list(products.into_iter().cloned())
    );
    let title = format!("Most likely rain in {}", words::target(first.season.target));
    let heading = Heading::new(title, "A map of the places, coloured by the most likely tercile.")
        .stamped(Caption::of(first.reply).stamp().as_deref())
        .with_footnote(source)
        .with_footnote(words::OFFICIAL_FORECASTS);
    Some(Figure { chart: rain_map(&heading, &located), data: table(places) })
}

fn table(places: &[PlaceSeason]) -> Table {
    Table::of(places)
        .column("place", |own| &own.place.name)
        .columns(["lat", "lon"], |own| [own.place.lat, own.place.lon])
        .column("init", |own| own.reply.outlook.init)
        .column("target", |own| own.season.target)
        .column("basis", |own| own.rain.basis.name())
        .terciles(|own| own.season.terciles)
        .columns(["mean", "reference"], |own| [own.season.mean, own.season.reference])
        .quantiles(|own| own.season.quantiles)
        .column("verdict", |own| own.season.verdict)
        .column("product", |own| &own.reply.outlook.index.product)
        .column("status", |own| own.reply.status)
        .build()
}
