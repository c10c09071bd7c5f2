//! The files of a pretrained model: in a folder, or fetched once from Hugging Face.

use std::collections::HashMap;
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::time::Duration;

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;

use crate::{Error, Fallible};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TENSORS: &str = "model.safetensors";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
/// A large model has several files of tensors, which this lists.
const INDEX: &str = "model.safetensors.index.json";

pub(crate) struct Base<'a>(pub &'a str);

fn loaded(file: &str, bytes: &[u8], device: &Device) -> Fallible<HashMap<String, Tensor>> {
    let all = candle_core::safetensors::load_buffer(bytes, device)
        .map_err(|error| format!("{file} is cut off or damaged: {error}"))?;
    all.into_iter().map(|(name, tensor)| Ok((name, tensor.to_dtype(DType::F32)?))).collect()
}

impl Base<'_> {
    fn path(&self, file: &str) -> Fallible<PathBuf> {
        let Self(name) = self;
        if Path::new(name).is_dir() {
            return Ok(Path::new(name).join(file));
        } else if name.split('/').count() != 2 || name.split('/').any(|part| part.is_empty() || part.starts_with('.')) {
            return Err("it is neither a folder nor a name such as OWNER/MODEL".into());
        }
        let cache = std::env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .or(std::env::home_dir().map(|home| home.join(".cache")));
        let folder = cache.ok_or("there is no home folder to keep it in")?.join("chartsight/models").join(name);
        if !folder.join(file).exists() {
            std::fs::create_dir_all(&folder)?;
            let agent =
                ureq::AgentBuilder::new().try_proxy_from_env(true).timeout_read(Duration::from_secs(300)).build();
            let (response, mut part) = (
                agent.get(&format!("https://huggingface.co/{name}/resolve/main/{file}")).call()?,
                tempfile::tempfile_in(&folder)?,
            );
            // It has no name while it arrives, so a stop leaves nothing behind.
            std::io::copy(&mut response.into_reader(), &mut part)?;
            let mut whole = tempfile::NamedTempFile::new_in(&folder)?;
            part.rewind().and_then(|()| std::io::copy(&mut part, whole.as_file_mut()))?;
            whole.persist(folder.join(file))?;
        }
        Ok(folder.join(file))
    }

    pub fn read(&self, file: &str) -> Fallible<Vec<u8>> {
        Ok(std::fs::read(self.path(file)?).map_err(|error| format!("{file}: {error}"))?)
    }

    pub fn tensors(&self, device: &Device) -> Fallible<HashMap<String, Tensor>> {
        let files = match self.read(TENSORS) {
            Ok(bytes) => return loaded(TENSORS, &bytes, device),
            Err(error) => serde_json::from_slice::<serde_json::Value>(&self.read(INDEX).map_err(|_| error)?)?,
        };
        let files =
            files["weight_map"].as_object().into_iter().flat_map(|all| all.values().filter_map(|file| file.as_str()));
        let mut all = HashMap::new();
        for file in std::collections::BTreeSet::from_iter(files).into_iter().filter(|file| !file.contains(['/', '\\']))
        {
            all.extend(loaded(file, &self.read(file)?, device)?);
        }
        Ok(all)
    }

    /// Its weights, without the prefix that a model with a head puts before their names.
    pub fn weights(&self, prefix: &str) -> Fallible<VarBuilder<'static>> {
        let all = self.tensors(&Device::Cpu)?;
        let named =
            |name: String| name.trim_start_matches(prefix).replace(".gamma", ".weight").replace(".beta", ".bias");
        Ok(VarBuilder::from_tensors(
            HashMap::from_iter(all.into_iter().map(|(name, tensor)| (named(name), tensor))),
            DType::F32,
            &Device::Cpu,
        ))
    }

    pub fn blame<T>(&self, outcome: Fallible<T>) -> Result<T, Error> {
        outcome.map_err(|cause| Error { model: self.0.into(), cause: cause.to_string() })
    }
}
