use formats::DataFiles;
use pipeline::Error;

/// The pipeline knows no files, so its complaints about the data get their names here.
pub fn in_files<T>(
    files: &DataFiles,
    step: impl FnOnce() -> Result<T, Error>,
) -> anyhow::Result<T> {
    step().map_err(|error| match error {
        Error::Index { .. } | Error::NoData | Error::NoInit { .. } | Error::TooFewYears { .. } => {
            let paths = files.sst.iter().chain(&files.observed);
            let names: Vec<String> = paths.map(|file| file.path.display().to_string()).collect();
            anyhow::Error::new(error).context(names.join(" with "))
        }
        other => other.into(),
    })
}
