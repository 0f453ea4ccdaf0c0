use std::sync::{Arc, Mutex};

use crate::{Grid, LatLonBox, Month, Series};

/// Monthly maps of one variable from one product. Clones share the maps.
#[derive(Debug, Clone)]
pub struct Field {
    /// The product's name, as replies show it.
    pub product: String,
    grid: Arc<Grid>,
    /// Oldest first.
    maps: Vec<(Month, Arc<Map>)>,
}

#[derive(Debug)]
struct Map {
    values: Vec<f32>,
    /// Every fold asks for the same few. Each rests on this month alone, so sharing leaks nothing.
    box_means: Mutex<Vec<(LatLonBox, Option<f64>)>>,
}

impl Field {
    pub fn new(product: impl Into<String>, grid: Grid) -> Self {
        Self { product: product.into(), grid: Arc::new(grid), maps: Vec::new() }
    }

    /// # Panics
    /// If the map is not of the grid's size.
    pub fn insert(&mut self, month: Month, values: Vec<f32>) {
        assert_eq!(values.len(), self.grid.cells(), "the map of {month} does not fit its grid");
        let map = Arc::new(Map { values, box_means: Mutex::default() });
        match self.place_of(month) {
            Ok(place) => self.maps[place].1 = map,
            Err(place) => self.maps.insert(place, (month, map)),
        }
    }

    fn place_of(&self, month: Month) -> Result<usize, usize> {
        self.maps.binary_search_by_key(&month, |(month, _)| *month)
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn get(&self, month: Month) -> Option<&[f32]> {
        Some(&self.maps[self.place_of(month).ok()?].1.values)
    }

    pub fn months(&self) -> impl DoubleEndedIterator<Item = Month> + Clone + '_ {
        self.maps.iter().map(|(month, _)| *month)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Month, &[f32])> + Clone {
        self.maps.iter().map(|(month, map)| (*month, &map.values[..]))
    }

    /// The mean of a box in each month, or `None` if the grid does not cover it.
    pub fn box_means(&self, area: &LatLonBox) -> Option<Series> {
        let weights = self.grid.covering(area)?;
        let mean = |map: &Map| {
            let mut known = map.box_means.lock().expect("averaging does not panic");
            if let Some((_, mean)) = known.iter().find(|(known, _)| known == area) {
                return *mean;
            }
            let mean = weights.mean(&map.values);
            known.push((*area, mean));
            mean
        };
        Some(self.maps.iter().filter_map(|(month, map)| Some((*month, mean(map)?))).collect())
    }

    pub fn retain(&mut self, keep: impl Fn(Month) -> bool) {
        self.maps.retain(|(month, _)| keep(*month));
    }
}
