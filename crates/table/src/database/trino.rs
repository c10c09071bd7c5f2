//! Trino, by its client protocol: a statement is posted, and its answer is followed from page to page.

use std::time::{Duration, Instant};

use base64::Engine as _;
use serde::Deserialize;
use serde_json::value::RawValue;
use url::Url;

use super::address::{Address, refused};
use super::dialect::{Dialect, quoted};
use super::{Cells, Engine, Found, choose, timed_out};
use crate::{Error, Result};

const PAUSE: Duration = Duration::from_millis(100);

struct Trino {
    agent: ureq::Agent,
    /// Every request goes here, wherever a page says that the next is, so that a password goes nowhere else.
    origin: String,
    headers: Vec<(&'static str, String)>,
    time_limit: Duration,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    next_uri: Option<String>,
    data: Option<Vec<Vec<Option<Box<RawValue>>>>>,
    error: Option<Failure>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Failure {
    message: String,
    error_name: String,
}

impl Trino {
    fn request(&self, method: &str, path: &str, time: Duration) -> ureq::Request {
        let request = self.agent.request(method, &format!("{}{path}", self.origin)).timeout(time);
        self.headers.iter().fold(request, |request, (name, value)| request.set(name, value))
    }

    fn page(&self, path: &str, sql: Option<&str>, deadline: Instant) -> Result<Page> {
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            let response = match sql {
                Some(sql) => self.request("POST", path, left).send_string(sql),
                None => self.request("GET", path, left).call(),
            };
            match response {
                Ok(response) => {
                    let page = serde_json::from_reader(std::io::BufReader::new(response.into_reader()));
                    return page.map_err(|error| Error::Unreadable(format!("the answer is not Trino's: {error}")));
                }
                Err(ureq::Error::Status(429 | 502..=504, _)) => std::thread::sleep(PAUSE),
                Err(ureq::Error::Status(401 | 403, _)) => return Err(refused("the user or the password was refused")),
                Err(error) if Instant::now() < deadline => return Err(refused(&error.to_string())),
                Err(_) => {}
            }
        }
        Err(timed_out(self.time_limit))
    }
}

impl Engine for Trino {
    fn rows(&self, sql: &str) -> Result<Cells> {
        let (deadline, mut rows) = (Instant::now() + self.time_limit, Vec::new());
        let mut page = self.page("/v1/statement", Some(sql), deadline)?;
        loop {
            let cell = |cell: Option<Box<RawValue>>| {
                cell.map(|own| serde_json::from_str(own.get()).unwrap_or_else(|_| own.get().to_owned()))
            };
            rows.extend(page.data.into_iter().flatten().map(|row| row.into_iter().map(cell).collect()));
            let next = match (page.error, page.next_uri) {
                (Some(failure), _) if failure.error_name == "EXCEEDED_TIME_LIMIT" => {
                    return Err(timed_out(self.time_limit));
                }
                (Some(failure), _) => return Err(Error::Query(failure.message)),
                (None, None) => return Ok(rows),
                (None, Some(next)) => Url::parse(&next).map_err(Error::unreadable)?,
            };
            let path = &next[url::Position::BeforePath..];
            page =
                self.page(path, None, deadline).inspect_err(|_| _ = self.request("DELETE", path, 20 * PAUSE).call())?;
        }
    }
}

pub(super) fn open(address: Address, wanted: Option<&str>) -> Result<Found> {
    let Address { host, port, user, password, mut path, tls, time_limit, time_zone, .. } = address;
    let user = user.or(std::env::var("USER").ok()).unwrap_or("chartsight".into());
    if password.is_some() && tls.is_none() {
        return Err(Error::Option("Trino takes a password only over TLS; add ?sslmode=require".into()));
    }
    let password = password.or(std::env::var("TRINO_PASSWORD").ok().filter(|_| tls.is_some()));
    let mut headers = vec![
        ("X-Trino-Source", "chartsight".into()),
        ("X-Trino-Time-Zone", time_zone.clone().unwrap_or("UTC".into())),
        ("X-Trino-Session", format!("query_max_run_time={}s", time_limit.as_secs())),
    ];
    headers.extend(password.map(|own| {
        ("Authorization", format!("Basic {}", base64::prelude::BASE64_STANDARD.encode(format!("{user}:{own}"))))
    }));
    headers.push(("X-Trino-User", user));
    let (scheme, usual) = if tls.is_some() { ("https", 443) } else { ("http", 8080) };
    let origin =
        format!("{scheme}://{}:{}", if host.contains(':') { format!("[{host}]") } else { host }, port.unwrap_or(usual));
    let agent =
        ureq::AgentBuilder::new().redirects(0).try_proxy_from_env(false).timeout_connect(Duration::from_secs(10));
    let engine = Trino {
        agent: tls.into_iter().fold(agent, |agent, tls| agent.tls_config(tls.into())).build(),
        origin,
        headers,
        time_limit,
    };

    let name = |parts: &[String]| Vec::from_iter(parts.iter().map(|part| quoted(part))).join(".");
    path.extend(
        wanted
            .into_iter()
            .flat_map(|own| own.splitn(3usize.saturating_sub(path.len()).max(1), '.'))
            .map(String::from)
            .collect::<Vec<_>>(),
    );
    if path.len() == 2 && wanted.is_none() {
        let mut tables = Vec::from_iter(
            engine
                .rows(&format!("SHOW TABLES FROM {}", name(&path)))?
                .into_iter()
                .flatten()
                .flatten()
                .map(|own| vec![own]),
        );
        path.extend(tables.swap_remove(choose(None, &tables)?));
    } else if path.len() != 3 {
        return Err(Error::Option(
            "write the address as trino://USER@HOST:PORT/CATALOG/SCHEMA, and name the table with --table".into(),
        ));
    }
    let table = name(&path);
    let (described, statistics) = std::thread::scope(|scope| {
        let statistics = scope.spawn(|| engine.rows(&format!("SHOW STATS FOR {table}")));
        (engine.rows(&format!("DESCRIBE {table}")), statistics.join().ok().and_then(Result::ok))
    });
    let column = |row: Vec<Option<String>>| {
        let written = row.get(1)?.as_deref()?;
        let kind = match written.split('(').next()? {
            "tinyint" | "smallint" | "integer" | "bigint" => "integer",
            "double" | "decimal" => "float",
            "real" => "real",
            "timestamp" if written.ends_with("zone") && time_zone.is_some() => "zoned",
            "date" | "timestamp" | "timestamp with time zone" => "time",
            "array" | "map" | "row" | "json" => "nested",
            "varbinary" => "binary",
            _ => "text",
        };
        Some((row[0].clone()?, kind))
    };
    // The last row of the statistics is of the whole table, and its fifth cell the number of rows.
    let guess = statistics.and_then(|rows| rows.last()?.get(4)?.as_ref()?.parse::<f64>().ok());
    Ok(Found {
        columns: described?.into_iter().filter_map(column).collect(),
        engine: Box::new(engine),
        dialect: Dialect::Trino,
        name: path.remove(2),
        table,
        rows: guess.map_or(0, |own| own as usize),
        spread: None,
        is_whole: false,
    })
}
