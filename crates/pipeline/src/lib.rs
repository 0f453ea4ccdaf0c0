//! A run as pure steps: screen, fit, publish.
