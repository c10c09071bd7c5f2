//! Times one feature from its file to its result. `features FEATURE TEXT INPUT OUTPUT [INPUT OUTPUT ...]` prints the milliseconds for each pair.

use std::path::Path;
use std::time::Instant;

use chartsight::{
    Data, DrawingFormat, Figure, Format, Gaze, Graph, Judge, Labelling, Layout, Predictor, Request, Selection,
    Training, Viewed, sal2lit,
};

/// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn run(feature: &str, text: &str, input: &Path, output: &Path) -> chartsight::Result<()> {
    let (table, graph) = (|| Data::open(input, &Default::default()), || Graph::open(input, &Default::default()));
    let (study, judge) = (|| chartsight::open_study(input), Judge::default());
    match feature {
        "describe" => _ = table()?.describe()?,
        "chart" => _ = table()?.chart(&Request { top: 1, ..text.into() })?.charts[0].export(Format::Png)?,
        "check" => _ = table()?.check(text, None)?,
        "render" => _ = Figure::load(input)?.export(Format::Png)?,
        "read" => _ = Figure::load(input)?.read(&Default::default())?,
        "look" => _ = Viewed::Chart(Figure::load(input)?.into()).look(&Gaze::default())?,
        "facts" => _ = graph()?.facts(),
        "draw" => _ = graph()?.draw(&Default::default())?.export(DrawingFormat::Png)?,
        "prefer" => _ = chartsight::prefer_files(&[input.into(), input.into()], &judge)?,
        "study new" => _ = chartsight::create_study("bridges", output, 0)?,
        "study run" => _ = study()?.run(&Predictor::default(), &Default::default(), &|_| {})?,
        "study import" => _ = study()?.import(&[&input.join("made-up.csv")])?,
        "study report" => _ = study()?.report(0)?.to_html(),
        "study export" => _ = study()?.to_csv(false)?,
        "train literacy" => {
            let plan = sal2lit::Plan { levels: 2, charts: 3, weights: Vec::new(), seed: 0 };
            chartsight::train_literacy(input, output, &plan)?;
        }
        "train ask" => {
            chartsight::train_ask(input, output, &Training { generated: 0, ..Training::default() }, &|_| {})?;
        }
        "eval ask" => {
            let selection = Selection { split: Some("train".into()), free_axes: false, time_units: false };
            chartsight::evaluate_ask(&chartsight::load_model(None)?, input, &selection, None)?;
        }
        "label" => {
            let judge = &|drawings: &[Graph]| chartsight::prefer(drawings, &judge);
            let labelling = Labelling { judge, layouts: Layout::COMPARED.into(), threshold: 0.0, seed: 0 };
            chartsight::label(input, output, &labelling, &|_| {})?;
        }
        "train preference" => _ = chartsight::train_preference(input, output, &Default::default())?,
        "eval preference" => _ = chartsight::evaluate_preference(&judge, input, 0)?,
        _ => panic!("there is no such feature"),
    }
    Ok(())
}

fn main() -> chartsight::Result<()> {
    let arguments = Vec::from_iter(std::env::args());
    let [_, feature, text, paths @ ..] = &arguments[..] else { panic!("give a feature, a text and pairs of paths") };
    for [input, output] in paths.as_chunks().0 {
        let start = Instant::now();
        run(feature, text, input.as_ref(), output.as_ref())?;
        println!("{:.3}", start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(())
}
