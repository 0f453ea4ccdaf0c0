//! Folds, model families, the blend and its calibration.
