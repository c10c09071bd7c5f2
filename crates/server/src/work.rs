//! Computing, away from the threads that answer requests.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::Semaphore;

use crate::failure::{Failure, Result};

/// Work that takes milliseconds.
pub async fn quick<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Failure::internal("the work failed unexpectedly"))?
}

/// Sets its flag when the request is dropped, as it is when its client leaves.
struct Leaving(Arc<AtomicBool>);

impl Drop for Leaving {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Layouts wait only for each other.
pub static LAYOUTS: Semaphore = Semaphore::const_new(4);
pub static OTHERS: Semaphore = Semaphore::const_new(4);

/// Work that may take minutes. It waits for a turn, and then has threads of its own, so that it holds up no other. It is
/// told when nobody waits for it any more.
pub async fn long<T: Send + 'static>(
    turns: &'static Semaphore,
    work: impl FnOnce(&AtomicBool) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (turn, leaving) = (turns.acquire().await, Leaving(Arc::default()));
    let has_left = leaving.0.clone();
    quick(move || {
        let (_turn, threads) = (turn, rayon::ThreadPoolBuilder::new().build().map_err(Failure::internal)?);
        threads.install(|| work(&has_left))
    })
    .await
}
