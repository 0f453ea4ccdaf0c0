//! Accepts connections, and speaks HTTP on them.

mod middleware;

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::http::Request;
use axum::serve::Listener;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use service::Shutdown;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tower::ServiceExt;

use crate::app::App;

/// How long a connection may stay silent. Proxies tend to drop theirs after a minute.
const IDLE: Duration = Duration::from_secs(75);
const HEADER_BYTES: usize = 64 << 10;
/// Further callers wait in the socket's queue. It bounds the memory that connections can take.
const MOST_CONNECTIONS: usize = 8192;
const DRAIN: Duration = Duration::from_secs(3);
const FORGET_CLIENTS_EVERY: Duration = Duration::from_secs(10);

pub async fn serve(mut listener: TcpListener, app: Arc<App>, router: Router, shutdown: &Shutdown) {
    let service = middleware::wrap(router, app.clone());
    let mut connections = JoinSet::new();
    let mut upkeep = tokio::time::interval(FORGET_CLIENTS_EVERY);
    loop {
        tokio::select! {
            (stream, peer) = Listener::accept(&mut listener), if connections.len() < MOST_CONNECTIONS => {
                connections.spawn(serve_connection(stream, peer.ip(), app.clone(), service.clone(), shutdown.child_token()));
            }
            Some(_) = connections.join_next() => {}
            _ = upkeep.tick() => app.rate_limiter.forget_idle_clients(),
            () = shutdown.cancelled() => break,
        }
    }
    drop(listener);
    let draining = async { while connections.join_next().await.is_some() {} };
    let _drained_or_cut_off = tokio::time::timeout(DRAIN, draining).await;
}

async fn serve_connection(
    stream: TcpStream,
    peer: IpAddr,
    app: Arc<App>,
    service: middleware::Service,
    shutdown: Shutdown,
) {
    let answer = |mut request: Request<Incoming>| {
        let client = app.rate_limiter.client(peer, request.headers());
        request.extensions_mut().insert(client);
        service.clone().oneshot(request.map(Body::new))
    };
    let _only_an_optimisation = stream.set_nodelay(true);
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(IDLE).max_header_size(HEADER_BYTES);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service_fn(answer)));
    let outcome = tokio::select! {
        biased;
        outcome = connection.as_mut() => outcome,
        () = shutdown.cancelled() => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
    };
    if let Err(error) = outcome {
        tracing::debug!(%error, "A connection broke");
    }
}
