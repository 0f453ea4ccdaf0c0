//! What screening saw, as compressed bytes. Format 1 does not name its fields, so it depends on
//! their order here.

use climate::{CalendarMonth, Grid};

use super::mapping::{StoredForm, stored_structs};
use super::{Format, packed};
use crate::{Error, Result};

stored_structs! {
    Survey for pipeline::Survey { init: CalendarMonth, target: CalendarMonth, fields: Vec<FieldSurvey>, }
    FieldSurvey for pipeline::FieldSurvey {
        name: String,
        product: String,
        grid: Grid,
        correlation: Vec<Option<f32>>,
        years: usize,
        regions: Vec<RegionSurvey>,
        frequency: Vec<f32>,
        folds: usize,
    }
    RegionSurvey for pipeline::RegionSurvey { region: Region, recurrence: f64, }
    Region for pipeline::Region { cells: Vec<usize>, area: f64, correlation: f64, }
}

impl Survey {
    pub fn write(survey: &pipeline::Survey) -> Result<Vec<u8>> {
        packed::pack(&Self::from_domain(survey))
    }

    pub fn read(format: i32, bytes: &[u8]) -> Result<pipeline::Survey> {
        Format::SURVEY.check(format)?;
        let survey: Self = match format {
            1 => postcard::from_bytes(&packed::decompress(bytes)?).map_err(Error::encoding)?,
            _ => packed::unpack(bytes)?,
        };
        Ok(survey.into_domain())
    }
}
