//! Serves outlooks, hindcasts and their skill over HTTP.
