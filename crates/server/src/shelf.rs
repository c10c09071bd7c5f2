//! Things that are costly to make, kept within a budget of bytes.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use axum::http::StatusCode;
use indexmap::IndexMap;
use serde::Serialize;

use crate::failure::{Failure, Result};

const MOST_THINGS: usize = 256;

type Slot<T> = Arc<OnceLock<Result<(Arc<T>, usize)>>>;

/// Those used longest ago are dropped first.
pub struct Shelf<T, const MEBIBYTES: usize>(Mutex<IndexMap<String, Slot<T>>>);

impl<T, const MEBIBYTES: usize> Default for Shelf<T, MEBIBYTES> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T, const MEBIBYTES: usize> Shelf<T, MEBIBYTES> {
    /// The thing under a key. If there is none, `make` gives it with its size, while others who want it wait.
    /// If it fails, as when its client has left, each of those tries for itself.
    pub fn get(&self, key: &impl Serialize, make: impl FnOnce() -> Result<(T, usize)>) -> Result<Arc<T>> {
        let (name, slots) =
            (serde_json::json!(key).to_string(), || self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let slot = {
            let mut slots = slots();
            let slot =
                slots.shift_remove(&name).filter(|slot| slot.get().is_none_or(Result::is_ok)).unwrap_or_default();
            slots.insert(name, slot.clone());
            slot
        };
        let mut make = Some(make);
        let made = slot.get_or_init(|| match make.take().expect("a slot is filled once")()? {
            (_, bytes) if bytes >> 20 > MEBIBYTES => Err(Failure(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("it would take over the app's limit of {MEBIBYTES} MiB; the command line has no such limit"),
            )),
            (thing, bytes) => Ok((thing.into(), bytes)),
        });
        if let Some(make) = make.filter(|_| made.is_err()) {
            return self.get(key, make);
        }
        let (mut slots, size) =
            (slots(), |slot: &Slot<T>| slot.get().into_iter().flatten().map(|(_, bytes)| bytes).sum::<usize>());
        slots.retain(|_, slot| slot.get().is_none_or(Result::is_ok));
        while slots.len() > MOST_THINGS || slots.values().map(size).sum::<usize>() >> 20 > MEBIBYTES {
            slots.shift_remove_index(0);
        }
        made.clone().map(|(thing, _)| thing)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_was_used_longest_ago_makes_room() {
        let (shelf, made) = (super::Shelf::<(), 10>::default(), std::cell::RefCell::new(String::new()));
        let get = |(key, mebibytes): (char, usize)| {
            shelf.get(&key, || Ok((made.borrow_mut().push(key), mebibytes << 20))).is_ok()
        };
        assert!([('a', 4), ('b', 4), ('a', 4), ('c', 4), ('a', 4), ('b', 4)].into_iter().all(get));
        assert!(!get(('d', 11)) && get(('a', 4)));
        assert_eq!(*made.borrow(), "abcbd");
    }
}
