//! `chartsight read`.

use std::path::PathBuf;
use std::process::ExitCode;

use chartsight::{Question, Reading};

use crate::flags::{Open, Write};
use crate::{Outcome, terminal};

const MOST_ADVICE: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .chart.json file or a Vega-Lite specification
    chart: PathBuf,
    /// The message that readers should see: is it true, and which layout shows it best? -o writes that one
    #[arg(long, value_name = "MESSAGE")]
    want: Option<String>,
    /// How many takeaways to give
    #[arg(long, default_value_t = 10, value_name = "N")]
    top: usize,
    /// A folder that `train takeaways` wrote, as a path
    #[arg(long, value_name = "./FOLDER")]
    model: Option<String>,
    #[command(flatten)]
    write: Write,
    #[command(flatten)]
    open: Open,
}

fn report(Reading { takeaways, basis, problems, missed, want, advice, .. }: &Reading) -> String {
    let mut lines = vec!["Readers are likely to take away".to_owned()];
    lines.extend(takeaways.iter().map(|one| format!("  {:>4.1}%  {:<5}  {}", one.share * 100.0, one.kind, one.text)));
    lines.extend([
        format!("  {basis}"),
        String::new(),
        if problems.is_empty() { "Nothing was found that misleads." } else { "What misleads" }.into(),
    ]);
    lines.extend(
        problems.iter().flat_map(|problem| [format!("  {}", problem.text), format!("    Fix: {}", problem.fix)]),
    );
    lines.extend(
        (!missed.is_empty()).then(|| [String::new(), "What is likely to be missed".into()]).into_iter().flatten(),
    );
    lines.extend(missed.iter().map(|one| format!("  {}", one.text)));
    if let Some(check) = want {
        lines.extend([String::new(), format!("The message is {}. {}", check.verdict.name(), check.evidence)]);
        let shown = advice.iter().enumerate().filter(|(place, one)| *place < MOST_ADVICE || one.is_current);
        lines.extend(shown.map(|(_, one)| format!("  {:>4.1}%  {:<5}  {}", one.share * 100.0, one.kind, one.text)));
    }
    lines.iter().map(|line| terminal::inert(line)).collect::<Vec<_>>().join("\n")
}

pub fn run(Arguments { chart, want, top, model, write, open }: Arguments, json: bool) -> Outcome {
    let (figure, outputs) = open.figure(&chart, &write, &[])?;
    let reading = figure.read(&Question { top, want, model: chartsight::load_takeaways(model.as_deref())? })?;
    let shown = if reading.want.is_some() { reading.ways.first() } else { Some(&figure) };
    let mut warnings = figure.plot.warnings().to_vec();
    shown.map(|figure| outputs.write(figure, &mut warnings)).transpose()?;
    warnings.iter().for_each(|warning| terminal::say("warning", warning));
    terminal::print(&if json { reading.to_json().to_string() } else { report(&reading) })?;
    if shown.is_none() && !outputs.is_empty() {
        terminal::say("error", "no chart is written, since its title would be a message that is not known to be true");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}
