//! A pretrained model's tensors, of which some may be trained further.

use std::collections::HashMap;

use candle_core::{Device, Result, Tensor, bail};
use serde::de::DeserializeOwned;

use crate::hub::{Base, CONFIG, TENSORS};
use crate::{Fallible, File, Weights, ops};

/// What training may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tuning {
    /// Nothing.
    Frozen,
    /// The weights themselves.
    Full,
    /// An addition of this rank to each dense layer (Hu and others, 2021).
    Lora(usize),
}

pub(crate) struct Pretrained {
    config: Vec<u8>,
    tensors: HashMap<String, Tensor>,
    pub device: Device,
    /// Those that are trained.
    pub weights: Weights,
}

/// A dense layer over a row for each token.
pub(crate) struct Dense {
    matrix: Tensor,
    bias: Option<Tensor>,
    /// Down to the rank, and up again.
    addition: Option<[Tensor; 2]>,
}

impl Dense {
    pub fn of(&self, input: &Tensor) -> Result<Tensor> {
        let mut output = ops::product(input, &self.matrix)?;
        if let Some([down, up]) = &self.addition {
            output = ops::added(&output, &ops::product(&ops::product(input, down)?, up)?)?;
        }
        self.bias.as_ref().map_or(Ok(output.clone()), |bias| ops::shifted(&output, bias))
    }
}

/// The GPU, if this build has a feature for one and there is one.
fn device() -> Device {
    Device::new_cuda(0).or_else(|_| Device::new_metal(0)).unwrap_or(Device::Cpu)
}

impl Pretrained {
    pub fn load<C: DeserializeOwned>(base: &Base, seed: u64) -> Fallible<(Self, C)> {
        let (config, device) = (base.read(CONFIG)?, device());
        let parsed = serde_json::from_slice(&config).map_err(|error| format!("{CONFIG}: {error}"))?;
        Ok((Self { config, tensors: base.tensors(&device)?, weights: Weights::new(seed).on(&device), device }, parsed))
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    pub fn get(&self, name: &str, shape: &[usize], tuning: Tuning) -> Result<Tensor> {
        match self.tensors.get(name) {
            None => bail!("{TENSORS} has no {name}"),
            Some(own) if own.dims() != shape => {
                bail!("{name} in {TENSORS} has the shape {:?}, and {CONFIG} needs {shape:?}", own.dims())
            }
            Some(own) if tuning == Tuning::Full => self.weights.adopt(name, own),
            Some(own) => Ok(own.clone()),
        }
    }

    pub fn dense(&self, name: &str, [inputs, outputs]: [usize; 2], has_bias: bool, tuning: Tuning) -> Result<Dense> {
        let part = |part: &str, shape, reach| self.weights.get(&format!("{name}.weight.{part}"), shape, reach);
        Ok(Dense {
            matrix: self.get(&format!("{name}.weight"), &[outputs, inputs], tuning)?,
            bias: has_bias.then(|| self.get(&format!("{name}.bias"), &[outputs], tuning)).transpose()?,
            addition: match tuning {
                Tuning::Lora(rank) => Some([
                    part("down", (rank, inputs), (3.0 / inputs as f32).sqrt())?,
                    part("up", (outputs, rank), 0.0)?,
                ]),
                _ => None,
            },
        })
    }

    /// As it now is, with any additions merged, in the files that Hugging Face's libraries read.
    pub fn files(&self) -> Result<Vec<File>> {
        let own = self.weights.all();
        let now = |(name, first): (&String, &Tensor)| {
            let tensor = match [name, &format!("{name}.down"), &format!("{name}.up")].map(|name| own.get(name)) {
                [Some(trained), ..] => trained.as_tensor().clone(),
                [_, Some(down), Some(up)] => (first + up.matmul(down)?)?,
                _ => first.clone(),
            };
            Ok((name.clone(), tensor))
        };
        let all = self.tensors.iter().map(now).collect::<Result<Vec<_>>>()?;
        Ok(vec![(CONFIG, self.config.clone()), (TENSORS, safetensors::serialize(all, None)?)])
    }
}
