use iod_verify::{Contingency, Estimate};

use crate::assert_near;

fn tally(counts: [usize; 4]) -> Contingency {
    let kinds = [(true, true), (false, true), (true, false), (false, false)];
    Contingency::tally(kinds.into_iter().zip(counts).flat_map(|(kind, count)| vec![kind; count]))
}

/// Expected: SciPy's `binomtest(k, n).proportion_ci(0.9, "exact")`.
#[test]
fn intervals_are_clopper_pearson() {
    let table = tally([5, 3, 2, 27]);
    assert_eq!(
        [table.hits, table.misses, table.false_alarms, table.correct_negatives],
        [5, 3, 2, 27]
    );
    let certain = tally([4, 0, 0, 1]);
    for (ours, [value, low, high]) in [
        (table.hit_rate, [5.0 / 8.0, 0.2892408165, 0.8888872934]),
        (table.false_alarm_ratio, [2.0 / 7.0, 0.0533755005, 0.6587385638]),
        (table.false_alarm_rate, [2.0 / 29.0, 0.0123935313, 0.2015605879]),
        (table.event_rate, [8.0 / 37.0, 0.1123999686, 0.3564308441]),
        (table.action_rate, [7.0 / 37.0, 0.0923204477, 0.3261592788]),
        (certain.hit_rate, [1.0, 0.4728708045, 1.0]),
        (certain.false_alarm_ratio, [0.0, 0.0, 0.5271291955]),
    ] {
        assert_near(ours.value, value, 1e-12);
        assert_near(ours.low, low, 1e-9);
        assert_near(ours.high, high, 1e-9);
    }
}

#[test]
fn a_rule_that_never_acts_has_no_false_alarm_ratio() {
    assert_eq!(tally([0, 3, 0, 20]).false_alarm_ratio, Estimate::default());
}
