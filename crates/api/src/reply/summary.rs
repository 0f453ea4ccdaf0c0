//! An outlook in plain words.

use climate::{Predictand, Target};
use evaluation::{IssuedOutlook, Status, Withdrawal};
use pipeline::{AlertLevel, InputStatus, Outlook, TargetOutlook, Verdict};
use verify::Phase;

use super::rain::sentences;
use crate::{Provenance, words};

/// The season that the alert speaks of, or else the first that is wholly to come.
pub fn featured(issue: &IssuedOutlook) -> Option<&TargetOutlook> {
    featured_in(&issue.outlook)
}

fn featured_in(outlook: &Outlook) -> Option<&TargetOutlook> {
    if outlook.place.is_some() {
        return sentences::featured(outlook);
    }
    let targets = &outlook.targets;
    let alerted = outlook.alert.as_ref().and_then(|alert| alert.target);
    let alerted = targets.iter().find(|target| Some(target.target) == alerted);
    let whole = |t: &&TargetOutlook| t.target.calendar().is_season() && t.observed_months == 0;
    alerted.or_else(|| targets.iter().find(whole)).or(targets.first())
}

pub fn headline(issue: &IssuedOutlook) -> String {
    if let Some((place, season)) = issue.outlook.place.as_ref().zip(featured(issue)) {
        return sentences::expectation(place, season);
    }
    let event = issue.outlook.alert.as_ref().filter(|alert| alert.level == AlertLevel::Event);
    let predictand = Provenance::of(issue).predictand();
    let under_way = event.and_then(|alert| {
        let named = words::named_phase(alert.phase?, predictand);
        let subject = match alert.strength.zip(named.split_once(' ')) {
            Some((strength, (_article, name))) => format!("a {} {name}", strength.name()),
            None => named,
        };
        Some(words::sentence(subject + " is under way" + &measure(predictand)))
    });
    let expected = featured(issue).map(|target| expectation(target, predictand));
    under_way.into_iter().chain(expected).collect::<Vec<_>>().join(" ")
}

fn expectation(target: &TargetOutlook, predictand: Predictand) -> String {
    let when = words::target(target.target);
    if target.verdict == Verdict::NoUsefulSkill {
        return format!("The forecast for {when} has no useful skill.");
    }
    let chances = [Phase::Negative, Phase::Positive, Phase::Neutral]
        .map(|phase| (phase, target.classes().of(phase)));
    let (phase, chance) =
        chances.into_iter().fold(chances[0], |a, b| if b.1 >= a.1 { b } else { a });
    let (name, percent) = (words::phase(phase, predictand), words::chance(chance));
    let measure = measure(predictand);
    // The words of the IPCC's likelihood scale.
    let likelihood = match chance {
        0.9.. => "very likely",
        0.66.. => "likely",
        0.5.. => "more likely than not",
        _ => {
            let class = if predictand.phases().is_some() { "phase" } else { "tercile" };
            return format!(
                "No {class} is clearly favoured in {when}{measure}; {name} leads with {percent}."
            );
        }
    };
    if predictand.phases().is_none() {
        return format!(
            "The {} is {likelihood} to be {name} in {when} ({percent} chance).",
            predictand.label()
        );
    }
    let subject = words::named_phase(phase, predictand);
    let verb = if phase == Phase::Neutral { "are" } else { "is" };
    words::sentence(format!("{subject} {verb} {likelihood} in {when} ({percent} chance){measure}"))
}

/// ", by the relative Niño 3.4 index", for phases that two indices have.
fn measure(predictand: Predictand) -> String {
    let measure = predictand.phases().and_then(|phases| phases.measure);
    measure.map(|measure| format!(", {measure}")).unwrap_or_default()
}

/// The warning that opens the summary of an outlook that is not current.
pub fn caution(issue: &IssuedOutlook, status: Status, superseded: bool) -> Option<String> {
    let caution = match status {
        Status::Withdrawn => return Some(format!("This outlook {}", withdrawal(issue)?)),
        Status::Sample => words::SAMPLE,
        Status::Stale if superseded => "This outlook is stale: a newer one has replaced it.",
        Status::Stale => "This outlook is stale: a newer one is overdue.",
        Status::Current => return None,
    };
    Some(caution.to_owned())
}

/// For the outlook that is served in the place of a withdrawn one.
pub fn stand_in_note(withdrawn: &IssuedOutlook) -> Option<String> {
    let (init, revision) = (words::month(withdrawn.outlook.init), withdrawn.revision?);
    Some(format!("A later outlook (from {init}, revision {revision}) {}", withdrawal(withdrawn)?))
}

fn withdrawal(issue: &IssuedOutlook) -> Option<String> {
    let Withdrawal { reason, withdrawn_at } = issue.withdrawal.as_ref()?;
    let (day, reason) = (words::day(withdrawn_at.date_naive()), reason.trim_end_matches('.'));
    Some(format!("was withdrawn on {day} and must not be used: {reason}."))
}

/// The sentences that follow the headline.
pub fn details(outlook: &Outlook) -> Vec<String> {
    let predictand = outlook.index.predictand;
    let observed = outlook.recent.last().map(|now| {
        let (value, month) = (words::amount(now.value, predictand), words::month(now.month));
        let Some(threshold) = outlook.threshold else {
            return format!("The {} was {value} in {month}.", predictand.noun());
        };
        let phase = Phase::of(now.value, threshold);
        // A value just short of the threshold may be rounded up to it in print.
        let as_read = Phase::of((100.0 * now.value).round() / 100.0, threshold);
        let (place, phase) =
            (if as_read == phase { "in" } else { "just inside" }, words::phase(phase, predictand));
        format!("The index was {value} in {month}, {place} the {phase} range.")
    });
    // The poles have warmed, so their normal lies well above zero.
    let normal = featured_in(outlook).filter(|_| outlook.threshold.is_none()).map(|target| {
        let (lower, upper) = (
            words::value(target.terciles.lower, predictand),
            words::amount(target.terciles.upper, predictand),
        );
        format!(
            "Near normal for {} is {lower} to {upper}, allowing for the long-term trend.",
            words::target(target.target)
        )
    });
    // Whoever reads of El Niño by another index should also learn NOAA's view.
    let official =
        outlook.context.enso.filter(|_| predictand == Predictand::NINO34).map(words::enso);
    let without = |status, why: &str| {
        let inputs = outlook.inputs.iter().filter(|input| input.status == status);
        let names = words::list(inputs.map(|input| input.name.clone()));
        (!names.is_empty())
            .then(|| format!("Issued without {names}, which {why}; the skill is that of the rest."))
    };
    let late = without(InputStatus::Late, "came late");
    let implausible = without(InputStatus::Implausible, "held an implausible value");
    let in_sample = outlook.in_sample.then(|| words::IN_SAMPLE.to_owned());
    let own = match &outlook.place {
        Some(place) => sentences::details(outlook, place),
        None => [observed, fading(outlook), normal, official, Some(skill_limits(outlook))]
            .into_iter()
            .flatten()
            .collect(),
    };
    own.into_iter().chain([late, implausible, in_sample].into_iter().flatten()).collect()
}

/// For an event that will probably not hold through the next three months.
fn fading(outlook: &Outlook) -> Option<String> {
    let event = outlook.alert.as_ref().filter(|alert| alert.level == AlertLevel::Event)?;
    let next = outlook.targets.iter().find(|t| t.target == Target::Season(outlook.init + 1))?;
    let (phase, when) = (event.phase?, words::target(next.target));
    let chance = next.probabilities?.of(phase);
    (chance < 0.5 && next.verdict != Verdict::NoUsefulSkill).then(|| {
        let (phase, chance) =
            (words::named_phase(phase, outlook.index.predictand), words::chance(chance));
        format!("It is expected to fade: the chance of {phase} in {when} is {chance}.")
    })
}

/// Which months cannot be trusted, with neighbours joined into spans.
pub fn skill_limits(outlook: &Outlook) -> String {
    if outlook.place.is_some() {
        return sentences::limits(outlook);
    }
    let months = || outlook.targets.iter().filter(|target| !target.target.calendar().is_season());
    let unskilled = months().filter(|target| target.verdict == Verdict::NoUsefulSkill);
    let unskilled: Vec<_> = unskilled.map(|target| target.target.first()).collect();
    if unskilled.is_empty() {
        return "Past forecasts from this time of year had useful skill for every month."
            .to_owned();
    }
    let spans = unskilled.chunk_by(|a, b| *a + 1 == *b);
    let spans = spans.map(|span| words::span(span[0], span[span.len() - 1]));
    format!("There is no useful skill for {}.", words::list(spans))
}
