//! A BERT-style encoder of text.

use candle_core::{Device, Tensor};
use candle_transformers::models::bert::{BertModel, Config};
use tokenizers::Tokenizer;

use crate::hub::{Base, CONFIG, TOKENIZER};
use crate::{Error, Fallible};

const MOST_TOKENS: usize = 128;

/// A loaded encoder.
pub struct Encoder {
    name: String,
    model: BertModel,
    tokenizer: Tokenizer,
}

impl Encoder {
    /// Loads a model from a folder or, by name, from Hugging Face.
    pub fn load(name: &str) -> Result<Self, Error> {
        let load = |base: &Base| -> Fallible<Self> {
            let config: Config = serde_json::from_slice(&base.read(CONFIG)?)?;
            Ok(Self {
                name: name.to_owned(),
                model: BertModel::load(base.weights("bert.")?, &config)?,
                tokenizer: Tokenizer::from_bytes(base.read(TOKENIZER)?)?,
            })
        };
        Base(name).blame(load(&Base(name)))
    }

    /// A row for each of the first 128 tokens of a text.
    pub fn tokens(&self, text: &str) -> Result<Tensor, Error> {
        let encode = || -> Fallible<_> {
            let ids = Tensor::from_iter(
                self.tokenizer.encode(text, true)?.get_ids().iter().take(MOST_TOKENS).copied(),
                &Device::Cpu,
            )?
            .unsqueeze(0)?;
            Ok(self.model.forward(&ids, &ids.zeros_like()?, None)?.squeeze(0)?)
        };
        Base(&self.name).blame(encode())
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
        Base(&self.name).blame(embed())
    }
}
