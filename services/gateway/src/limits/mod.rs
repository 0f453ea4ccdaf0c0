//! What keeps one client from using up the gateway.

mod per_client;
mod rate;
mod render;

use std::net::IpAddr;

pub use self::rate::RateLimiter;
pub use self::render::{Cost, HEAVY_AT_ONCE, RenderLimiter};

/// The address that a request is counted under.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Client(pub IpAddr);
