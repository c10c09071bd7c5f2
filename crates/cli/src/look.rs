//! `chartsight look`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use chartsight::{Attention, Gaze, Literacy, LiteracyTest, Output, Viewed};
use serde_json::json;

use crate::flags::Open;
use crate::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .chart.json file, a Vega-Lite specification, or a PNG or JPEG
    chart: PathBuf,
    /// What the reader wants to know
    #[arg(long, default_value = "", hide_default_value = true)]
    question: String,
    /// The reader's literacy, from 0 for a novice to 1 for an expert
    #[arg(long, value_name = "LEVEL", value_parser = |text: &str| text.parse().ok().filter(|level: &f64| (0.0..=1.0).contains(level)).ok_or("give a number from 0 to 1"))]
    literacy: Option<f64>,
    /// The test that measures it: mini-vlat, calvi, or sgl for self-rating; a trained model has its own
    #[arg(long, default_value = "mini-vlat", value_parser = |name: &str| LiteracyTest::named(name).ok_or("give mini-vlat, calvi or sgl"))]
    test: LiteracyTest,
    /// Set experts beside novices, with their difference
    #[arg(long, conflicts_with_all = ["literacy", "map"])]
    compare: bool,
    /// Write the heat map over the chart to a .png file
    #[arg(short, long, value_name = "FILE", value_parser = png)]
    output: Option<PathBuf>,
    /// Write the map alone, in greys, to a .png file
    #[arg(long, value_name = "FILE", value_parser = png)]
    map: Option<PathBuf>,
    /// A folder that `train look` or `train attention` wrote, as a path
    #[arg(long, value_name = "./FOLDER")]
    model: Option<String>,
    #[command(flatten)]
    open: Open,
}

fn png(name: &str) -> Result<PathBuf, &'static str> {
    Some(name.into()).filter(|_| name.to_lowercase().ends_with(".png")).ok_or("the name must end in .png")
}

fn table(columns: &[Attention]) -> String {
    let shares = Vec::from_iter(columns.iter().map(|own| own.to_json()["shares"].take()));
    let line = |name: &String| {
        format!("  {name:<8}")
            + &String::from_iter(
                shares.iter().map(|own| format!("{:>8.1}%", own[name].as_f64().unwrap_or(0.0) * 100.0)),
            )
            + "\n"
    };
    String::from_iter(shares[0].as_object().into_iter().flat_map(|own| own.keys()).map(line)) + &columns[0].look.basis
}

pub fn run(
    Arguments { chart, question, literacy, test, compare, output, map, model, open }: Arguments,
    json: bool,
) -> Outcome {
    let viewed = Viewed::open(&chart, open.reach())?;
    let inputs = if let Viewed::Chart(figure) = &viewed { figure.files().to_vec() } else { vec![chart] };
    let [output, map] =
        [output, map].map(|path| path.map(|path| Output::new(&path, inputs.iter().map(Path::new))).transpose());
    let (output, map) = (output?, map?);
    let gaze = Gaze {
        question,
        literacy: literacy.map(|level| Literacy { level, test }),
        model: chartsight::load_look(model.as_deref())?.into(),
    };
    let attention = viewed.look(&gaze)?;
    let (mut object, mut text) =
        (attention.to_json(), format!("The share of attention\n{}", table(std::slice::from_ref(&attention))));
    if compare {
        let (both, png) = viewed.compare(&gaze, test)?;
        output.map(|output| output.write(&png)).transpose()?;
        (object["experts"], object["novices"], object["basis"]) =
            (both[0].to_json()["shares"].take(), both[1].to_json()["shares"].take(), json!(both[0].look.basis));
        text = format!("{:>19}{:>9}\n{}", "experts", "novices", table(&both));
    } else {
        output.map(|output| output.write(&viewed.overlay(&attention)?)).transpose()?;
        map.map(|map| map.write(&attention.to_grey()?)).transpose()?;
    }
    terminal::print(&if json { object.to_string() } else { text })?;
    Ok(ExitCode::SUCCESS)
}
