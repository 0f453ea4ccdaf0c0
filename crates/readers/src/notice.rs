//! What a reader left out without refusing the file.

use std::path::Path;

use climate::Month;

/// A sentence that names the file without its path, so that replies may show it.
pub type Notice = String;

pub(crate) fn incomplete(path: &Path, month: Month) -> Notice {
    let file =
        path.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, " ");
    format!("{file}: {month} is left out, because the file holds only part of it")
}
