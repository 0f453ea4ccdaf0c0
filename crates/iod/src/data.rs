use climate::Inputs;
use formats::DataFiles;
use pipeline::{Error, Plan, Run};

/// Joins a plan to the inputs from these files, and warns of what is amiss in them.
pub fn start(files: &DataFiles, inputs: &Inputs, plan: Plan) -> anyhow::Result<Run> {
    let run = in_files(files, || Run::new(inputs, plan))?;
    run.caveats(inputs).iter().for_each(|caveat| eprintln!("warning: {caveat}"));
    Ok(run)
}

/// The pipeline knows no files, so its complaints about the data get their names here.
pub fn in_files<T>(
    files: &DataFiles,
    step: impl FnOnce() -> Result<T, Error>,
) -> anyhow::Result<T> {
    step().map_err(|error| match error {
        Error::Index { .. }
        | Error::NoData
        | Error::NoInit { .. }
        | Error::TooFewYears(_)
        | Error::Implausible { .. } => {
            let paths = files.sst.iter().chain(&files.observed);
            let names: Vec<String> = paths.map(|file| file.path.display().to_string()).collect();
            anyhow::Error::new(error).context(names.join(" with "))
        }
        other => other.into(),
    })
}
