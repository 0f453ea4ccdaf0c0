//! The options that name a user's files. One option takes several paths, as a shell expands a
//! pattern; a variable takes a list separated by commas.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use readers::{DateOrder, DecimalMark, Dialect, Location, NamedLocation, Region, SystemLocation};

use crate::data_files::DataFiles;
use crate::rain::Regions;

/// Each option's name, variable, value and help.
const OPTIONS: [[&str; 4]; 11] = [
    [
        "sst",
        "IOD_SST",
        "PATH[#VAR]",
        "Monthly sea surface temperature: NetCDF files, or a folder of them",
    ],
    ["sst-mask", "IOD_SST_MASK", "PATH", "A land mask for --sst, for products that fill land"],
    [
        "sst-check",
        "IOD_SST_CHECK",
        "PATH[#VAR]",
        "A second SST product, against which regions are checked",
    ],
    ["sst-check-mask", "IOD_SST_CHECK_MASK", "PATH", "A land mask for --sst-check"],
    [
        "field",
        "IOD_FIELD",
        "NAME=PATH[#VAR]",
        "A gridded predictor, such as z850, z200, z500 or ssh; may be repeated",
    ],
    [
        "series",
        "IOD_SERIES",
        "NAME=PATH[#VAR]",
        "An index as a predictor, such as wwv; may be repeated",
    ],
    [
        "observed",
        "IOD_OBSERVED",
        "PATH[#VAR]",
        "A published DMI as the target, in place of that of --sst",
    ],
    [
        "external",
        "IOD_EXTERNAL",
        "[SYSTEM=]PATH",
        "Other systems' forecasts: tables of system,init,target,member,value, or NetCDF from the \
         NMME or C3S; may be repeated",
    ],
    [
        "rain",
        "IOD_RAIN",
        "PATH[#VAR]",
        "Monthly rainfall to forecast: a table of places, or a grid; may be repeated. Give unclear \
         units as PATH#@units=mm/day",
    ],
    [
        "region",
        "IOD_REGION",
        "NAME=SOUTH,NORTH,WEST,EAST",
        "A place on the grid of rainfall, in degrees; may be repeated",
    ],
    [
        "regions",
        "IOD_REGIONS",
        "FILE.geojson",
        "Places on the grid of rainfall, as named polygons; may be repeated",
    ],
];
const REPEATED: [&str; 6] = ["field", "series", "external", "rain", "region", "regions"];

// Settles what a table's own text leaves open. As a doc comment, this would replace a command's help.
#[derive(Debug, Clone, Copy, Args)]
pub struct DialectArgs {
    /// How tables write a date such as 01/02/2020: day first, or month first
    #[arg(long, env = "IOD_DATE_ORDER", value_name = "ORDER",
          value_parser = one_of([("dmy", DateOrder::Dmy), ("mdy", DateOrder::Mdy)]))]
    date_order: Option<DateOrder>,
    /// The earliest year that a table's two-digit years can mean
    #[arg(long, env = "IOD_TWO_DIGIT_YEARS_FROM", value_name = "YEAR",
          value_parser = clap::value_parser!(i32).range(1000..=2900))]
    two_digit_years_from: Option<i32>,
    /// The decimal mark of tables, for numbers such as 1,234
    #[arg(long, env = "IOD_DECIMAL_MARK", value_name = "MARK",
          value_parser = one_of([("point", DecimalMark::Point), ("comma", DecimalMark::Comma)]))]
    decimal_mark: Option<DecimalMark>,
}

impl From<DialectArgs> for Dialect {
    fn from(DialectArgs { date_order, two_digit_years_from, decimal_mark }: DialectArgs) -> Self {
        Self { date_order, two_digit_years_from, decimal_mark }
    }
}

fn one_of<T: Copy + Send + Sync + 'static>(
    choices: [(&'static str, T); 2],
) -> impl TypedValueParser<Value = T> {
    let chosen = move |given: String| choices[usize::from(given == choices[1].0)].1;
    PossibleValuesParser::new(choices.map(|(name, _)| name)).map(chosen)
}

impl Args for DataFiles {
    fn augment_args(command: Command) -> Command {
        let arg = |[name, variable, value, help]: [&'static str; 4]| {
            let arg = Arg::new(name).long(name).env(variable).value_name(value).help(help);
            let action = if REPEATED.contains(&name) { ArgAction::Append } else { ArgAction::Set };
            if name.ends_with("mask") { arg } else { arg.action(action).num_args(1..) }
        };
        DialectArgs::augment_args(command.args(OPTIONS.map(arg)))
            .mut_arg("sst-check-mask", |arg| arg.requires("sst-check"))
            .mut_arg("region", |arg| arg.value_delimiter(';'))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for DataFiles {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self {
            sst: location(matches, "sst")?,
            sst_mask: location(matches, "sst-mask")?,
            sst_check: location(matches, "sst-check")?,
            sst_check_mask: location(matches, "sst-check-mask")?,
            fields: list(matches, "field", |field: &mut NamedLocation| Some(&mut field.location))?,
            series: list(matches, "series", |series: &mut NamedLocation| {
                Some(&mut series.location)
            })?,
            observed: location(matches, "observed")?,
            external: list(matches, "external", |external: &mut SystemLocation| {
                external.system.is_some().then_some(&mut external.location)
            })?,
            rain: locations(matches, "rain")?,
            regions: Regions { boxes: boxes(matches)?, files: locations(matches, "regions")? },
            dialect: DialectArgs::from_arg_matches(matches)?.into(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|files| *self = files)
    }
}

fn location(matches: &ArgMatches, option: &str) -> Result<Option<Location>, clap::Error> {
    Ok(locations(matches, option)?.pop())
}

/// One for each time that the option is given.
fn locations(matches: &ArgMatches, option: &str) -> Result<Vec<Location>, clap::Error> {
    let mut locations = Vec::new();
    for paths in matches.get_occurrences::<String>(option).into_iter().flatten() {
        let mut location = Location::default();
        for path in paths {
            location.join(path).map_err(|cause| invalid(option, &cause))?;
        }
        locations.push(location);
    }
    Ok(locations)
}

fn boxes(matches: &ArgMatches) -> Result<Vec<Region>, clap::Error> {
    let texts = matches.get_many::<String>("region").into_iter().flatten();
    let texts = texts.filter(|text| !text.trim().is_empty());
    texts.map(|text| text.parse().map_err(|cause: String| invalid("region", &cause))).collect()
}

/// The inputs of a repeated option. A path without a name continues the input before it in the same
/// option, if `continued` gives that input's location.
fn list<T: std::str::FromStr<Err = String>>(
    matches: &ArgMatches,
    option: &str,
    continued: fn(&mut T) -> Option<&mut Location>,
) -> Result<Vec<T>, clap::Error> {
    let mut inputs = Vec::new();
    for words in matches.get_occurrences::<String>(option).into_iter().flatten() {
        for (at, word) in words.enumerate() {
            let is_named = word.parse::<SystemLocation>().is_ok_and(|named| named.system.is_some());
            let outcome =
                match inputs.last_mut().filter(|_| at > 0 && !is_named).and_then(continued) {
                    Some(location) => location.join(word),
                    None => word
                        .split(',')
                        .try_for_each(|item| item.parse().map(|input| inputs.push(input))),
                };
            outcome.map_err(|cause| invalid(option, &cause))?;
        }
    }
    Ok(inputs)
}

fn invalid(option: &str, cause: &str) -> clap::Error {
    clap::Error::raw(ErrorKind::ValueValidation, format!("--{option}: {cause}\n"))
}
