//! Joining cells that share a side.

use std::ops::Range;

use climate::Grid;

use crate::signs::Cells;

/// Consecutive cells of one row.
pub(crate) struct RowSpan {
    pub cells: Range<usize>,
    /// The place of the first span that it is connected to, which may be itself.
    pub first: usize,
}

/// The spans in ascending order. They connect across the seam of a global grid too.
pub(crate) fn spans(cells: &Cells, grid: &Grid) -> Vec<RowSpan> {
    let (columns, wraps) = (grid.lons().len(), grid.wraps());
    let mut spans: Vec<RowSpan> = Vec::new();
    // The end of the row in hand, its first span, and the first span that may still touch it.
    let (mut row_end, mut westmost, mut below) = (0, 0, 0);
    for Range { mut start, end } in cells.spans() {
        while start < end {
            let own = spans.len();
            if start >= row_end {
                (row_end, westmost) = ((start / columns + 1) * columns, own);
            }
            let end = end.min(row_end);
            spans.push(RowSpan { cells: start..end, first: own });
            while spans[below].cells.end + columns <= start {
                below += 1;
            }
            let mut touching = below;
            while spans[touching].cells.start + columns < end {
                join(&mut spans, touching, own);
                touching += 1;
            }
            if wraps && end == row_end && spans[westmost].cells.start + columns == row_end {
                join(&mut spans, westmost, own);
            }
            start = end;
        }
    }
    for span in 0..spans.len() {
        spans[span].first = spans[spans[span].first].first;
    }
    spans
}

/// A span only ever points to an earlier one, so one pass in order settles them all.
fn join(spans: &mut [RowSpan], a: usize, b: usize) {
    let [a, b] = [a, b].map(|mut span| {
        while spans[span].first != span {
            spans[span].first = spans[spans[span].first].first;
            span = spans[span].first;
        }
        span
    });
    spans[a.max(b)].first = a.min(b);
}
