//! What keeps one client from using up the gateway.

mod client;
mod connections;
mod in_flight;
mod rate;
mod render;

pub use self::client::Client;
pub use self::connections::{Connection, Connections};
pub use self::in_flight::InFlightLimiter;
pub use self::rate::RateLimiter;
pub use self::render::{Cost, HEAVY_AT_ONCE, RenderLimiter};
