use iod_climate::{CalendarTarget, InitSelection, Month, Target, TargetSelection, Years};
use proptest::prelude::*;

fn month(text: &str) -> Month {
    text.parse().unwrap()
}

#[test]
fn a_season_is_dated_by_its_first_month_and_led_by_its_last() {
    let season: Target = "2018-ndj".parse().unwrap();
    assert_eq!(season.to_string(), "2018-NDJ");
    assert_eq!(season.last(), month("2019-01"));
    assert_eq!(season.lead(month("2018-11")), 2);
    assert_eq!(season.observed_months(month("2018-11")), 1);
}

#[test]
fn pairs_beyond_nine_months_have_no_lead() {
    let lead =
        |target: &str| target.parse::<CalendarTarget>().unwrap().lead("Feb".parse().unwrap());
    assert_eq!(
        [lead("3"), lead("11"), lead("SON"), lead("JFM")],
        [Some(1), Some(9), Some(9), Some(1)]
    );
    assert_eq!([lead("2"), lead("12"), lead("OND")], [None; 3]);
}

#[test]
fn selections_take_lists_names_and_ranges_that_wrap() {
    let targets = |text: &str| text.parse::<TargetSelection>().unwrap().to_string();
    assert_eq!(targets("11-2"), "1,2,11,12");
    assert_eq!(targets("oct, May-june,son"), "5,6,10,SON");
    assert_eq!(targets("NDJ-JFM"), "JFM,NDJ,DJF");
    assert_eq!("DJF,4".parse::<InitSelection>().unwrap().to_string(), "1,2,4,12");
}

#[test]
fn what_cannot_be_read_is_quoted_back() {
    for text in ["13", "0", "ju", "5-SON", "", "4,,5"] {
        assert!(text.parse::<TargetSelection>().is_err(), "{text}");
    }
    let error = "18-04".parse::<Month>().unwrap_err().to_string();
    assert_eq!(error, "\"18-04\" is not a month such as 2018-04");
    assert!("2018-1949".parse::<Years>().is_err());
    assert_eq!("1997".parse(), Ok(Years::new(1997, 1997)));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn targets_survive_text_and_agree_on_their_lead(year in 1000..3000, number in 1..=12u32) {
        let init = Month::new(year, number).unwrap();
        prop_assert_eq!(Target::all_from(init).count(), 18);
        for target in Target::all_from(init) {
            prop_assert_eq!(target.to_string().parse(), Ok(target));
            prop_assert_eq!(target.calendar().lead(init.calendar()), Some(target.lead(init) as usize));
        }
    }
}
