//! The HTTP API, the web app, and the tools for agents.
//!
//! A handler parses its request, calls the library and returns JSON. `guard` decides who may ask, and `shelf` keeps what is
//! costly to make again. The browser holds the user's work, so the server can lose all but a study's store.

mod charts;
mod failure;
mod files;
mod guard;
mod mcp;
mod networks;
mod pages;
mod participants;
mod shelf;
mod studies;
mod work;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, DefaultBodyLimit};
use axum::routing::{MethodRouter, delete, get, post};
use hyper::service::Service;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
pub use mcp::Tools;
pub use url::Url;

/// The most bytes of JSON in a request.
const MOST_JSON: usize = 1 << 20;
/// How long a connection may take to send a request's head, or stay idle.
const IDLE: Duration = Duration::from_secs(30);

/// Where and what to serve.
#[derive(Clone)]
pub struct Options {
    /// The address to listen on. With any but a loopback one, the owner needs a token.
    pub host: IpAddr,
    /// The port, or 0 for any that is free.
    pub port: u16,
    /// Where others reach the server, through a proxy or by a name. With one, the owner needs a token.
    pub public_url: Option<Url>,
    /// The owner's token, if not a random one.
    pub token: Option<String>,
    /// The folder whose folders are the studies.
    pub studies: PathBuf,
    /// The folder that the user's corrections are saved in, as cases to train on.
    pub cases: PathBuf,
    /// What answers questions.
    pub model: Arc<chartsight::Model>,
    /// What agents get at `/mcp`. The default may read no file.
    pub tools: Tools,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            host: Ipv4Addr::LOCALHOST.into(),
            port: 0,
            public_url: None,
            token: None,
            studies: "studies".into(),
            cases: "cases".into(),
            model: chartsight::Model::embedded(),
            tools: Tools::default(),
        }
    }
}

/// What all requests share.
struct App {
    guard: guard::Guard,
    files: files::Files,
    charts: charts::Charts,
    networks: networks::Networks,
    studies: studies::Studies,
    cases: PathBuf,
    model: Arc<chartsight::Model>,
    tools: Tools,
}

type Shared = axum::extract::State<Arc<App>>;

/// The API, whose paths are those of `web/openapi.json`.
fn routes() -> Vec<(&'static str, MethodRouter<Arc<App>>)> {
    vec![
        ("/api/files", post(files::upload)),
        ("/api/table", post(charts::table)),
        ("/api/rows", post(charts::rows)),
        ("/api/charts", post(charts::charts)),
        ("/api/marks", post(charts::marks)),
        ("/api/reading", post(charts::reading)),
        ("/api/attention", post(charts::attention)),
        ("/api/check", post(charts::check)),
        ("/api/case", post(charts::case)),
        ("/api/chart-file", post(charts::export)),
        ("/api/network", post(networks::draw)),
        ("/api/network-file", post(networks::export)),
        ("/api/studies", get(studies::list).post(studies::create)),
        ("/api/studies/{study}", get(studies::roster)),
        ("/api/studies/{study}/report", get(studies::report)),
        ("/api/studies/{study}/export", get(studies::export)),
        ("/api/studies/{study}/participants/{name}", delete(studies::forget)),
        ("/s/{study}/welcome", get(participants::welcome)),
        ("/s/{study}/join", post(participants::join)),
        ("/s/{study}/page", get(participants::page).post(participants::answer)),
        ("/s/{study}/pictures/{name}", get(participants::picture)),
    ]
}

/// A server that has its port, and has yet to answer on it.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    app: Arc<App>,
}

impl Server {
    /// Takes the port.
    pub fn bind(options: Options) -> std::io::Result<Self> {
        let listener = TcpListener::bind((options.host, options.port))?;
        let (files, charts, networks) = Default::default();
        let app = App {
            guard: guard::Guard::new(&options),
            studies: studies::Studies::new(options.studies),
            cases: options.cases,
            model: options.model,
            tools: options.tools,
            files,
            charts,
            networks,
        };
        Ok(Self { address: listener.local_addr()?, listener, app: app.into() })
    }

    /// The address at which the owner opens the app, with their token if they need one.
    pub fn url(&self) -> String {
        let host = if self.address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { self.address.ip() };
        let query = self.app.guard.token.as_ref().map(|token| format!("?token={token}"));
        format!("http://{}/{}", SocketAddr::new(host, self.address.port()), query.unwrap_or_default())
    }

    /// Answers until the program ends.
    pub fn run(self) -> std::io::Result<()> {
        let router = routes().into_iter().fold(Router::new(), |router, (path, route)| router.route(path, route));
        let router = router
            .route("/s/{study}", get(pages::participant))
            .route_service("/mcp", self.app.tools.clone().service())
            .fallback(get(pages::file))
            .layer(DefaultBodyLimit::max(MOST_JSON))
            .layer(axum::middleware::from_fn_with_state(self.app.clone(), guard::admit))
            .with_state(self.app);
        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_multi_thread().enable_all().build()?.block_on(async {
            let (mut listener, service) =
                (tokio::net::TcpListener::from_std(self.listener)?, TowerToHyperService::new(router));
            loop {
                // Axum's own loop sets no time limit on a connection that says nothing.
                let ((stream, peer), service) = (axum::serve::Listener::accept(&mut listener).await, service.clone());
                _ = stream.set_nodelay(true);
                let service = hyper::service::service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
                    request.extensions_mut().insert(ConnectInfo(peer));
                    service.call(request)
                });
                let mut builder = hyper::server::conn::http1::Builder::new();
                tokio::spawn(
                    builder
                        .timer(TokioTimer::new())
                        .header_read_timeout(IDLE)
                        .serve_connection(TokioIo::new(stream), service),
                );
            }
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_description_has_every_path_and_no_other() {
        let description: serde_json::Value = serde_json::from_str(include_str!("../../../web/openapi.json")).unwrap();
        let described = Vec::from_iter(description["paths"].as_object().unwrap().keys());
        assert_eq!(described, Vec::from_iter(super::routes().iter().map(|(path, _)| path)));
    }
}
