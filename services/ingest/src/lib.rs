//! Fetches, validates and stores observations.
