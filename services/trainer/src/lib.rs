//! Fits each fold and publishes outlooks.
