//! The flags that commands share: how to read a table, how to finish a chart, and where to write it.

use std::path::{Path, PathBuf};

use chartsight::{
    Axis, Color, Data, DateOrder, Decimal, Figure, Format, Kind, Orientation, Output, Reach, ReadOptions, Style,
};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;

/// A parser for a flag that takes one of a few words.
pub fn one_of<T: Clone + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    let names = choices.each_ref().map(|(name, _)| *name);
    PossibleValuesParser::new(names).try_map(move |word| {
        choices.iter().find(|(name, _)| *name == word).map(|(_, choice)| choice.clone()).ok_or("no such choice")
    })
}

fn column_type(text: &str) -> Result<(String, Kind), String> {
    let (column, kind) = text.rsplit_once('=').ok_or("write it as COLUMN=TYPE")?;
    Ok((column.trim().to_owned(), kind.trim().parse::<Kind>().map_err(|error| error.to_string())?))
}

fn delimiter(text: &str) -> Result<char, String> {
    if ["tab", "\\t"].contains(&text) {
        Ok('\t')
    } else {
        text.parse().map_err(|_| "give one character, or \"tab\"".into())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading the table")]
pub struct Read {
    /// The table of a database; the sheet of a workbook, by name or number; or the key of the rows in JSON
    #[arg(long, visible_alias = "table", value_name = "NAME")]
    sheet: Option<String>,
    /// Overrule a column's type: nominal, ordinal, quantitative or temporal
    #[arg(long = "type", value_name = "COLUMN=TYPE", value_parser = column_type)]
    types: Vec<(String, Kind)>,
    /// The order in dates such as 03/04/2024
    #[arg(long, value_name = "ORDER", value_parser = one_of([("dmy", DateOrder::Dmy), ("mdy", DateOrder::Mdy)]))]
    dates: Option<DateOrder>,
    /// The decimal mark
    #[arg(long, value_name = "MARK", value_parser = one_of([("point", Decimal::Point), ("comma", Decimal::Comma)]))]
    decimal: Option<Decimal>,
    /// The encoding of text that is not UTF-8, such as windows-1252 or shift_jis
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The character between cells, or "tab"
    #[arg(long, value_name = "CHARACTER", value_parser = delimiter)]
    delimiter: Option<char>,
    /// The row that names the columns, from 1; 0 if none does
    #[arg(long, value_name = "N")]
    header_row: Option<usize>,
}

impl From<Read> for ReadOptions {
    fn from(Read { sheet, types, dates, decimal, encoding, delimiter, header_row }: Read) -> Self {
        Self { sheet, types, encoding, delimiter, header_row, dates, decimal }
    }
}

/// Opens a file, or standard input for `-`, showing the progress of passes over it.
pub fn open(path: &Path, options: &ReadOptions, progress: &ProgressBar) -> chartsight::Result<Data> {
    let data = if path.as_os_str() == "-" {
        Data::read("stdin", std::io::stdin().lock(), options)
    } else {
        Data::open(path, options)
    }?;
    let progress = progress.downgrade();
    Ok(data.watched(move |done, all| {
        progress.upgrade().iter().for_each(|bar| bar.set_message(format!("Reading the rows: {}%", done * 100 / all)))
    }))
}

#[derive(Args)]
#[command(next_help_heading = "Finishing the chart")]
pub struct Finish {
    /// The title; what is plotted then stands under it
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The source line
    #[arg(long, value_name = "TEXT")]
    source: Option<String>,
    /// The name of the x field's axis
    #[arg(long, value_name = "TEXT")]
    x_label: Option<String>,
    /// The name of the y field's axis
    #[arg(long, value_name = "TEXT")]
    y_label: Option<String>,
    /// The width of the picture [default: 720]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(300..=5000))]
    width: Option<u32>,
    /// The height of the picture [default: what suits the chart]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(200..=5000))]
    height: Option<u32>,
    /// The colours of the series, in the order of the legend
    #[arg(long, value_name = "COLOR,…", value_delimiter = ',')]
    colors: Vec<Color>,
    /// The direction of bars and boxes
    #[arg(long, value_name = "WAY", value_parser = one_of([("vertical", Orientation::Vertical), ("horizontal", Orientation::Horizontal)]))]
    orientation: Option<Orientation>,
    /// The axes with a log scale
    #[arg(long, value_name = "AXIS,…", value_delimiter = ',', value_parser = one_of([("x", Axis::X), ("y", Axis::Y)]))]
    log: Vec<Axis>,
}

impl From<Finish> for Style {
    fn from(Finish { title, source, x_label, y_label, width, height, colors, orientation, log }: Finish) -> Self {
        Self { title, source, x_label, y_label, width, height, colors, orientation, log, columns: None }
    }
}

#[derive(Args)]
pub struct Open {
    /// Let a Vega-Lite specification take its data from the web, or from a file outside its own folder
    #[arg(long)]
    allow_url: bool,
}

impl Open {
    pub fn reach(&self) -> Reach {
        if self.allow_url { Reach::Anywhere } else { Reach::Folder }
    }

    /// The chart in a file, and outputs that are neither that file, nor its data, nor any other input.
    pub fn figure(&self, path: &Path, write: &Write, others: &[&Path]) -> chartsight::Result<(Figure, Outputs)> {
        let figure = Figure::open(path, self.reach())?;
        let outputs =
            write.check(&Vec::from_iter(figure.files().iter().map(PathBuf::as_path).chain(others.iter().copied())))?;
        Ok((figure, outputs))
    }
}

#[derive(Args)]
pub struct Write {
    /// Write the chart to a .svg, .png, .pdf, .csv, .vl.json, .chart.json, .scene.json, .py or .R file; may be given several times
    #[arg(short, long, value_name = "FILE", value_parser = named_file)]
    output: Vec<(PathBuf, Format)>,
}

fn named_file(text: &str) -> chartsight::Result<(PathBuf, Format)> {
    Ok((text.into(), Format::of(text.as_ref())?))
}

/// Files that have been checked against the inputs.
pub struct Outputs(Vec<(Output, Format)>);

impl Write {
    pub fn check(&self, inputs: &[&Path]) -> chartsight::Result<Outputs> {
        self.output
            .iter()
            .map(|(path, format)| Ok((Output::new(path, inputs.iter().copied())?, *format)))
            .collect::<Result<_, _>>()
            .map(Outputs)
    }
}

impl Outputs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Writes each file, and adds any warning about it.
    pub fn write(&self, figure: &Figure, warnings: &mut Vec<String>) -> chartsight::Result<()> {
        for (output, format) in &self.0 {
            output.write(&figure.export(*format)?)?;
            warnings.extend(figure.font_warning(*format).filter(|warning| !warnings.contains(warning)));
        }
        Ok(())
    }
}
