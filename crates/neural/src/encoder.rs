//! A BERT-style sentence encoder, used here to give each entry of its vocabulary a vector.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use tokenizers::Tokenizer;

use crate::Error;

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A loaded encoder.
pub struct Encoder {
    name: String,
    model: BertModel,
    tokenizer: Tokenizer,
}

impl Encoder {
    /// Loads a model from a folder or, by name, from Hugging Face.
    pub fn load(name: &str) -> Result<Self, Error> {
        let file = |file: &str| -> Fallible<Vec<u8>> {
            if Path::new(name).is_dir() {
                return Ok(std::fs::read(Path::new(name).join(file))?);
            }
            let mut bytes = Vec::new();
            let agent =
                ureq::AgentBuilder::new().try_proxy_from_env(true).timeout_read(Duration::from_secs(300)).build();
            agent
                .get(&format!("https://huggingface.co/{name}/resolve/main/{file}"))
                .call()?
                .into_reader()
                .read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        let load = || -> Fallible<Self> {
            let config: Config = serde_json::from_slice(&file("config.json")?)?;
            let weights = VarBuilder::from_buffered_safetensors(file("model.safetensors")?, DType::F32, &Device::Cpu)?;
            Ok(Self {
                name: name.to_owned(),
                model: BertModel::load(weights, &config)?,
                tokenizer: Tokenizer::from_bytes(file("tokenizer.json")?)?,
            })
        };
        load().map_err(|cause| Error { model: name.to_owned(), cause: cause.to_string() })
    }

    /// The entries of its vocabulary in order, which is roughly from the most frequent.
    pub fn vocabulary(&self) -> Vec<String> {
        (0..self.tokenizer.get_vocab_size(false) as u32).filter_map(|id| self.tokenizer.id_to_token(id)).collect()
    }

    /// The mean-pooled vector of each entry, as if it were a whole sentence.
    pub fn embed(&self, entries: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        let embed = || -> Fallible<_> {
            let id = |entry: &str| self.tokenizer.token_to_id(entry).ok_or_else(|| format!("it has no token {entry}"));
            let ids =
                entries.iter().flat_map(|entry| ["[CLS]", entry, "[SEP]"]).map(id).collect::<Result<Vec<u32>, _>>()?;
            let ids = Tensor::from_vec(ids, (entries.len(), 3), &Device::Cpu)?;
            Ok(self.model.forward(&ids, &ids.zeros_like()?, None)?.mean(1)?.to_vec2()?)
        };
        embed().map_err(|cause| Error { model: self.name.clone(), cause: cause.to_string() })
    }
}
