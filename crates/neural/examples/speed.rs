//! Prints the milliseconds of DINOv2 for one of 16 pictures, and of a step of FLAN-T5 on 12 inputs of 112 tokens and outputs of 32.

use std::time::Instant;

use chartsight_neural::t5::{Fork, Lesson, T5};
use chartsight_neural::{Dinov2, Run, SIDE, Schedule, Task, Tuning};
use rayon::prelude::*;

/// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (encoder, planes) =
        (Dinov2::load("facebook/dinov2-small", 0, 0)?, Vec::from_iter((0..3 * SIDE * SIDE).map(|at| (at % 7) as f32)));
    let embed = || (0..16).into_par_iter().try_for_each(|_| encoder.begin(&planes).map(drop));
    let start = embed().map(|()| Instant::now())?;
    println!("{:.1}", embed().map(|()| start.elapsed().as_secs_f64() * 1e3 / 16.0)?);

    let (model, tokens) = (T5::load("google/flan-t5-small", Tuning::Full, 0)?, |count: u32| {
        Vec::from_iter((0..count).map(|at| 100 + at * 37))
    });
    let lesson = Lesson {
        input: tokens(112),
        forks: (1..=8).map(|at| Fork { before: tokens(4 * at), among: tokens(6) }).collect(),
    };
    let ends = std::sync::Mutex::new(Vec::new());
    let run = Run { watch: &|_| ends.lock().expect("no holder panics").push(Instant::now()), ..Run::default() };
    let task = Task { examples: 6, loss: &|_| model.loss(&[&lesson; 12]), validation: &|| Ok(0.0) };
    model.weights().fit(
        &task,
        &Schedule { epochs: 1, batch: 1, rate: 1e-4, patience: 1, budget: None, seed: 0 },
        &run,
        (),
    )?;
    let ends = ends.into_inner()?;
    println!("{:.1}", (ends[5] - ends[1]).as_secs_f64() * 1e3 / 4.0);
    Ok(())
}
