//! An outlook of rainfall in plain words.

use climate::Target;
use pipeline::{AfterEvents, Outlook, Place, RainBasis, RainDriver, TargetOutlook, Terciles};

use crate::words;

/// A tercile with less than this chance is not favoured.
pub const FAVOURED_FROM: f64 = 0.4;

fn basis(season: &TargetOutlook) -> Option<RainBasis> {
    Some(season.rain.as_ref()?.basis)
}

/// Of the seasons wholly to come: the first that has skill, or else the first that is not dry.
pub fn featured(outlook: &Outlook) -> Option<&TargetOutlook> {
    let rank = |season: &&TargetOutlook| {
        let basis = basis(season);
        (
            season.target.first() <= outlook.init,
            basis != Some(RainBasis::Forecast),
            basis == Some(RainBasis::DrySeason),
        )
    };
    outlook.targets.iter().min_by_key(rank)
}

/// What one season is expected to bring, or why only climatology is given.
pub fn expectation(place: &Place, season: &TargetOutlook) -> String {
    let (name, when) = (&place.name, words::target(season.target));
    let [normal, mean, low, high] =
        [season.reference, season.mean, season.quantiles.q05, season.quantiles.q95].map(f64::round);
    let range = format!("9 chances in 10 of {low} to {high} mm");
    match basis(season) {
        Some(RainBasis::Forecast) => {
            let Terciles { below, normal: near, above, .. } = season.terciles;
            let lean = match below.max(near).max(above) {
                ..FAVOURED_FROM => "No tercile of rain is clearly favoured",
                most if most == above => "Above-normal rain is favoured",
                most if most == below => "Below-normal rain is favoured",
                _ => "Near-normal rain is favoured",
            };
            let [below, near, above] = [below, near, above].map(words::chance);
            let share = words::share(season.mean / season.reference);
            format!(
                "{lean} for {name} in {when} ({below} below, {near} near and {above} above normal). \
                 The expected total is {mean} mm, {share} of normal, with {range}."
            )
        }
        Some(RainBasis::DrySeason) => {
            let months = words::calendar_target(season.target.calendar());
            format!(
                "{months} is normally dry for {name}, with {normal} mm on average, so it gets no forecast."
            )
        }
        _ => {
            let base = season.rain.as_ref().map(|rain| rain.base);
            let base = base.map(|base| format!(" Normal is {}–{}.", base.first, base.last));
            let how =
                if season.observed_months > 0 { "including the rain so far" } else { "on average" };
            format!(
                "The forecast for {name} in {when} has no useful skill, so climatology is given: {mean} mm \
                 {how}, with {range}.{}",
                base.unwrap_or_default()
            )
        }
    }
}

/// How much of the season's departure from normal each driver brings. `None` for climatology.
pub fn drivers(season: &TargetOutlook) -> Option<String> {
    let part = |(driver, source): (RainDriver, &str)| {
        let millimetres = season.driver(driver)?.round();
        let sign = match millimetres {
            ..0.0 => "−",
            0.0 => "",
            _ => "+",
        };
        Some(format!("{sign}{} mm from {source}", millimetres.abs()))
    };
    let sources = [
        (RainDriver::Dipole, "the dipole"),
        (RainDriver::Enso, "ENSO"),
        (RainDriver::Other, "other sea temperatures"),
        (RainDriver::Fallen, "the rain so far"),
    ];
    let parts = words::list(sources.into_iter().filter_map(part));
    let rain = season.rain.as_ref().filter(|rain| rain.basis == RainBasis::Forecast)?;
    Some(format!("Against the normal of {}–{}, that is {parts}.", rain.base.first, rain.base.last))
}

/// What the season brought during past dipole events. `None` if it is dry, or the record holds none.
pub fn past_events(season: &TargetOutlook) -> Option<String> {
    let rain = season.rain.as_ref().filter(|rain| rain.basis != RainBasis::DrySeason)?;
    let record = |(phase, events): (&str, &AfterEvents)| {
        let AfterEvents { years, below, above, .. } = events;
        let during = words::count(years.len(), &format!("{phase} dipole"));
        (!years.is_empty())
            .then(|| format!("above normal in {above} and below in {below} of {during}"))
    };
    let phases =
        [("positive", &rain.after_positive_dipole), ("negative", &rain.after_negative_dipole)];
    let records = Vec::from_iter(phases.into_iter().filter_map(record));
    let months = words::calendar_target(season.target.calendar());
    (!records.is_empty()).then(|| format!("In the past, {months} was {}.", records.join(", and ")))
}

/// Which seasons are given only climatology, and why.
pub fn limits(outlook: &Outlook) -> String {
    let seasons = |why: RainBasis| {
        let own = outlook.targets.iter().filter(|season| basis(season) == Some(why));
        Some(words::list(own.map(|season| season.target.calendar().label())))
            .filter(|list| !list.is_empty())
    };
    let unskilled = seasons(RainBasis::NoSkill)
        .map(|list| format!("There is no useful skill for {list}, so climatology is given."));
    let dry = seasons(RainBasis::DrySeason)
        .map(|list| format!("It is normally dry in {list}, so there is no forecast."));
    let limits = Vec::from_iter(unskilled.into_iter().chain(dry));
    match limits.is_empty() {
        true => "Past forecasts from this time of year had useful skill for every season given."
            .to_owned(),
        false => limits.join(" "),
    }
}

/// The sentences that follow the headline.
pub(crate) fn details(outlook: &Outlook, place: &Place) -> Vec<String> {
    let begun = |target: Target| target.observed_months(outlook.init);
    let lacks_months = outlook.targets.iter().any(|own| own.observed_months < begun(own.target));
    let lag = (lacks_months && place.newest < outlook.init).then(|| {
        format!(
            "The record of rain ends in {}, so months of the seasons under way are forecast too.",
            words::month(place.newest)
        )
    });
    let season = featured(outlook);
    let official = words::OFFICIAL_FORECASTS.to_owned();
    [
        season.and_then(drivers),
        season.and_then(past_events),
        Some(limits(outlook)),
        lag,
        Some(official),
    ]
    .into_iter()
    .flatten()
    .collect()
}
