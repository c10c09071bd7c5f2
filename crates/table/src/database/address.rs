//! Where a database is, and how to reach it safely.

use std::time::Duration;

use percent_encoding::percent_decode_str;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use url::{Host, Url};

use super::TIME_LIMIT;
use crate::{Error, Result, did_you_mean};

const OPTIONS: [&str; 6] = ["sslmode", "sslrootcert", "timeout", "timezone", "user", "password"];

/// Whether a name is an address such as `postgres://…`, and not a file's.
pub fn is_address(name: &str) -> bool {
    name.split_once("://").is_some_and(|(scheme, _)| {
        scheme.len() > 1 && scheme.chars().all(|own| own.is_ascii_alphanumeric() || "+:".contains(own))
    })
}

/// A text with the user, password and options taken out of each address in it.
pub fn redacted(text: &str) -> String {
    let Some((before, rest)) = text.split_once("://") else { return text.into() };
    // A password that was not encoded may hold anything, and ends at the last @.
    let (own, later) = rest.split_at(rest.rfind('@').map_or(0, |at| at + 1).max(rest.find("password=").unwrap_or(0)));
    let (end, after) = later.split_at(later.find(char::is_whitespace).unwrap_or(later.len()));
    let address = format!("{own}{end}");
    let address = address.split("password=").next().unwrap_or_default().rsplit('@').next().unwrap_or_default();
    format!("{before}://{}{}", address.split('?').next().unwrap_or_default(), redacted(after))
}

pub(super) struct Address {
    pub scheme: String,
    /// Without brackets.
    pub host: String,
    pub port: Option<u16>,
    pub user: Option<String>,
    pub password: Option<String>,
    pub path: Vec<String>,
    pub tls: Option<rustls::ClientConfig>,
    pub time_limit: Duration,
    pub time_zone: Option<String>,
}

fn tls(authority: Option<String>) -> Result<rustls::ClientConfig> {
    let certificates = match authority.filter(|own| own != "system") {
        Some(path) => CertificateDer::pem_file_iter(&path)
            .and_then(Iterator::collect)
            .map_err(|error| Error::Option(format!("{path}: {error}")))?,
        None => rustls_native_certs::load_native_certs()?,
    };
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(certificates);
    #[allow(deprecated, reason = "ureq uses this provider too, and the other would double the code for TLS")]
    let builder = rustls::ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    Ok(builder
        .with_safe_default_protocol_versions()
        .map_err(Error::unreadable)?
        .with_root_certificates(roots)
        .with_no_client_auth())
}

impl Address {
    /// Any server but this machine is reached over TLS with its certificate checked, unless `sslmode=disable` says otherwise.
    pub fn parse(text: &str) -> Result<Self> {
        let malformed = || {
            Error::Option("write the address as SCHEME://USER:PASSWORD@HOST:PORT/DATABASE, with any @ / ? or # in the password percent-encoded".into())
        };
        let url = Url::parse(text)
            .ok()
            .filter(|url| url.fragment().is_none() && !url.path().contains('@'))
            .ok_or_else(malformed)?;
        if let Some((name, _)) = url.query_pairs().find(|(name, _)| !OPTIONS.contains(&&**name)) {
            return Err(if name.contains('@') {
                malformed()
            } else {
                Error::Option(format!("an address has no option \"{name}\"{}", did_you_mean(&name, OPTIONS)))
            });
        }
        let option =
            |wanted: &str| url.query_pairs().find(|(name, _)| name == wanted).map(|(_, value)| value.into_owned());
        let decoded =
            |text: &str| Some(percent_decode_str(text).decode_utf8_lossy().into_owned()).filter(|own| !own.is_empty());
        let host = match url.host().ok_or_else(malformed)? {
            Host::Ipv6(address) => address.to_string(),
            host => host.to_string(),
        };
        let is_local =
            host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback());
        let is_secure = match option("sslmode").as_deref() {
            None | Some("allow" | "prefer") => !is_local || option("sslrootcert").is_some(),
            Some("require" | "verify-ca" | "verify-full") => true,
            Some("disable") => false,
            Some(_) => return Err(Error::Option("sslmode must be require or disable".into())),
        };
        let seconds = option("timeout").map(|own| {
            own.parse()
                .ok()
                .filter(|own| (1..=86_400).contains(own))
                .ok_or_else(|| Error::Option("timeout must be from 1 to 86400 seconds".into()))
        });
        Ok(Self {
            scheme: url.scheme().into(),
            port: url.port(),
            user: decoded(url.username()).or(option("user")),
            password: url.password().and_then(decoded).or(option("password")),
            path: url.path().split('/').filter_map(decoded).collect(),
            tls: is_secure.then(|| tls(option("sslrootcert"))).transpose()?,
            time_limit: seconds.transpose()?.map_or(TIME_LIMIT, Duration::from_secs),
            time_zone: option("timezone"),
            host,
        })
    }
}

/// A failure to connect, with the way out if it is one of TLS.
pub(super) fn refused(cause: &str) -> Error {
    let hint = match () {
        () if cause.contains("certificate") => "; name the authority that signed it with ?sslrootcert=FILE",
        () if cause.contains("TLS") || cause.contains("tls") => {
            "; on a network that you trust, ?sslmode=disable does without"
        }
        () => "",
    };
    Error::Unreadable(format!("{cause}{hint}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_password_is_shown_however_it_is_written() {
        for password in ["zq", "z q", "z@q", "z/q", "z?q", "z#q", "12/zq", "12?zq", "z%40q", "z://q"] {
            for address in [
                format!("postgres://me:{password}@localhost/db"),
                format!("trino://me@localhost/db?password={}", password.replace(' ', "+")),
            ] {
                let said = redacted(&format!("Reading {address} now"))
                    + &Address::parse(&address).err().map(|error| error.to_string()).unwrap_or_default();
                assert!(!said.contains(['z', 'q']) && said.contains("://localhost/db now"), "{said}");
            }
        }
    }

    #[test]
    fn only_this_machine_is_reached_without_tls_unasked() {
        let is_secure = |rest: &str| Address::parse(&format!("postgres://{rest}")).unwrap().tls.is_some();
        assert_eq!(["localhost", "[::1]:5", "127.0.0.1", "db.invalid?sslmode=disable"].map(is_secure), [false; 4]);
        assert_eq!(
            ["db.invalid", "db.invalid?sslmode=prefer", "localhost?sslmode=require", "localhost.invalid"]
                .map(is_secure),
            [true; 4]
        );
    }
}
