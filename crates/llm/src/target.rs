//! Which model is meant, where it is, and which key may go there.

use std::time::Duration;

use url::Url;

use crate::provider::{PROVIDERS, Provider};
use crate::{Error, Result};

/// A model, as the user names it.
#[derive(Debug, Clone)]
pub struct Target {
    /// `PROVIDER/NAME`.
    pub model: String,
    /// An address in place of the provider's own.
    pub base_url: Option<String>,
    /// The environment variable that holds the key. Without it, no key goes to `base_url`.
    pub key_env: Option<String>,
    /// The longest that one request may take.
    pub timeout: Duration,
}

impl From<&str> for Target {
    fn from(model: &str) -> Self {
        Self { model: model.into(), base_url: None, key_env: None, timeout: Duration::from_secs(300) }
    }
}

impl Target {
    pub(crate) fn provider(&self) -> Result<(&'static Provider, &str)> {
        let (provider, name) = self.model.split_once('/').unwrap_or_default();
        let known = PROVIDERS.iter().find(|known| known.name == provider && !name.trim().is_empty());
        known.map(|known| (*known, name)).ok_or_else(|| Error::Unknown(self.model.clone()))
    }

    /// The address that requests go to. It holds no secret, so it may be stored and shown.
    pub fn address(&self) -> Result<String> {
        let (provider, _) = self.provider()?;
        let url = Url::parse(self.base_url.as_deref().unwrap_or(provider.host))
            .ok()
            .filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.ok_or(Error::Address("must be an address such as http://localhost:8000/v1"))?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
            return Err(Error::Address(
                "may hold no password or query; put a key in a variable, and name that with --key-env",
            ));
        }
        let given = url.as_str().trim_end_matches('/');
        Ok(match provider.version {
            "" => given.trim_end_matches("/v1").trim_end_matches("/api").into(),
            version if url.path() == "/" => given.to_owned() + version,
            _ => given.into(),
        })
    }

    pub(crate) fn key(&self) -> Result<Option<String>> {
        let own = self.provider()?.0.key_env.filter(|_| self.base_url.is_none());
        let read = |name: &str| {
            std::env::var(name)
                .ok()
                .map(|key| key.trim().to_owned())
                .filter(|key| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic()))
        };
        match (&self.key_env, own) {
            // What was given may be the key itself, so it is not repeated.
            (Some(name), _) => read(name).map(Some).ok_or(Error::NoVariable),
            (None, Some(name)) => read(name).map(Some).ok_or(Error::NoKey(name.into())),
            (None, None) => Ok(None),
        }
    }
}
