//! The store against a real Postgres.

mod cluster;
mod inputs;
mod runs;

use climate::Years;
use simulation::Ocean;

fn ocean(last_year: i32) -> Ocean {
    Ocean { years: Years::new(1995, last_year), spacing: 10.0, ..Ocean::default() }
}
