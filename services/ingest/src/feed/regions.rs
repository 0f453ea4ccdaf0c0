//! The regions whose rain is taken from a feed's grid.

use inputs::Regions;
use readers::{Region, built_in_regions};
use sha2::{Digest, Sha256};

#[derive(Debug)]
pub(crate) struct FeedRegions {
    /// The built-in ones and the operator's, which replace those of the same name.
    pub all: Vec<Region>,
    /// Changes with any of them, so that the file is read again.
    pub hash: String,
    /// Why the operator's are not among them.
    pub fault: Option<String>,
}

impl FeedRegions {
    pub fn new(given: &Regions) -> Self {
        let (own, fault) = match given.read() {
            Ok(own) => (own, None),
            Err(error) => (Vec::new(), Some(error.public())),
        };
        let mut all = built_in_regions();
        all.retain(|built_in| own.iter().all(|region| region.name != built_in.name));
        all.extend(own);
        Self { hash: hex::encode(Sha256::digest(format!("{all:?}"))), all, fault }
    }
}
