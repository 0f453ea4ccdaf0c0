use std::collections::BTreeSet;

use climate::{
    CalendarMonth, CalendarTarget, InitSelection, Inputs, Lead, Month, Predictand, Target,
    TargetSelection, Years,
};
use forecast::{Method, Protocol, paper_networks};
use serde::{Deserialize, Serialize};

use crate::{Error, Settings, Span, index};

/// Before this year ships were so few that the SST products are mostly reconstruction, and training on
/// them lowers the skill.
const FIRST_RELIABLE_YEAR: i32 = 1900;
/// The earlier years are dropped only if this many are left.
const ENOUGH_YEARS: i32 = 30;

/// What a run computes. With the inputs and [`crate::METHOD_VERSION`] it decides every number.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// What is forecast, each once.
    pub predictands: Vec<Predictand>,
    pub settings: Settings,
    pub method: Method,
    /// Further methods to fit in the same folds, for comparison.
    pub beside: Vec<Method>,
    pub protocol: Protocol,
    pub inits: InitSelection,
    pub targets: TargetSelection,
    /// Only the inits of these years are forecast. All years are still trained on.
    pub verify: Option<Years>,
    /// The init of the outlook to publish. Nothing later is used.
    pub issue: Option<Month>,
}

impl Plan {
    /// The DMI from every init and for every target of every year, under the default protocol.
    pub fn hindcast(settings: Settings, method: Method) -> Self {
        Self {
            predictands: vec![Predictand::default()],
            settings,
            method,
            beside: Vec::new(),
            protocol: Protocol::default(),
            inits: InitSelection::default(),
            targets: TargetSelection::default(),
            verify: None,
            issue: None,
        }
    }

    /// The paper's 21 cells: May to November from February, March and April.
    pub fn paper_study(settings: Settings, method: Method, protocol: Protocol) -> Self {
        let inits = paper_networks().iter().map(|network| network.init).collect();
        let targets =
            paper_networks().iter().map(|net| CalendarTarget::Month(net.target)).collect();
        Self { protocol, inits, targets, ..Self::hindcast(settings, method) }
    }

    /// The DMI's outlook from `init`, or else from the newest month, with the hindcasts that score it.
    pub fn outlook(
        inputs: &Inputs,
        settings: Settings,
        method: Method,
        init: Option<Month>,
    ) -> Result<Self, Error> {
        Self::hindcast(settings, method).issuing(inputs, init)
    }

    /// The same plan as an outlook from `init`, or else from the main predictand's newest month.
    pub fn issuing(self, inputs: &Inputs, init: Option<Month>) -> Result<Self, Error> {
        // A predictand without data is left out later, and must not hold up the next.
        let listed = [self.main()].into_iter().chain(self.predictands.iter().copied());
        let mut usable = listed.map(|own| index::inputs_for(inputs, own.needs()[0]));
        let first = usable.next().ok_or(Error::NoPredictand)?;
        let mut inits = first.or_else(|error| usable.find_map(Result::ok).ok_or(error))?.inits();
        inits.retain(|month| self.settings.index.years.is_none_or(|years| years.contains(*month)));
        let span = Span::of(&inits).ok_or(Error::NoData)?;
        let init = init.unwrap_or(inits[inits.len() - 1]);
        if !inits.contains(&init) {
            return Err(Error::NoInit { init, span });
        }
        let inits = [init.calendar()].into_iter().collect();
        Ok(Self { inits, issue: Some(init), ..self })
    }

    /// The DMI if it is forecast, or else the first predictand.
    pub fn main(&self) -> Predictand {
        Predictand::main_of(&self.predictands)
    }

    /// Where the predictand's phases start, if it has any.
    pub fn threshold(&self, predictand: Predictand) -> Option<f64> {
        let given = self.settings.threshold.filter(|_| predictand == self.main());
        predictand.phases().map(|phases| given.unwrap_or(phases.threshold))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.predictands.is_empty() { Err(Error::NoPredictand) } else { self.settings.check() }
    }

    /// Adds persistence, climatology and the method's own members, which cost next to nothing.
    pub fn with_baselines(mut self) -> Self {
        self.beside.extend(self.method.members());
        self.beside.extend([Method::PERSISTENCE, Method::CLIMATOLOGY]);
        self
    }

    /// The main method, then each of the others once.
    pub fn methods(&self) -> Vec<Method> {
        let mut seen = BTreeSet::new();
        let all = std::iter::once(&self.method).chain(&self.beside);
        all.filter(|method| seen.insert(*method)).cloned().collect()
    }

    /// The year before which `inputs` are left out, if any are. They are kept for whoever chooses the
    /// years, or asks for forecasts that need them.
    pub(crate) fn first_training_year(&self, inputs: &Inputs) -> Option<i32> {
        let record = Years::spanning(inputs.inits())?;
        let last = self.issue.map_or(record.last, Month::year);
        let drops = self.settings.index.years.is_none()
            && self.verify.is_none_or(|years| years.first >= FIRST_RELIABLE_YEAR)
            && record.first < FIRST_RELIABLE_YEAR
            && last >= FIRST_RELIABLE_YEAR + ENOUGH_YEARS;
        drops.then_some(FIRST_RELIABLE_YEAR)
    }

    /// The targets that were asked for and lie within reach of `init`.
    pub fn targets_from(&self, init: Month) -> impl Iterator<Item = Target> + '_ {
        Target::all_from(init).filter(|target| self.targets.contains(target.calendar()))
    }

    pub(crate) fn seasons_from(&self, init: Month) -> impl Iterator<Item = Target> + '_ {
        self.targets_from(init).filter(|target| target.calendar().is_season())
    }

    /// The leads whose months make up those targets.
    pub(crate) fn leads(&self, init: CalendarMonth) -> Vec<Lead> {
        let init = init.of(0);
        let months: Vec<Month> = self.targets_from(init).flat_map(Target::months).collect();
        Lead::all().filter(|lead| months.contains(&(init + *lead))).collect()
    }
}
