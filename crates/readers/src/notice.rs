//! What a reader left out without refusing the file.

use std::path::Path;

use climate::Month;

/// A sentence that names the file without its path, so that replies may show it.
pub type Notice = String;

pub(crate) fn incomplete(path: &Path, month: Month) -> Notice {
    left_out(path, &month.to_string(), "the file holds only part of it")
}

pub(crate) fn left_out(path: &Path, what: &str, cause: &str) -> Notice {
    let file = path.file_name().unwrap_or_default().display();
    format!("{file}: {what} is left out, because {cause}").replace(char::is_control, " ")
}
