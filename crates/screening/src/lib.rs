//! Correlation maps and the regions found in them.
