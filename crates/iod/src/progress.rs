//! Progress goes to standard error, and only if that is a terminal.

use indicatif::{ProgressBar, ProgressStyle};
use pipeline::{Fitted, Run};

/// A bar over a run's folds. It clears itself when dropped.
pub fn bar(run: &Run) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} folds, {eta} left")
        .expect("the template is valid");
    let message = format!("{} ({})", run.plan().method, run.plan().protocol);
    let bar = ProgressBar::new(run.folds().len() as u64).with_style(style).with_message(message);
    bar.tick();
    bar
}

pub fn execute(run: &Run) -> Result<Vec<Fitted>, pipeline::Error> {
    let bar = bar(run);
    run.execute(|| bar.inc(1))
}
