//! What every service needs: settings, tracing, health, metrics and shutdown.
