use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Grid, LatLonBox, Month, Series};

/// Monthly maps of one variable from one product. Clones share the maps.
#[derive(Debug, Clone)]
pub struct Field {
    /// The product's name, as replies show it.
    pub product: String,
    grid: Arc<Grid>,
    maps: BTreeMap<Month, Arc<[f32]>>,
}

impl Field {
    pub fn new(product: impl Into<String>, grid: Grid) -> Self {
        Self { product: product.into(), grid: Arc::new(grid), maps: BTreeMap::new() }
    }

    /// # Panics
    /// If the map is not of the grid's size.
    pub fn insert(&mut self, month: Month, map: impl Into<Arc<[f32]>>) {
        let map = map.into();
        assert_eq!(map.len(), self.grid.cells(), "the map of {month} does not fit its grid");
        self.maps.insert(month, map);
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn get(&self, month: Month) -> Option<&[f32]> {
        self.maps.get(&month).map(|map| &**map)
    }

    pub fn months(&self) -> impl DoubleEndedIterator<Item = Month> + Clone + '_ {
        self.maps.keys().copied()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Month, &[f32])> + Clone {
        self.maps.iter().map(|(month, map)| (*month, &**map))
    }

    /// The mean of a box in each month, or `None` if the grid does not cover it.
    pub fn box_means(&self, area: &LatLonBox) -> Option<Series> {
        let weights = self.grid.covering(area)?;
        Some(self.iter().filter_map(|(month, map)| Some((month, weights.mean(map)?))).collect())
    }

    pub fn retain(&mut self, keep: impl Fn(Month) -> bool) {
        self.maps.retain(|month, _| keep(*month));
    }
}
