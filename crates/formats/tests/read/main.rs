mod real_files;

use std::fmt::Debug;

use climate::Month;

fn month(text: &str) -> Month {
    text.parse().unwrap()
}

/// Asserts that reading fails with a message that holds every one of `words`.
#[track_caller]
fn refused<T: Debug>(result: Result<T, iod_formats::Error>, words: &[&str]) {
    let message = result.map(drop).expect_err("it should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}\nlacks one of {words:?}");
}
