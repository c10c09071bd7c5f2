//! Sends requests, and tries again where that can help.

use std::io::Read;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use crate::fault::{Remedy, explanation, pause, remedy};
use crate::provider::{Provider, Quirks};
use crate::{Chat, Ending, Error, Reply, Request, Result, Target};

const MOST_TRIES: u32 = 7;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// A server that asks for a longer pause than this is out of quota in all but name.
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
const MOST_REPLY_BYTES: u64 = 16 << 20;

/// What all the threads that use a client share.
#[derive(Default)]
struct Shared {
    quirks: Quirks,
    /// When one request is told to wait, all wait.
    resumes: Option<Instant>,
    stopped: Option<Error>,
    has_connected: bool,
}

/// A connection to one model, for any number of threads.
pub struct Client {
    provider: &'static Provider,
    name: String,
    address: String,
    key: Option<String>,
    agent: ureq::Agent,
    shared: Mutex<Shared>,
    on_stop: Condvar,
    is_blind: OnceLock<bool>,
    watcher: Box<dyn Fn(&str) + Send + Sync>,
}

impl Client {
    /// Checks the name, the address and the key, and sends nothing.
    pub fn new(target: &Target) -> Result<Self> {
        let (provider, name) = target.provider()?;
        // A redirect could carry the key or the data to a host that the user did not name.
        let agent = ureq::builder()
            .timeout(target.timeout)
            .timeout_connect(target.timeout.min(Duration::from_secs(15)))
            .redirects(0)
            .max_idle_connections_per_host(100);
        let agent = agent.try_proxy_from_env(target.base_url.is_none() && provider.key_env.is_some()).build();
        let (shared, on_stop, is_blind) = Default::default();
        Ok(Self {
            provider,
            name: name.into(),
            address: target.address()?,
            key: target.key()?,
            agent,
            shared,
            on_stop,
            is_blind,
            watcher: Box::new(|_| {}),
        })
    }

    /// Tells `watcher` of each retry, and why.
    pub fn watched(self, watcher: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { watcher: Box::new(watcher), ..self }
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().expect("no holder panics")
    }

    /// The status, any `Retry-After`, and the body. A server that repeats the key does not get it stored or shown.
    fn post(&self, path: &str, body: &Json) -> Result<(u16, Option<String>, String), Box<dyn std::error::Error>> {
        let [name, prefix] = self.provider.key_header;
        let request = self.agent.post(&format!("{}{path}", self.address)).set("content-type", "application/json");
        let request = self.key.iter().fold(request, |request, key| request.set(name, &format!("{prefix}{key}")));
        let request = self.provider.headers.iter().fold(request, |request, [name, value]| request.set(name, value));
        let response = ureq::OrAnyStatus::or_any_status(request.send_bytes(&serde_json::to_vec(body)?))?;
        let (status, wait, mut text) =
            (response.status(), response.header("retry-after").map(str::to_owned), String::new());
        response.into_reader().take(MOST_REPLY_BYTES).read_to_string(&mut text)?;
        Ok((
            status,
            wait,
            self.key.iter().filter(|key| key.len() > 7).fold(text, |text, key| text.replace(key, "[key]")),
        ))
    }

    /// One try: the reply, or what to do and why.
    fn attempt(&self, request: &Request) -> Result<Reply, (Remedy, String)> {
        let mut quirks = self.shared().quirks;
        let (path, body) = (self.provider.write)(&self.name, request, &mut quirks);
        self.learn(quirks);
        let (status, wait, text) = self.post(&path, &body).map_err(|error| {
            let is_unreachable =
                error.downcast_ref::<ureq::Transport>().is_some_and(|error| error.kind() != ureq::ErrorKind::Io);
            let cause = std::iter::successors(Some(&*error), |error| error.source())
                .last()
                .map(ToString::to_string)
                .unwrap_or_default();
            let remedy = if is_unreachable && !self.shared().has_connected { Remedy::Stop } else { Remedy::Wait(None) };
            (remedy, format!("{}: {cause}", if is_unreachable { "cannot be reached" } else { "did not answer" }))
        })?;
        self.shared().has_connected = true;
        let json = serde_json::from_str(&text).unwrap_or_default();
        match (status, (self.provider.read)(&json)) {
            (200, Some(reply)) => Ok(Reply { is_untempered: quirks.refuses_temperature, ..reply }),
            (200, None) => Err((
                Remedy::Skip,
                format!("gave no reply in the form of {}: {}", self.provider.name, explanation(&text, &json)),
            )),
            _ => Err((
                remedy(status, &text, pause(wait.as_deref(), &json), quirks),
                format!("answered {status}: {}", explanation(&text, &json)),
            )),
        }
    }

    /// Whether the server says that the model takes no pictures.
    fn is_blind(&self) -> bool {
        let ask = || {
            let (_, _, text) = self.post(self.provider.capabilities?, &serde_json::json!({"model": self.name})).ok()?;
            Some(!serde_json::from_str::<Json>(&text).ok()?["capabilities"].as_array()?.contains(&"vision".into()))
        };
        *self.is_blind.get_or_init(|| ask().unwrap_or(false))
    }

    fn learn(&self, more: Quirks) {
        let own = &mut self.shared().quirks;
        own.refuses_temperature |= more.refuses_temperature;
        own.refuses_max_tokens |= more.refuses_max_tokens;
        own.refuses_schema |= more.refuses_schema;
        own.context = own.context.max(more.context);
    }

    /// Waits until `until` and until the server's own pause is over, unless another request stops them all.
    fn wait(&self, until: Option<Instant>) -> Result<()> {
        let mut shared = self.shared();
        loop {
            shared.stopped.clone().map_or(Ok(()), Err)?;
            let Some(left) = until.max(shared.resumes).and_then(|end| end.checked_duration_since(Instant::now()))
            else {
                return Ok(());
            };
            shared = self.on_stop.wait_timeout(shared, left).expect("no holder panics").0;
        }
    }
}

impl Chat for Client {
    fn chat(&self, request: &Request) -> Result<Reply> {
        let (mut tries, mut until, address) = (0, None, self.address.clone());
        if request.messages.iter().any(|message| message.pictures().next().is_some()) && self.is_blind() {
            return Err(Error::Failed { address, cause: format!("says that {} cannot see pictures", self.name) });
        }
        loop {
            self.wait(until)?;
            let (remedy, cause) = match self.attempt(request) {
                Ok(reply) => return Ok(reply),
                Err(fault) => fault,
            };
            match remedy {
                Remedy::Adapt(quirks) => self.learn(quirks),
                Remedy::Refusal => return Ok(Reply { text: cause, ending: Ending::Refused, ..Reply::default() }),
                Remedy::Wait(stated) if tries + 1 < MOST_TRIES && stated.is_none_or(|pause| pause <= LONGEST_PAUSE) => {
                    let pause =
                        stated.unwrap_or_else(|| (FIRST_PAUSE * (1 << tries)).mul_f64(0.75 + fastrand::f64() / 2.0));
                    (self.watcher)(&format!("{address} {cause}; trying again in {:.1} s", pause.as_secs_f64()));
                    (tries, until) = (tries + 1, Some(Instant::now() + pause));
                    let resumes = &mut self.shared().resumes;
                    *resumes = stated.and(until).max(*resumes);
                }
                Remedy::Skip | Remedy::Wait(None) => return Err(Error::Failed { address, cause }),
                Remedy::Stop | Remedy::Wait(Some(_)) => {
                    self.shared().stopped = Some(Error::Stopped { address: address.clone(), cause });
                    self.on_stop.notify_all();
                }
            }
        }
    }
}
