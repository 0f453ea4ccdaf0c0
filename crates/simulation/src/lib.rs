//! A seeded ocean with planted predictors, for tests.
