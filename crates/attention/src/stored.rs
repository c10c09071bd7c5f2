//! The files of a trained model.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::{Error, Result};

pub(crate) const FORMAT: u32 = 1;

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| Error::new(path, error))
}

pub(crate) fn record<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let json: serde_json::Value = serde_json::from_slice(&read(path)?).map_err(|error| Error::new(path, error))?;
    if json["format"] != FORMAT {
        return Err(Error::new(
            path,
            format!("it is in format {}, and this version of Chartsight reads format {FORMAT}", json["format"]),
        ));
    }
    serde_json::from_value(json).map_err(|error| Error::new(path, error))
}

pub(crate) fn weights(path: &Path) -> Result<neural::Weights> {
    neural::Weights::load(&read(path)?).map_err(|error| Error::new(path, error))
}
