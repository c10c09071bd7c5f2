//! Who may ask for what, and how often.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;

use axum::extract::{ConnectInfo, Request};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use governor::{DefaultKeyedRateLimiter, Quota};
use subtle::ConstantTimeEq;
use url::{Host, Url};

use crate::failure::{Failure, Result};
use crate::{Options, Shared};

const POLICY: &str = "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cache-control", "no-store"),
];
/// All that a participant needs is under these.
const PUBLIC: [&str; 3] = ["/s/", "/participant/", "/base/"];
const COOKIE: &str = "chartsight";

/// A rate for each key.
pub struct Limit<Key: std::hash::Hash + Eq + Clone>(DefaultKeyedRateLimiter<Key>);

impl<Key: std::hash::Hash + Eq + Clone> Limit<Key> {
    /// So many a second, after a burst of some more.
    fn new(rate: u32, burst: u32) -> Self {
        let [rate, burst] = [rate, burst].map(|count| NonZeroU32::new(count).expect("a limit is above zero"));
        Self(DefaultKeyedRateLimiter::keyed(Quota::per_second(rate).allow_burst(burst)))
    }

    pub fn check(&self, key: &Key) -> Result<()> {
        if self.0.len() % 10_000 == 9999 {
            self.0.retain_recent();
        }
        self.0
            .check_key(key)
            .map_err(|_| Failure(StatusCode::TOO_MANY_REQUESTS, "there are too many requests; wait a moment".into()))
    }
}

pub struct Guard {
    /// Without one, whoever is on this machine is the owner.
    pub token: Option<String>,
    pub public_url: Option<Url>,
    /// Whether other machines may reach it.
    pub is_open: bool,
    /// A class or a proxy is many people at one address.
    requests: Limit<IpAddr>,
    pub joins: Limit<IpAddr>,
    pub participants: Limit<u64>,
}

pub fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    text(headers, "authorization")?.strip_prefix("Bearer ")
}

fn refuse<T>(status: StatusCode, why: &str) -> Result<T> {
    Err(Failure(status, why.into()))
}

impl Guard {
    pub fn new(Options { host, public_url, token, .. }: &Options) -> Self {
        let is_open = !host.is_loopback() || public_url.is_some();
        Self {
            token: token.clone().or(is_open.then(chartsight::secret::<16>)),
            public_url: public_url.clone(),
            is_open,
            requests: Limit::new(5000, 20_000),
            joins: Limit::new(5, 1000),
            participants: Limit::new(10, 100),
        }
    }

    /// Another site can point a name of its own at this machine, so the only names are localhost and the public one. And it
    /// can have a browser post here, so a request with an origin must be from our own pages.
    fn check_names(&self, headers: &HeaderMap) -> Result<()> {
        let host = text(headers, "host").and_then(|host| Url::parse(&format!("http://{host}")).ok());
        let is_ours = |host: &Url| match host.host() {
            Some(Host::Domain(name)) => {
                name == "localhost" || self.public_url.as_ref().and_then(Url::domain) == Some(name)
            }
            Some(Host::Ipv4(address)) => self.is_open || address.is_loopback(),
            Some(Host::Ipv6(address)) => self.is_open || address.is_loopback(),
            None => false,
        };
        let Some(host) = host.filter(is_ours) else {
            return refuse(StatusCode::FORBIDDEN, "this server does not go by that name; --public-url gives it one");
        };
        match text(headers, "origin") {
            Some(origin)
                if ![&host]
                    .into_iter()
                    .chain(&self.public_url)
                    .any(|own| own.origin().ascii_serialization() == origin) =>
            {
                refuse(StatusCode::FORBIDDEN, "requests from other sites are refused")
            }
            _ => Ok(()),
        }
    }

    fn is_token(&self, offered: &str) -> bool {
        self.token.as_ref().is_some_and(|token| token.as_bytes().ct_eq(offered.as_bytes()).into())
    }

    fn is_owner(&self, headers: &HeaderMap) -> bool {
        let cookies = text(headers, "cookie")
            .into_iter()
            .flat_map(|all| all.split("; "))
            .filter_map(|pair| pair.strip_prefix(COOKIE)?.strip_prefix('='));
        // Through a tunnel, the whole world seems to be on this machine.
        let is_relayed = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"]
            .iter()
            .any(|name| headers.contains_key(*name));
        self.token.is_none() && !is_relayed || cookies.chain(bearer(headers)).any(|offered| self.is_token(offered))
    }

    /// A response, if the request is not to reach its handler.
    fn stop(&self, request: &Request, peer: IpAddr) -> Result<Option<Response>> {
        self.requests.check(&peer)?;
        self.check_names(request.headers())?;
        let (path, offered) =
            (request.uri().path(), request.uri().query().and_then(|query| query.strip_prefix("token=")));
        if let Some(token) = offered.filter(|offered| path == "/" && self.is_token(offered)) {
            let cookie = format!("{COOKIE}={token}; Path=/; HttpOnly; SameSite=Strict");
            Ok(Some(([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response()))
        } else if PUBLIC.iter().any(|start| path.starts_with(start)) || self.is_owner(request.headers()) {
            Ok(None)
        } else {
            refuse(
                StatusCode::UNAUTHORIZED,
                "this is for the server's owner; open the address that `chartsight serve` printed",
            )
        }
    }
}

pub async fn admit(app: Shared, ConnectInfo(peer): ConnectInfo<SocketAddr>, request: Request, next: Next) -> Response {
    let mut response = match app.guard.stop(&request, peer.ip()).transpose() {
        Some(stopped) => stopped.into_response(),
        None => next.run(request).await,
    };
    HEADERS
        .iter()
        .for_each(|&(name, value)| _ = response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value)));
    response
}
