//! A small network's own weights, and their training by the one loop.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use candle_core::{Device, Result, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};

use crate::{Epoch, Learner, Schedule};

/// A network asks for each weight by name as it runs. New weights are drawn from a seed; loaded ones must all be there.
pub struct Weights(Mutex<(BTreeMap<String, Var>, Option<fastrand::Rng>)>);

impl Weights {
    /// None yet.
    pub fn new(seed: u64) -> Self {
        Self(Mutex::new((BTreeMap::new(), Some(fastrand::Rng::with_seed(seed)))))
    }

    /// From the bytes of a safetensors file.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        Self::of(candle_core::safetensors::load_buffer(bytes, &Device::Cpu)?)
    }

    /// These, and no others.
    pub fn of(all: HashMap<String, Tensor>) -> Result<Self> {
        Ok(Self(Mutex::new((
            all.into_iter().map(|(name, tensor)| Ok((name, Var::from_tensor(&tensor)?))).collect::<Result<_>>()?,
            None,
        ))))
    }

    fn all(&self) -> BTreeMap<String, Var> {
        self.0.lock().expect("no holder panics").0.clone()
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
                    &Device::Cpu,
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

    /// Trains on so many examples, given the mean loss of any of them, and keeps the weights of the least `validation`.
    pub fn fit(
        &self,
        examples: usize,
        loss: &dyn Fn(&[usize]) -> Result<Tensor>,
        validation: &dyn Fn() -> Result<Tensor>,
        schedule: &Schedule,
        watch: impl FnMut(&Epoch),
    ) -> Result<Vec<Epoch>> {
        // That also makes the weights.
        validation()?;
        let optimiser = AdamW::new(self.all().into_values().collect(), ParamsAdamW::default())?;
        let mut descent = Descent { weights: self, examples, loss, validation, optimiser, best: Ok(HashMap::new()) };
        let history = crate::train(&mut descent, schedule, watch);
        descent.best?.iter().try_for_each(|(name, best)| self.all()[name].set(best)).map(|()| history)
    }
}

struct Descent<'a> {
    weights: &'a Weights,
    examples: usize,
    loss: &'a dyn Fn(&[usize]) -> Result<Tensor>,
    validation: &'a dyn Fn() -> Result<Tensor>,
    optimiser: AdamW,
    /// The best weights so far, or the first failure.
    best: Result<HashMap<String, Tensor>>,
}

impl Learner for Descent<'_> {
    fn examples(&self) -> usize {
        self.examples
    }

    fn step(&mut self, batch: &[usize], rate: f32) -> f64 {
        self.optimiser.set_learning_rate(rate.into());
        let stepped =
            (self.loss)(batch).and_then(|loss| self.optimiser.backward_step(&loss).and(loss.to_scalar::<f32>()));
        stepped.map_err(|error| self.best = Err(error)).map_or(f64::NAN, |loss| f64::from(loss) * batch.len() as f64)
    }

    fn validate(&self) -> f64 {
        (self.validation)().and_then(|loss| loss.to_scalar::<f32>()).map_or(f64::NAN, f64::from)
    }

    fn keep(&mut self) {
        if self.best.is_ok() {
            self.best = self
                .weights
                .all()
                .into_iter()
                .map(|(name, own)| Ok((name, own.as_tensor().detach().copy()?)))
                .collect();
        }
    }
}
