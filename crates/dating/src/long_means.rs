//! Names which say that values are means of several months.

use std::sync::LazyLock;

use regex::Regex;

use crate::doubt::{Doubt, refuse};

static LONG_MEAN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) \b(?:
        (?:[2-9]|1[0-9]|two|three|five|six) \s? mon(?:ths?)? (?<lead>\s(?:lead|lag|ahead))?
        | (?:seasonal|quarterly|annual|yearly|running|rolling|moving) \s (?:mean|average)s?
    )\b";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Refuses a name such as "3-month running mean". `kind` is what the file calls it, as "heading".
pub fn check_not_long_mean(kind: &str, name: &str) -> Result<(), Doubt> {
    let words = name.to_lowercase().replace(['-', '_'], " ");
    if LONG_MEAN.captures_iter(&words).any(|found| found.name("lead").is_none()) {
        refuse!(
            "is not monthly means: its {kind}, \"{name}\", says that they are of seasons or years; \
             give single months, or correct the {kind}"
        );
    }
    Ok(())
}
