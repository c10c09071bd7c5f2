//! The files of a pretrained model: in a folder, or fetched once from Hugging Face.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use candle_core::{DType, Device};
use candle_nn::VarBuilder;

use crate::{Error, Fallible};

pub(crate) struct Base<'a>(pub &'a str);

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
                tempfile::NamedTempFile::new_in(&folder)?,
            );
            std::io::copy(&mut response.into_reader(), &mut part)?;
            part.persist(folder.join(file))?;
        }
        Ok(folder.join(file))
    }

    pub fn read(&self, file: &str) -> Fallible<Vec<u8>> {
        Ok(std::fs::read(self.path(file)?).map_err(|error| format!("{file}: {error}"))?)
    }

    /// Its weights, without the prefix that a model with a head puts before their names.
    pub fn weights(&self, prefix: &str) -> Fallible<VarBuilder<'static>> {
        let all = candle_core::safetensors::load_buffer(&self.read("model.safetensors")?, &Device::Cpu)
            .map_err(|error| format!("model.safetensors: {error}"))?;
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
