//! Accepts connections, and speaks HTTP on them.

mod middleware;

use std::io;
use std::net::SocketAddr;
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
use runtime::Shutdown;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio_io_timeout::TimeoutWriter;
use tower::ServiceExt;

use crate::app::App;
use crate::limits::{Connection, Connections};

/// How long a connection may stay silent. Proxies tend to drop theirs after a minute.
const IDLE: Duration = Duration::from_secs(75);
const HEADER_BYTES: usize = 64 << 10;
/// How long a client may leave its reply unread.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// The kernel would otherwise hold megabytes of each unread reply, outside our budget.
const SEND_BUFFER_BYTES: u32 = 128 << 10;
const BACKLOG: u32 = 4096;
const DRAIN: Duration = Duration::from_secs(3);
const FORGET_CLIENTS_EVERY: Duration = Duration::from_secs(10);

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub async fn serve(
    mut listener: TcpListener,
    app: Arc<App>,
    router: Router,
    shutdown: &Shutdown,
) -> io::Result<()> {
    let service = middleware::wrap(router, app.clone());
    let mut connections = Connections::new()?;
    let mut upkeep = tokio::time::interval(FORGET_CLIENTS_EVERY);
    loop {
        tokio::select! {
            (stream, peer) = Listener::accept(&mut listener) => {
                let (service, shutdown) = (service.clone(), shutdown.child_token());
                let serve = |connection| serve_connection(stream, connection, app.clone(), service, shutdown);
                connections.open(peer.ip(), app.rate_limiter.is_trusted_proxy(peer.ip()), serve).await;
            }
            Some(_) = connections.next_closed() => {}
            _ = upkeep.tick() => app.rate_limiter.forget_idle_clients(),
            () = shutdown.cancelled() => break,
        }
    }
    drop(listener);
    let draining = async { while connections.next_closed().await.is_some() {} };
    let _drained_or_cut_off = tokio::time::timeout(DRAIN, draining).await;
    Ok(())
}

async fn serve_connection(
    stream: TcpStream,
    connection: Arc<Connection>,
    app: Arc<App>,
    service: middleware::Service,
    shutdown: Shutdown,
) {
    let answer = |mut request: Request<Incoming>| {
        connection.note_request();
        let client = app.rate_limiter.client(connection.peer, request.headers());
        request.extensions_mut().insert(client);
        request.extensions_mut().insert(connection.clone());
        service.clone().oneshot(request.map(Body::new))
    };
    let _only_an_optimisation = stream.set_nodelay(true);
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(WRITE_TIMEOUT));
    let stream = pin!(stream);
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(IDLE).max_header_size(HEADER_BYTES);
    let mut serving = pin!(builder.serve_connection(TokioIo::new(stream), service_fn(answer)));
    let outcome = tokio::select! {
        biased;
        outcome = serving.as_mut() => outcome,
        () = shutdown.cancelled() => {
            serving.as_mut().graceful_shutdown();
            serving.await
        }
    };
    if let Err(error) = outcome {
        tracing::debug!(%error, "A connection broke");
    }
}
