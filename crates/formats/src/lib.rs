//! NetCDF, GRIB2 and tables in; CSV, CPT and NetCDF out.
