//! Joining cells that share a side.

use std::ops::Range;

use climate::Grid;

use crate::signs::Cells;

/// Consecutive cells of one row.
pub(crate) struct Run {
    pub cells: Range<usize>,
    /// The place of the first run that it is connected to, which may be itself.
    pub first: usize,
}

/// The runs in ascending order. They connect across the seam of a global grid too.
pub(crate) fn runs(cells: &Cells, grid: &Grid) -> Vec<Run> {
    let (columns, wraps) = (grid.lons().len(), grid.wraps());
    let mut runs: Vec<Run> = Vec::new();
    // The end of the row in hand, its first run, and the first run that may still touch it.
    let (mut row_end, mut westmost, mut below) = (0, 0, 0);
    for Range { mut start, end } in cells.spans() {
        while start < end {
            let own = runs.len();
            if start >= row_end {
                (row_end, westmost) = ((start / columns + 1) * columns, own);
            }
            let end = end.min(row_end);
            runs.push(Run { cells: start..end, first: own });
            while runs[below].cells.end + columns <= start {
                below += 1;
            }
            let mut touching = below;
            while runs[touching].cells.start + columns < end {
                join(&mut runs, touching, own);
                touching += 1;
            }
            if wraps && end == row_end && runs[westmost].cells.start + columns == row_end {
                join(&mut runs, westmost, own);
            }
            start = end;
        }
    }
    for run in 0..runs.len() {
        runs[run].first = runs[runs[run].first].first;
    }
    runs
}

/// A run only ever points to an earlier one, so one pass in order settles them all.
fn join(runs: &mut [Run], a: usize, b: usize) {
    let [a, b] = [a, b].map(|mut run| {
        while runs[run].first != run {
            runs[run].first = runs[runs[run].first].first;
            run = runs[run].first;
        }
        run
    });
    runs[a.max(b)].first = a.min(b);
}
