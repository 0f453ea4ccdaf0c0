//! Replies, charts and pages, for the command line and the gateway.
