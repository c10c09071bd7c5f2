//! The network: five dense layers from 512 down to 32, and a head for each test.

use candle_core::{D, Device, Result, Tensor, Var};
use neural::{Run, Schedule, Task, Weights};

/// The steps of the path from the mean person, along which gradients are integrated.
const PATH: usize = 16;

fn tensor<'a>(rows: impl ExactSizeIterator<Item = &'a Vec<f32>>) -> Result<Tensor> {
    let count = rows.len();
    Tensor::from_vec(rows.flatten().copied().collect(), (count, ()), &Device::Cpu)
}

/// The logarithm of each level's chance, by person and test.
fn forward(weights: &Weights, input: &Tensor, [tests, levels]: [usize; 2]) -> Result<Tensor> {
    let hidden = (0..5).try_fold(input.clone(), |hidden, layer| {
        weights.dense(&format!("layer{layer}"), &hidden, 512 >> layer)?.relu()
    })?;
    // Small first outputs make an untrained network say that it does not know.
    candle_nn::ops::log_softmax(
        &(weights.dense("heads", &hidden, tests * levels)? * 0.25)?.reshape(((), tests, levels))?,
        D::Minus1,
    )
}

pub(super) fn chances(weights: &Weights, rows: &[Vec<f32>], shape: [usize; 2]) -> Result<Vec<Vec<Vec<f32>>>> {
    forward(weights, &tensor(rows.iter())?, shape)?.exp()?.to_vec3()
}

/// A fifth of the people are kept to stop on. The rest are oversampled, so that each level of each test is about as common.
pub(super) fn fit(rows: &[Vec<f32>], labels: &[Vec<u32>], shape: [usize; 2], seed: u64) -> Result<Weights> {
    let (weights, mut people, mut random) =
        (Weights::new(seed), Vec::from_iter(0..rows.len()), fastrand::Rng::with_seed(seed));
    random.shuffle(&mut people);
    let (kept, taught) = people.split_at(rows.len() / 5);
    let mut examples = taught.to_vec();
    for test in (0..shape[0]).map(|test| Vec::from_iter(labels.iter().map(|own| own[test]))) {
        let levels = Vec::from_iter(
            (0..shape[1] as u32).map(|level| Vec::from_iter(taught.iter().filter(|&&at| test[at] == level))),
        );
        let most = levels.iter().map(Vec::len).max().unwrap_or(0);
        levels.iter().for_each(|own| examples.extend(own.iter().cycle().take(most - own.len()).copied()));
    }
    let loss = |people: &[usize]| {
        let truth = Tensor::from_vec(
            people.iter().flat_map(|&at| labels[at].clone()).collect(),
            (people.len(), shape[0], 1),
            &Device::Cpu,
        )?;
        forward(&weights, &tensor(people.iter().map(|&at| &rows[at]))?, shape)?.gather(&truth, 2)?.mean_all()?.neg()
    };
    let schedule = Schedule { epochs: 150, batch: 64, rate: 5e-4, patience: 6, budget: None, seed };
    let task = Task {
        examples: examples.len(),
        loss: &|batch| loss(&Vec::from_iter(batch.iter().map(|&at| examples[at]))),
        validation: &|| loss(kept)?.to_scalar(),
    };
    weights.fit(&task, &schedule, &Run::default(), ())?;
    Ok(weights)
}

/// Integrated gradients (Sundararajan and others, 2017): for each test, how much each input moves the top level against the
/// bottom one, in the mean of its size over the people.
pub(super) fn importance(weights: &Weights, rows: &[Vec<f32>], shape: [usize; 2]) -> Result<Vec<Vec<f32>>> {
    let input = tensor(rows.iter())?;
    let test = |test: usize| {
        let slope = |sum: Tensor, step: usize| {
            let along = Var::from_tensor(&(&input * ((step as f64 + 0.5) / PATH as f64))?)?;
            let logs = forward(weights, &along, shape)?.narrow(1, test, 1)?;
            let slopes = (logs.narrow(2, shape[1] - 1, 1)? - logs.narrow(2, 0, 1)?)?.sum_all()?.backward()?;
            sum + slopes.get(&along).ok_or(candle_core::Error::Msg("no gradient reaches the input".into()))?
        };
        (((0..PATH).try_fold(input.zeros_like()?, slope)? * &input)? / PATH as f64)?.abs()?.mean(0)?.to_vec1()
    };
    (0..shape[0]).map(test).collect()
}
