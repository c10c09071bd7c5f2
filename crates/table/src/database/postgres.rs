//! PostgreSQL.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use postgres::config::SslMode;
use postgres::error::SqlState;
use postgres::{Config, NoTls, SimpleQueryMessage};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::address::{Address, refused};
use super::dialect::{Dialect, quoted};
use super::{Cells, Engine, Found, choose, timed_out};
use crate::{Error, Result};

/// How long a server may take to accept us, or to say that a query is out of time.
const GRACE: Duration = Duration::from_secs(10);
const TABLES: &str = "SELECT c.oid, n.nspname, c.relname, pg_table_is_visible(c.oid), c.relkind, c.reltuples \
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace \
    WHERE c.relkind IN ('r', 'p', 'm', 'v', 'f') AND n.nspname NOT IN ('pg_catalog', 'information_schema') \
    ORDER BY 4 DESC, 2, 3 LIMIT 100000";
/// A domain goes by the type that it is made of.
const COLUMNS: &str = "SELECT a.attname, coalesce(b.typname, t.typname) FROM pg_catalog.pg_attribute a \
    JOIN pg_catalog.pg_type t ON t.oid = a.atttypid LEFT JOIN pg_catalog.pg_type b ON b.oid = t.typbasetype \
    WHERE a.attnum > 0 AND NOT a.attisdropped AND has_column_privilege(a.attrelid, a.attnum, 'SELECT') AND a.attrelid =";

/// The client has a thread to itself, so that a server that says nothing holds nobody up past the limit.
struct Postgres {
    queries: Mutex<Sender<(String, Sender<Result<Cells>>)>>,
    time_limit: Duration,
}

fn cause(error: &postgres::Error) -> String {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |own| own.source());
    error
        .as_db_error()
        .map_or_else(|| Vec::from_iter(causes.map(ToString::to_string)).join(": "), |own| own.message().into())
}

impl Engine for Postgres {
    fn rows(&self, sql: &str) -> Result<Cells> {
        let ((sender, answer), queries) = (channel(), self.queries.lock().unwrap_or_else(PoisonError::into_inner));
        _ = queries.send((sql.into(), sender));
        answer.recv_timeout(self.time_limit + GRACE).unwrap_or_else(|_| Err(timed_out(self.time_limit)))
    }
}

fn connect(Address { host, port, user, password, path, tls, time_limit, time_zone, .. }: Address) -> Result<Postgres> {
    let (mut config, variable) = (Config::new(), |name: &str| std::env::var(name).ok());
    config.host(&host).port(port.unwrap_or(5432)).application_name("chartsight").connect_timeout(GRACE);
    config.ssl_mode(if tls.is_some() { SslMode::Require } else { SslMode::Disable });
    user.or(variable("PGUSER")).map(|user| config.user(&user));
    password.or(variable("PGPASSWORD")).map(|password| config.password(password));
    path.first().map(|name| config.dbname(name));
    // The settings last for one transaction, so they hold behind a pooler too.
    let begin = format!(
        "BEGIN READ ONLY; SET LOCAL statement_timeout = {}; SET LOCAL extra_float_digits = 3; SET LOCAL TIME ZONE {};",
        time_limit.as_millis(),
        Dialect::Postgres.string(time_zone.as_deref().unwrap_or("UTC"))?
    );
    let ((queries, asked), (connected, outcome)) = (channel::<(String, Sender<Result<Cells>>)>(), channel());
    std::thread::spawn(move || {
        let client = tls.map_or_else(|| config.connect(NoTls), |tls| config.connect(MakeRustlsConnect::new(tls)));
        _ = connected.send(client.as_ref().map(drop).map_err(|error| refused(&cause(error))));
        let Ok(mut client) = client else { return };
        for (sql, answer) in asked {
            let row = |message| match message {
                SimpleQueryMessage::Row(row) => Some((0..row.len()).map(|at| row.get(at).map(String::from)).collect()),
                _ => None,
            };
            let rows = client.batch_execute(&begin).and_then(|()| client.simple_query(&sql));
            _ = answer.send(match rows {
                Ok(messages) => Ok(messages.into_iter().filter_map(row).collect()),
                Err(error) if error.code() == Some(&SqlState::QUERY_CANCELED) => Err(timed_out(time_limit)),
                Err(error) => Err(Error::Query(cause(&error))),
            });
            _ = client.batch_execute("ROLLBACK");
        }
    });
    outcome
        .recv_timeout(GRACE.min(time_limit) + Duration::from_secs(1))
        .unwrap_or_else(|_| Err(refused("the server does not answer")))?;
    Ok(Postgres { queries: queries.into(), time_limit })
}

pub(super) fn open(address: Address, wanted: Option<&str>) -> Result<Found> {
    let engine = connect(address)?;
    let rows = |sql: &str| {
        Ok::<_, Error>(Vec::from_iter(
            engine.rows(sql)?.into_iter().map(|row| Vec::from_iter(row.into_iter().map(Option::unwrap_or_default))),
        ))
    };
    let tables: Vec<[String; 6]> = rows(TABLES)?.into_iter().filter_map(|row| row.try_into().ok()).collect();
    let names = |[_, schema, name, is_visible, ..]: &[String; 6]| {
        let both = [name.clone(), format!("{schema}.{name}")];
        if is_visible == "t" { both.into() } else { both.into_iter().rev().collect() }
    };
    let [id, schema, name, _, kind, guess] = &tables[choose(wanted, &Vec::from_iter(tables.iter().map(names)))?];
    let column = |[name, kind]: [String; 2]| {
        let kind = match &*kind {
            "int2" | "int4" | "int8" => "integer",
            "float8" | "numeric" => "float",
            "float4" => "real",
            "money" => "money",
            "date" | "timestamp" | "timestamptz" => "time",
            _ => "text",
        };
        (name, kind)
    };
    let columns = rows(&format!("{COLUMNS} {} ORDER BY a.attnum", Dialect::Postgres.string(id)?))?;
    if columns.is_empty() {
        return Err(Error::Option(format!("this user may read no column of \"{name}\"")));
    }
    let spread = |share: f64| format!("TABLESAMPLE SYSTEM ({}) REPEATABLE (0)", 100.0 * share);
    Ok(Found {
        columns: columns.into_iter().filter_map(|row| row.try_into().ok()).map(column).collect(),
        engine: Box::new(engine),
        dialect: Dialect::Postgres,
        name: name.clone(),
        table: format!("{}.{}", quoted(schema), quoted(name)),
        rows: guess.parse::<f64>().map_or(0, |own| own as usize),
        spread: ["r", "p", "m"].contains(&&**kind).then(|| Box::new(spread) as _),
        is_whole: false,
    })
}
