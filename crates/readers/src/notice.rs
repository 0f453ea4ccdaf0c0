//! What a reader left out without refusing the file.

use std::fmt;
use std::path::Path;

use climate::Month;

/// It names the file without its path, so that replies may show it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    file: String,
    month: Month,
}

impl Notice {
    pub(crate) fn incomplete(path: &Path, month: Month) -> Self {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        Self { file: file.replace(char::is_control, " "), month }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {} is left out, because the file holds only part of it",
            self.file, self.month
        )
    }
}
