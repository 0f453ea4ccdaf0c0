//! What is refused before it is read. OISST v2.1, the largest product in common use, has
//! 1,036,800 cells and about 550 months in 2.2 GB.

/// One file, after unpacking.
pub const FILE_BYTES: u64 = 32_000_000_000;
/// A gzipped or zipped file may unpack to this many times its size. Real maps shrink far less.
pub const UNPACKING_RATIO: u64 = 100;
/// One NetCDF-4 chunk, which the library holds in memory whole to read any part of it.
pub const CHUNK_BYTES: usize = 256_000_000;
/// One table of text, which is held in memory.
pub const TABLE_BYTES: u64 = 32_000_000;
/// One CSV of hindcasts: every init and season of forty years at about fifty places.
pub const HINDCAST_BYTES: u64 = 128_000_000;
/// Coupled systems. The NMME and C3S have about twenty between them.
pub const SYSTEMS: usize = 100;
/// Places with rainfall: stations and regions together.
pub const PLACES: usize = 2_000;
/// The corners of all the polygons in one file of regions.
pub const CORNERS: usize = 200_000;
/// One map. CHIRPS, at 0.05°, has 14,400,000 cells.
pub const CELLS: usize = 15_000_000;
/// Any one axis, and the files of one folder. It is 2,000 years of months.
pub const AXIS: usize = 24_000;
