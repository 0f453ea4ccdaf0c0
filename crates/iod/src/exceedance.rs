//! The event whose chance is asked for.

use anyhow::Context;
use climate::Predictand;
use evaluation::{Side, Threshold};

#[derive(clap::Args, Clone, Copy)]
pub struct ExceedanceArgs {
    /// Also give the chance of this value or more, in °C or mm; if negative, of this value or less
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    exceedance: Option<Threshold>,
    /// below, for the chance of that value or less; or above
    #[arg(long, requires = "exceedance")]
    side: Option<Side>,
}

impl ExceedanceArgs {
    /// `None` for a predictand that the value does not suit, such as 200 for an index beside rain.
    pub fn of(self, predictand: Predictand) -> Option<Threshold> {
        self.exceedance?.of(predictand, self.side).ok()
    }

    /// Fails if the value suits none of them.
    pub fn check(self, predictands: &[Predictand]) -> anyhow::Result<()> {
        let suits_any = predictands.iter().any(|own| self.of(*own).is_some());
        match self.exceedance.zip(predictands.first()).filter(|_| !suits_any) {
            Some((given, first)) => given.of(*first, self.side).map(drop).context("--exceedance"),
            None => Ok(()),
        }
    }
}
