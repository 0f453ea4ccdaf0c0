//! The data that a command works on: the user's files, or the bundled sample.

use std::collections::BTreeMap;

use anyhow::ensure;
use api::Provenance;
use climate::{Inputs, Month, Predictand, PredictandList, RainRecord, Years};
use inputs::{DataFiles, Need};
use pipeline::{Error, IndexDefinition, LeftOut, Plan, Run, gate};

#[derive(clap::Args)]
pub struct Source {
    #[command(flatten)]
    files: DataFiles,
    /// Use the bundled sample (HadISST, 1981 to April 2022) in place of files
    #[arg(long)]
    pub sample: bool,
    /// What to work on: dmi, west, east, nino34, relative-nino34, series:NAME, rain:PLACE, or rain for
    /// every place; several with commas
    #[arg(long, value_name = "NAME[,NAME…]", default_value_t)]
    predictand: PredictandList,
    /// Use this month, such as 2026-07, although it looks spoilt; may be repeated
    #[arg(long, value_name = "MONTH", value_delimiter = ',')]
    accept: Vec<Month>,
}

const MOST_WARNINGS: usize = 12;

impl Source {
    /// Each predictand that was asked for, once.
    pub fn predictands(&self, inputs: &Inputs) -> Vec<Predictand> {
        self.predictands_with(&inputs.rain)
    }

    pub fn predictands_with(&self, rain: &BTreeMap<String, RainRecord>) -> Vec<Predictand> {
        self.predictand.resolve(rain.keys().filter_map(|place| place.parse().ok()))
    }

    pub fn asks_only_for_rain(&self) -> bool {
        !self.rain_asked().contains(&false)
    }

    /// The index whose boxes the files must cover. Published values and tables are of the DMI.
    fn given_index(&self) -> Predictand {
        if self.files.observed.is_some() || !self.files.external.is_empty() {
            return Predictand::DMI;
        }
        let asked = self.predictand.resolve([]).into_iter().flat_map(Predictand::needs);
        Predictand::main_of(&Vec::from_iter(asked.filter(|own| own.index().is_some())))
    }

    pub fn load(&self, years: Option<Years>) -> anyhow::Result<Inputs> {
        self.with_rain(self.read(years, Need::Forecast)?, years, Need::Forecast)
    }

    /// Only what the index needs, checked as for a forecast.
    pub fn load_index(&self, years: Option<Years>) -> anyhow::Result<Inputs> {
        let asked = self.predictand.resolve([]);
        let need = match asked.iter().any(|own| matches!(own, Predictand::Series(_))) {
            true => Need::Forecast,
            false if asked == [self.given_index()] => Need::IndexAroundBoxes,
            false => Need::Index,
        };
        let inputs = self.read(years, need)?;
        for own in asked.into_iter().filter(|own| own.place().is_none()) {
            self.name_files(pipeline::check_index(&inputs.for_predictand(own)))?;
        }
        self.with_rain(inputs, years, Need::Index)
    }

    /// Rain that cannot be read holds up no other predictand.
    fn with_rain(
        &self,
        inputs: Inputs,
        years: Option<Years>,
        need: Need,
    ) -> anyhow::Result<Inputs> {
        if !self.rain_asked().contains(&true) {
            if !self.files.rain.is_empty() {
                eprintln!("warning: --rain is not read without --predictand rain or rain:PLACE");
            }
            return Ok(inputs);
        }
        match self.rain(years, need) {
            Ok(rain) => Ok(Inputs { rain, ..inputs }),
            Err(error) if !self.asks_only_for_rain() => {
                eprintln!("warning: rain is left out: {error}");
                Ok(inputs)
            }
            Err(error) => Err(error),
        }
    }

    /// For each entry of --predictand, whether it is rain.
    fn rain_asked(&self) -> Vec<bool> {
        let asked = self.predictand.resolve("any place".parse().ok());
        asked.into_iter().map(|predictand| predictand.place().is_some()).collect()
    }

    pub fn rain(
        &self,
        years: Option<Years>,
        need: Need,
    ) -> anyhow::Result<BTreeMap<String, RainRecord>> {
        if self.sample {
            return Ok(self.read(years, need)?.rain);
        }
        let (rain, notices) = self.files.load_rain(years, need, &self.accept)?;
        notices.iter().take(MOST_WARNINGS).for_each(|notice| eprintln!("warning: {notice}"));
        if let Some(more @ 1..) = notices.len().checked_sub(MOST_WARNINGS) {
            eprintln!("warning: {more} more months or places of rain are left out");
        }
        Ok(rain)
    }

    fn read(&self, years: Option<Years>, need: Need) -> anyhow::Result<Inputs> {
        if self.sample {
            ensure!(
                self.files.is_empty(),
                "--sample takes the place of files; give one or the other"
            );
            return Ok(inputs::sample()?.for_predictand(self.given_index()));
        }
        ensure!(self.files.sst.is_some(), "give SST with --sst PATH, or try the bundled --sample");
        let (mut inputs, notices) = self.files.load(years, self.given_index(), need)?;
        let held = gate::apply(&mut inputs, &self.accept.iter().copied().collect());
        // It takes whole maps to tell a spoilt month from a strong event.
        if need == Need::IndexAroundBoxes && !held.as_ref().is_ok_and(Vec::is_empty) {
            return self.read(years, Need::Index);
        }
        let held = held.map_err(|refusal| {
            let file = self.files.observed.iter().map(|file| file.path().display().to_string());
            anyhow::Error::new(refusal).context(file.collect::<String>())
        })?;
        notices.iter().take(MOST_WARNINGS).for_each(|notice| eprintln!("warning: {notice}"));
        warn_of_held_back(&held);
        Ok(inputs)
    }

    /// Joins a plan to the inputs from here, and warns of what is amiss in them.
    pub fn start(&self, inputs: &Inputs, plan: Plan) -> anyhow::Result<Run> {
        let main = plan.main();
        ensure!(
            plan.settings.threshold.is_none() || main.phases().is_some(),
            "--threshold sets where phases begin, and {main} has no phases; for the chance of a value, give --exceedance"
        );
        let needs_dipole = plan
            .predictands
            .iter()
            .flat_map(|own| own.needs())
            .any(|own| own.boxes().iter().any(|own| Predictand::DMI.has_box(own.name)));
        let has_tables =
            inputs.coupled.keys().any(|system| !inputs.coupled_boxes.contains_key(system));
        if !needs_dipole && (inputs.observed.is_some() || has_tables) {
            eprintln!(
                "warning: --observed and the tables of --external are of the DMI, and are not used for {main}"
            );
        }
        let run = self.name_files(Run::new(inputs, plan))?;
        run.caveats(inputs).iter().for_each(|caveat| eprintln!("warning: {caveat}"));
        Ok(run)
    }

    /// The pipeline knows no files, so its complaints about the data get their names here.
    pub fn name_files<T>(&self, outcome: Result<T, Error>) -> anyhow::Result<T> {
        outcome.map_err(|error| match error {
            Error::Index { .. }
            | Error::NoData
            | Error::NoInit { .. }
            | Error::TooFewYears(_)
            | Error::Implausible { .. } => {
                let files = self.files.sst.iter().chain(&self.files.observed);
                let mut names: Vec<_> =
                    files.map(|file| file.path().display().to_string()).collect();
                names.extend(self.sample.then(|| "the sample".to_owned()));
                anyhow::Error::new(error).context(names.join(" with "))
            }
            other => other.into(),
        })
    }

    pub fn provenance(&self, index: &IndexDefinition) -> Provenance {
        Provenance { index: index.clone(), sample: self.sample }
    }
}

pub fn warn_of_left_out(left_out: &[LeftOut]) {
    for LeftOut { predictand, reason } in left_out {
        eprintln!("warning: {predictand} is left out: {reason}");
    }
}

fn warn_of_held_back(held: &[(String, gate::Suspect)]) {
    for (input, gate::Suspect { month, reason }) in held.iter().take(MOST_WARNINGS) {
        eprintln!(
            "warning: {input} of {month} is held back: it {reason}. If that is right, give --accept {month}"
        );
    }
    if let [.., (input, last)] = held.get(MOST_WARNINGS..).unwrap_or_default() {
        let count = held.len() - MOST_WARNINGS;
        eprintln!("warning: {count} more are held back, the last being {input} of {}", last.month);
    }
}
