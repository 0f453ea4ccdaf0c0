//! The gateway over real HTTP, on a real Postgres.

mod description;
mod http;
mod outlooks;
mod runs;
mod skill;
mod world;
