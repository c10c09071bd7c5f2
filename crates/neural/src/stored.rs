//! The files of a trained model.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::hub::Base;
use crate::{Error, Fallible, Weights};

/// The version that each record gives as its `format`.
pub const FORMAT: u32 = 1;

fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Fallible<T>) -> Result<T, Error> {
    let (file, folder) = (path.file_name().unwrap_or_default().display(), path.parent().unwrap_or(path));
    let parsed = std::fs::read(path).map_err(Into::into).and_then(|bytes| parse(&bytes));
    Base(&folder.to_string_lossy()).blame(parsed.map_err(|cause| format!("{file}: {cause}").into()))
}

/// Reads what is recorded of a model.
pub fn record<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    read(path, |bytes| match serde_json::from_slice::<serde_json::Value>(bytes)? {
        json if json["format"] == FORMAT => Ok(serde_json::from_value(json)?),
        json => {
            Err(format!("it is in format {}, and this version of Chartsight reads format {FORMAT}", json["format"])
                .into())
        }
    })
}

/// The file of a record.
pub fn written(record: &impl serde::Serialize) -> Vec<u8> {
    format!("{:#}\n", serde_json::json!(record)).into()
}

/// Reads trained weights.
pub fn weights(path: &Path) -> Result<Weights, Error> {
    read(path, |bytes| Ok(Weights::load(bytes)?))
}
