//! Grid cells joined into polygons that a GIS accepts.

use std::collections::{BTreeMap, BTreeSet};

use climate::Grid;

/// A corner of the lattice of cell edges, or the square to its north-east.
type Corner = (i32, i32);

/// Each polygon is an anticlockwise ring, then its clockwise holes. Longitudes run from `west`
/// through 360°, and whatever crosses `west` is cut there.
pub fn polygons(grid: &Grid, cells: &[usize], west: f64) -> Vec<Vec<Vec<[f64; 2]>>> {
    let (rows, columns) = (grid.lats().len(), grid.lons().len());
    let edges = (0..columns).flat_map(|column| <[f64; 2]>::from(grid.column_edges(column)));
    let mut lons: Vec<f64> = edges
        .map(|lon| west + (lon - west).rem_euclid(360.0))
        .chain([west, west + 360.0])
        .collect();
    lons.sort_by(f64::total_cmp);
    // Neighbours' shared edges differ by rounding.
    lons.dedup_by(|a, b| *a - *b < 1e-3);
    let lats: Vec<f64> =
        (0..rows).map(|row| grid.row_edges(row).0).chain([grid.row_edges(rows - 1).1]).collect();

    // The cut may split a column in two.
    let mut strips = vec![Vec::new(); columns];
    for (x, sides) in (0..).zip(lons.windows(2)) {
        if let Some(column) = grid.cell_at(grid.lats()[0], sides[0].midpoint(sides[1])) {
            strips[column].push(x);
        }
    }
    let squares = |cell: &usize| {
        let y = (cell / columns) as i32;
        strips[cell % columns].iter().map(move |x| (*x, y))
    };
    let mut squares: BTreeSet<Corner> = cells.iter().flat_map(squares).collect();

    // A ten-thousandth of a degree is about ten metres.
    let place =
        |(x, y): Corner| [lons[x as usize], lats[y as usize]].map(|d| (d * 1e4).round() / 1e4);
    std::iter::from_fn(|| take_patch(&mut squares))
        .map(|patch| {
            rings(&patch).into_iter().map(|ring| ring.into_iter().map(place).collect()).collect()
        })
        .collect()
}

/// For each side of a square: the neighbour beyond it, and its ends in anticlockwise order.
fn sides((x, y): Corner) -> [(Corner, Corner, Corner); 4] {
    [
        ((x, y - 1), (x, y), (x + 1, y)),
        ((x + 1, y), (x + 1, y), (x + 1, y + 1)),
        ((x, y + 1), (x + 1, y + 1), (x, y + 1)),
        ((x - 1, y), (x, y + 1), (x, y)),
    ]
}

/// Removes the first square, and all that connect to it through their sides.
fn take_patch(squares: &mut BTreeSet<Corner>) -> Option<BTreeSet<Corner>> {
    let (mut patch, mut pending) = (BTreeSet::new(), vec![squares.pop_first()?]);
    while let Some(square) = pending.pop() {
        patch.insert(square);
        pending.extend(sides(square).iter().filter_map(|(beyond, ..)| squares.take(beyond)));
    }
    Some(patch)
}

/// The closed rings around a connected patch, the outer one first.
fn rings(patch: &BTreeSet<Corner>) -> Vec<Vec<Corner>> {
    let mut steps: BTreeMap<Corner, Vec<Corner>> = BTreeMap::new();
    for (beyond, from, to) in patch.iter().copied().flat_map(sides) {
        if !patch.contains(&beyond) {
            steps.entry(from).or_default().push(to);
        }
    }
    let mut rings = Vec::new();
    for start in steps.keys().copied().collect::<Vec<_>>() {
        let mut walk = vec![start];
        while let Some(next) = steps.get_mut(&walk[walk.len() - 1]).and_then(Vec::pop) {
            // Closing a ring at the first corner met again keeps it from touching itself.
            if let Some(met) = walk.iter().position(|corner| *corner == next) {
                rings.push(turns(&walk.split_off(met)));
            }
            walk.push(next);
        }
    }
    // Only the outer ring reaches the patch's first corner.
    rings.sort_by_key(|ring| ring.iter().min().copied());
    rings
}

/// The corners at which a ring turns, with the first repeated at the end.
fn turns(ring: &[Corner]) -> Vec<Corner> {
    let at = |step: usize| ring[step % ring.len()];
    let turning = |step: &usize| {
        let (before, after) = (at(step + ring.len() - 1), at(step + 1));
        before.0 != after.0 && before.1 != after.1
    };
    let mut corners: Vec<Corner> = (0..ring.len()).filter(turning).map(at).collect();
    corners.push(corners[0]);
    corners
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Cells of 10°, centred on 0°E, 10°E… and on 5°N, 15°N…
    fn traced(picture: &[&str], first_column: usize) -> Vec<Vec<Vec<[f64; 2]>>> {
        let centres = |count, first| (0..count).map(|at| first + 10.0 * f64::from(at)).collect();
        let grid = Grid::new(centres(6, 5.0), centres(36, 0.0)).unwrap();
        let mut cells = Vec::new();
        for (row, marks) in picture.iter().rev().enumerate() {
            cells.extend(marks.match_indices('#').map(|(x, _)| 36 * row + (first_column + x) % 36));
        }
        polygons(&grid, &cells, -180.0)
    }

    /// In cells, and negative for a clockwise ring.
    fn areas(polygons: &[Vec<Vec<[f64; 2]>>]) -> Vec<Vec<f64>> {
        let area = |ring: &Vec<[f64; 2]>| {
            ring.windows(2).map(|p| p[0][0] * p[1][1] - p[1][0] * p[0][1]).sum::<f64>() / 200.0
        };
        polygons.iter().map(|rings| rings.iter().map(area).collect()).collect()
    }

    #[test]
    fn a_region_across_greenwich_is_one_rectangle() {
        let ring = [[-15.0, 0.0], [15.0, 0.0], [15.0, 10.0], [-15.0, 10.0], [-15.0, 0.0]];
        assert_eq!(traced(&["###"], 35), [[ring]]);
    }

    #[test]
    fn a_region_across_the_date_line_is_cut_there() {
        let polygons = traced(&["###"], 17);
        assert_eq!(areas(&polygons), [[1.5], [1.5]]);
        assert_eq!((polygons[0][0][0], polygons[1][0][1]), ([-180.0, 0.0], [180.0, 0.0]));
    }

    #[test]
    fn holes_that_touch_at_corners_are_rings_of_their_own() {
        let picture = ["###.", "##.#", "#.##", "####"];
        assert_eq!(areas(&traced(&picture, 3)), [[15.0, -1.0, -1.0]]);
    }
}
