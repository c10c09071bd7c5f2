//! The versioned safetensors files that a trained model is stored in.

use safetensors::tensor::TensorView;
use safetensors::{SafeTensorError, SafeTensors};

/// The layout of the tensors. Features are stored by their hashes, so a model still loads when features are added;
/// a feature whose meaning changes must take a new name.
const VERSION: &str = "1";
const KEY: &str = "chartsight.ask";

pub(crate) fn write<const N: usize>(tensors: [(&str, Result<TensorView, SafeTensorError>); N]) -> Vec<u8> {
    let tensors = tensors.map(|(name, view)| (name, view.expect("each shape is that of its data")));
    safetensors::serialize(tensors, Some([(KEY.to_owned(), VERSION.to_owned())].into()))
        .expect("tensors can be written to memory")
}

pub(crate) fn read(file: &[u8]) -> Result<SafeTensors<'_>, String> {
    let (_, header) = SafeTensors::read_metadata(file).map_err(|error| error.to_string())?;
    match header.metadata().as_ref().and_then(|metadata| metadata.get(KEY)) {
        Some(version) if version == VERSION => SafeTensors::deserialize(file).map_err(|error| error.to_string()),
        Some(version) => {
            Err(format!("it is in format {version}, and this version of Chartsight reads format {VERSION}"))
        }
        None => Err("it was not made by `chartsight train ask`".into()),
    }
}
