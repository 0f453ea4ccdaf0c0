//! Months, grids, boxes, fields, anomalies and the Dipole Mode Index.
