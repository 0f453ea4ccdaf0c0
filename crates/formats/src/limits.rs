//! What is refused before it is read. OISST v2.1, the largest product in common use, has
//! 1,036,800 cells and about 550 months in 2.2 GB.

/// One file, after unpacking.
pub const FILE_BYTES: u64 = 32_000_000_000;
/// One table of text, which is held in memory.
pub const TABLE_BYTES: u64 = 32_000_000;
/// One map. A global 0.1° grid has 6,480,000 cells.
pub const CELLS: usize = 10_000_000;
/// Any one axis, and the files of one folder. It is 2,000 years of months.
pub const AXIS: usize = 24_000;
/// Fewer years of SST leave no fold its 15 training years.
pub const FEWEST_YEARS: usize = 16;
