//! Screens predictor regions inside each fold.
