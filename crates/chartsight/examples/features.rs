//! Times one feature from its file to its result: `features FEATURE FILE TEXT RUNS` prints each run's milliseconds.

use std::time::Instant;

use chartsight::{Data, DrawingFormat, Figure, Format, Gaze, Graph, Viewed};

/// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> chartsight::Result<()> {
    let [_, feature, file, text, runs] =
        <[String; 5]>::try_from(Vec::from_iter(std::env::args())).expect("give four arguments");
    let (table, graph) = (|| Data::open(&file, &Default::default()), || Graph::open(&file, &Default::default()));
    for _ in 0..runs.parse().expect("give a number of runs") {
        let start = Instant::now();
        match &*feature {
            "describe" => drop(table()?.describe()?),
            "chart" => drop(
                table()?.chart(&chartsight::Request { top: 1, ..text.as_str().into() })?.charts[0]
                    .export(Format::Png)?,
            ),
            "check" => drop(table()?.check(&text, None)?),
            "render" => drop(Figure::load(&file)?.export(Format::Png)?),
            "read" => drop(Figure::load(&file)?.read(&Default::default())?),
            "look" => drop(Viewed::Chart(Figure::load(&file)?.into()).look(&Gaze::default())?),
            "facts" => drop(graph()?.facts()),
            "draw" => drop(graph()?.draw(&Default::default())?.export(DrawingFormat::Png)?),
            "prefer" => {
                drop(chartsight::prefer_files(&[file.clone().into(), file.clone().into()], &Default::default())?)
            }
            _ => panic!("there is no such feature"),
        }
        println!("{:.3}", start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(())
}
