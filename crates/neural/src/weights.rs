//! The weights that are trained, by name.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use candle_core::{Device, Result, Tensor, Var};

/// A network asks for each weight by name as it runs. New weights are drawn from a seed; loaded ones must all be there.
pub struct Weights(Mutex<(BTreeMap<String, Var>, Option<fastrand::Rng>)>, Device);

impl Weights {
    /// None yet.
    pub fn new(seed: u64) -> Self {
        Self(Mutex::new((BTreeMap::new(), Some(fastrand::Rng::with_seed(seed)))), Device::Cpu)
    }

    pub(crate) fn on(self, device: &Device) -> Self {
        Self(self.0, device.clone())
    }

    /// Where they are.
    pub fn device(&self) -> &Device {
        &self.1
    }

    /// One that begins as a copy.
    pub(crate) fn adopt(&self, name: &str, first: &Tensor) -> Result<Tensor> {
        let own = Var::from_tensor(first)?;
        self.0.lock().expect("no holder panics").0.insert(name.into(), own.clone());
        Ok(own.into_inner())
    }

    /// From the bytes of a safetensors file.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        Self::of(candle_core::safetensors::load_buffer(bytes, &Device::Cpu)?)
    }

    /// These, and no others.
    pub fn of(all: HashMap<String, Tensor>) -> Result<Self> {
        Ok(Self(
            Mutex::new((
                all.into_iter().map(|(name, tensor)| Ok((name, Var::from_tensor(&tensor)?))).collect::<Result<_>>()?,
                None,
            )),
            Device::Cpu,
        ))
    }

    /// Each of them.
    pub fn all(&self) -> BTreeMap<String, Var> {
        self.0.lock().expect("no holder panics").0.clone()
    }

    /// A copy of each as it now is.
    pub fn copies(&self) -> Result<Vec<(Var, Tensor)>> {
        self.all().into_values().map(|own| Ok((own.clone(), own.detach().copy()?))).collect()
    }

    /// As a safetensors file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(safetensors::serialize(self.all().iter().map(|(name, own)| (name, own.as_tensor())), None)?)
    }

    /// A matrix, whose numbers begin evenly spread up to `reach` either side of zero.
    pub fn get(&self, name: &str, shape: (usize, usize), reach: f32) -> Result<Tensor> {
        let (all, random) = &mut *self.0.lock().expect("no holder panics");
        if let Some(random) = random.as_mut().filter(|_| !all.contains_key(name)) {
            all.insert(
                name.into(),
                Var::from_vec(
                    (0..shape.0 * shape.1).map(|_| (2.0 * random.f32() - 1.0) * reach).collect(),
                    shape,
                    &self.1,
                )?,
            );
        }
        let own = all.get(name).filter(|own| own.dims2().is_ok_and(|own| own == shape));
        own.map(|own| own.as_tensor().clone())
            .ok_or_else(|| candle_core::Error::Msg(format!("it has no {name} of {} by {}", shape.0, shape.1)))
    }

    /// A dense layer over the last dimension.
    pub fn dense(&self, name: &str, input: &Tensor, outputs: usize) -> Result<Tensor> {
        let mut shape = input.dims().to_vec();
        let inputs = shape.pop().unwrap_or(1);
        let (matrix, bias) = (
            self.get(&format!("{name}.weight"), (inputs, outputs), (3.0 / inputs as f32).sqrt())?,
            self.get(&format!("{name}.bias"), (1, outputs), 0.0)?,
        );
        input.reshape(((), inputs))?.matmul(&matrix)?.broadcast_add(&bias)?.reshape([shape, vec![outputs]].concat())
    }
}
