//! The networks, tiny and random; and on their real weights, where the expected values are PyTorch's through transformers 5.27.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use candle_core::{Device, Tensor};
use chartsight_neural::t5::{END, Fork, Lesson, START, T5};
use chartsight_neural::{Dinov2, Encoder, Run, SIDE, Schedule, Swin, Task, Tuning, Weights, tiny};

fn agree(own: impl IntoIterator<Item = f32>, expected: &[f32], within: f32) {
    let own = Vec::from_iter(own);
    assert!(own.len() == expected.len() && own.iter().zip(expected).all(|(a, b)| (a - b).abs() < within), "{own:?}");
}

fn planes() -> Vec<f32> {
    (0..3 * SIDE * SIDE).map(|at| (at * 37 % 101) as f32 / 50.0 - 1.0).collect()
}

fn written(files: Vec<chartsight_neural::File>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

fn t5(folder: &Path, tuning: Tuning) -> T5 {
    T5::load(folder.to_str().unwrap(), tuning, 1).unwrap()
}

/// Inputs of several lengths, each with two forks whose right tokens depend on it.
fn lessons() -> Vec<Lesson> {
    let lesson = |at: u32| {
        let fork = |before: &[u32], right: u32| Fork {
            before: before.into(),
            among: (0..4).map(|own| 10 + (right + own) % 4).collect(),
        };
        Lesson {
            input: (0..2 + at).map(|own| 20 + at + own % 2).chain([END]).collect(),
            forks: vec![fork(&[START], at), fork(&[START, 10 + at, 7], at + 1)],
        }
    };
    (0..4).map(lesson).collect()
}

/// Along each weight's own gradient, the loss must change as that says.
fn check_gradients(weights: &Weights, loss: impl Fn() -> Tensor, count: usize) {
    // An addition begins at zero, where half of it has no gradient.
    for (name, weight) in weights.all().iter().filter(|(name, _)| name.ends_with(".up")) {
        weight.set(&Weights::new(2).get(name, weight.dims2().unwrap(), 0.1).unwrap()).unwrap();
    }
    let (slopes, number) = (loss().backward().unwrap(), |own: Tensor| f64::from(own.to_scalar::<f32>().unwrap()));
    assert_eq!(weights.all().len(), count);
    // A softmax does not change when the same is added to all of its scores.
    for (name, weight) in weights.all().iter().filter(|(name, _)| !name.ends_with("key.bias")) {
        let (slope, first) = (slopes.get(weight).expect(name), weight.detach().copy().unwrap());
        let size = number(slope.sqr().unwrap().sum_all().unwrap()).sqrt();
        let [below, above] = [-0.003, 0.003].map(|step| {
            weight.set(&(&first + (slope * (step / size)).unwrap()).unwrap()).unwrap();
            number(loss())
        });
        weight.set(&first).unwrap();
        let measured = (above - below) / 0.006;
        assert!(size > 1e-4 && (measured - size).abs() < 0.02 * size + 5e-4, "{name}: {measured} and {size}");
    }
}

#[test]
fn gradients_reach_every_trained_weight_of_t5() {
    let (folder, lessons) = (written(tiny::t5()), lessons());
    for (tuning, count) in [(Tuning::Full, 52), (Tuning::Lora(2), 72)] {
        let model = t5(folder.path(), tuning);
        check_gradients(model.weights(), || model.loss(&Vec::from_iter(&lessons)).unwrap(), count);
    }
}

#[test]
fn gradients_reach_every_trained_weight_of_dinov2() {
    let folder = written(tiny::dinov2());
    let model = Dinov2::load(folder.path().to_str().unwrap(), 2, 0).unwrap();
    let (begun, head) =
        (model.begin(&planes()).unwrap(), Weights::new(0).get("head", (model.width(), 1), 1.0).unwrap());
    check_gradients(model.weights(), || model.finish(&[&begun]).unwrap().matmul(&head).unwrap().sum_all().unwrap(), 36);
}

fn fit(model: &T5, run: &Run, stop: usize) -> candle_core::Result<Vec<f32>> {
    let (lessons, steps) = (lessons(), std::cell::Cell::new(0));
    let loss = |batch: &[usize]| match steps.replace(steps.get() + 1) < stop {
        true => model.loss(&Vec::from_iter(batch.iter().map(|&at| &lessons[at]))),
        false => candle_core::bail!("killed"),
    };
    let task = Task { examples: 4, loss: &loss, validation: &|| model.loss(&Vec::from_iter(&lessons))?.to_scalar() };
    Ok(model
        .weights()
        .fit(&task, &Schedule { epochs: 60, batch: 2, rate: 0.02, patience: 60, budget: None, seed: 0 }, run, ())?
        .steps)
}

#[test]
fn a_tiny_t5_fits_a_few_lessons_and_its_saved_self_decodes_them_through_the_cache() {
    for tuning in [Tuning::Full, Tuning::Lora(4)] {
        let model = t5(written(tiny::t5()).path(), tuning);
        fit(&model, &Run::default(), usize::MAX).unwrap();
        let saved = t5(written(model.files().unwrap()).path(), Tuning::Frozen);
        for lesson in lessons() {
            let mut cache = saved.begin(&lesson.input).unwrap();
            // Another output in the cache must not be seen.
            saved.logits(&mut cache, &[Fork { before: vec![START, 30, 31], among: vec![2] }]).unwrap();
            let each = lesson.forks.chunks(1).map(|fork| saved.logits(&mut cache, fork).unwrap().remove(0));
            let surprise: f32 =
                each.map(|logits| logits.iter().map(|own| (own - logits[0]).exp()).sum::<f32>().ln()).sum();
            assert!(surprise < 0.5, "{tuning:?}: {surprise}");
            agree([surprise], &[model.loss(&[&lesson]).unwrap().to_scalar().unwrap()], 1e-3);
        }
    }
}

#[test]
fn a_training_that_is_stopped_goes_on_to_the_same_weights() {
    let (base, kept) = (written(tiny::t5()), tempfile::tempdir().unwrap());
    let run = Run { folder: Some(kept.path()), every: Duration::ZERO, ..Run::default() };
    let [whole, stopped, resumed] = [(); 3].map(|()| t5(base.path(), Tuning::Full));
    let losses = fit(&whole, &Run::default(), usize::MAX).unwrap();
    assert!(fit(&stopped, &run, 32).is_err());
    assert_eq!(fit(&resumed, &run, 90).unwrap(), losses);
    assert!(resumed.weights().to_bytes().unwrap() == whole.weights().to_bytes().unwrap());
    run.finish();
    assert_eq!(std::fs::read_dir(kept.path()).unwrap().count(), 0);
}

#[test]
fn a_missing_cut_off_or_misshapen_file_is_named() {
    let fault = |change: &dyn Fn(&Path)| {
        let folder = written(tiny::t5());
        change(folder.path());
        T5::load(folder.path().to_str().unwrap(), Tuning::Frozen, 0).err().unwrap().to_string()
    };
    for (name, bytes) in tiny::t5() {
        assert!(fault(&|folder| std::fs::remove_file(folder.join(name)).unwrap()).contains(name));
        assert!(fault(&|folder| std::fs::write(folder.join(name), &bytes[..bytes.len() / 2]).unwrap()).contains(name));
    }
    let other = HashMap::from([("shared.weight", Tensor::new(&[1f32], &Device::Cpu).unwrap())]);
    let message = fault(&|folder| candle_core::safetensors::save(&other, folder.join("model.safetensors")).unwrap());
    assert!(message.contains("shared.weight in model.safetensors has the shape [1]"), "{message}");
}

#[test]
#[ignore = "it downloads 310 MB"]
fn pretrained_flan_t5_agrees_with_pytorch() {
    let model = T5::load("google/flan-t5-small", Tuning::Frozen, 0).unwrap();
    let question = "Which column shows how heavy a penguin is? Columns: species, island, beak length, flipper length, body mass, sex, year of the count, name of the observer.";
    let (input, output) = (model.tokens(question).unwrap(), [0, 37, 643, 3294, 13, 284, 4550]);
    assert_eq!((input.len(), &input[..3]), (45, &[4073, 6710, 1267][..]));
    let forks = [1, 3, 7].map(|length| Fork { before: output[..length].into(), among: vec![1, 37, 643, 3294] });
    let expected =
        [-3.5221, -4.9772, 2.7746, -1.2037, -2.6662, -10.2478, -4.6265, 6.2266, -11.8988, -19.4661, -19.6241, -21.0223];
    agree(model.logits(&mut model.begin(&input).unwrap(), &forks).unwrap().concat(), &expected, 1e-3);
}

#[test]
#[ignore = "it downloads 88 MB"]
fn pretrained_dinov2_agrees_with_pytorch() {
    let model = Dinov2::load("facebook/dinov2-small", 0, 0).unwrap();
    let embedding = model.finish(&[&model.begin(&planes()).unwrap()]).unwrap().to_vec2::<f32>().unwrap().concat();
    let expected = [
        -2.14305, 0.93466, 5.10424, -5.50022, 3.14436, 2.83564, 0.2733, 2.14471, -0.43714, -1.18543, 1.47056, 4.3016,
        -3.85459, 1.62471,
    ];
    agree(embedding.into_iter().step_by(59), &expected, 1e-3);
}

#[test]
#[ignore = "it downloads 113 MB"]
fn pretrained_swin_agrees_with_pytorch() {
    let last = Swin::load("microsoft/swin-tiny-patch4-window7-224").unwrap().encode(&planes()).unwrap().remove(3);
    let rows = last.reshape((49, 768)).unwrap().to_vec2::<f32>().unwrap();
    agree(
        rows.into_iter().step_by(12).flat_map(|row| row.into_iter().step_by(191)),
        &[
            0.35998, -0.14037, -0.45867, 0.25058, -0.33881, 0.20095, -0.05588, 0.01944, 0.02451, 0.11292, 0.18228,
            -0.06744, -0.38430, 0.21722, -0.02942, 0.24290, -0.07591, 0.04426, 0.06604, 0.18397, 0.34548, -0.37455,
            -0.47448, 0.25939, -0.45205,
        ],
        1e-4,
    );
}

#[test]
#[ignore = "it downloads 440 MB"]
fn pretrained_bert_agrees_with_pytorch() {
    let rows = Encoder::load("google-bert/bert-base-uncased")
        .unwrap()
        .tokens("Which bar is highest?")
        .unwrap()
        .to_vec2::<f32>()
        .unwrap();
    agree(
        rows.into_iter().step_by(3).flat_map(|row| row.into_iter().step_by(383)),
        &[0.03535, 0.16620, 0.39389, -0.32144, -0.03458, 0.07028, 0.88286, 0.27963, -0.64799],
        1e-4,
    );
}
