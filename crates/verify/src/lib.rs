//! Forecast scores and their intervals.
