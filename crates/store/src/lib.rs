//! Postgres: queries, jobs and the private local cluster.
