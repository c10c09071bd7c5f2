//! Times further questions on a loaded table: `questions DATA QUESTION...` prints each one's milliseconds, from the
//! words to three charts with their rows and the first one's SVG. `MODEL` may name a trained model's folder.

use std::time::Instant;

use chartsight::{Data, Format};

fn main() -> chartsight::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let data = Data::open(arguments.next().expect("give a file, and then questions"), &Default::default())?;
    let data = data.with_model(chartsight::load_model(std::env::var("MODEL").ok().as_deref())?);
    data.chart(&"how many rows".into())?;
    for question in arguments {
        let start = Instant::now();
        let charts = data.chart(&question.as_str().into())?.charts;
        charts.first().map(|chart| chart.export(Format::Svg)).transpose()?;
        println!("{:.3}", start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(())
}
