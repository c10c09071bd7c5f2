//! One chart with its rows, and the files that it can become.

use std::io::Read;
use std::path::Path;

use chart::Saved;

use crate::output::{PNG_SCALE, font_warning};
use crate::{Answers, Charts, Data, Error, Format, Plot, Proposal, ReadOptions, Result, Step, Style};

const MOST_SAVED_BYTES: u64 = 256 << 20;

/// A chart with its plotted rows.
#[derive(Debug, Clone)]
pub struct Figure {
    /// The chart and its rows.
    pub plot: Plot,
    /// Each step's answer, if the chart came from a question.
    pub steps: Vec<(Step, String)>,
    pub(crate) read: ReadOptions,
}

impl Figure {
    /// Loads a `.chart.json` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut text) = (path.as_ref(), String::new());
        let read = std::fs::File::open(path).and_then(|file| file.take(MOST_SAVED_BYTES).read_to_string(&mut text));
        if read.map_err(|error| Error::file(path, error))? as u64 == MOST_SAVED_BYTES {
            return Err(Error::file(path, "a saved chart is over the limit of 256 MiB"));
        }
        let Saved { read, plot } = Saved::from_json(&text).map_err(|error| Error::file(path, error))?;
        Ok(Self { plot, steps: Vec::new(), read })
    }

    /// The same rows with whatever `style` sets.
    pub fn styled(self, style: &Style) -> Result<Self> {
        Ok(Self { plot: self.plot.styled(style)?, ..self })
    }

    /// How to read another file for this chart: as its own was read, except where `stated` says otherwise.
    pub fn read_options(&self, stated: &ReadOptions) -> ReadOptions {
        let types = [&self.read.types[..], &stated.types].concat();
        ReadOptions {
            types,
            dates: stated.dates.or(self.read.dates),
            decimal: stated.decimal.or(self.read.decimal),
            ..stated.clone()
        }
    }

    /// The same chart of other data, such as next month's file.
    ///
    /// ```
    /// use chartsight::Data;
    ///
    /// let read = |csv: &str| Data::read("sales", csv.as_bytes(), &Default::default());
    /// let may = read("shop,sales\nNorth,3\nSouth,5\nNorth,1\n")?.chart(&"total sales by shop".into())?;
    /// let june = may.charts[0].replot(&read("shop,sales\nNorth,7\nEast,2\n")?, &Default::default())?;
    /// assert_eq!(june.charts[0].plot.rows()[1].x.to_string(), "East");
    /// # Ok::<(), chartsight::Error>(())
    /// ```
    pub fn replot(&self, data: &Data, style: &Style) -> Result<Charts> {
        let chart = self.plot.chart().following(data.profile());
        let proposals = vec![Proposal { chart, steps: self.steps.iter().cloned().collect() }];
        data.plot(Answers { proposals, warnings: Vec::new() }, style)
    }

    /// The contents of a file in a format.
    pub fn export(&self, format: Format) -> Result<Vec<u8>> {
        Ok(match format {
            Format::Svg => self.plot.scene().to_svg().into(),
            Format::Png => self.plot.scene().to_png(PNG_SCALE)?,
            Format::Pdf => self.plot.scene().to_pdf()?,
            Format::Csv => self.plot.to_csv(),
            Format::VegaLite => format!("{:#}\n", self.plot.to_vega_lite()).into(),
            Format::Chart => Saved::new(self.plot.clone(), &self.read).to_json().into(),
        })
    }

    /// A warning if the format draws its text here, and this machine has no font for some of it.
    pub fn font_warning(&self, format: Format) -> Option<String> {
        matches!(format, Format::Png | Format::Pdf).then(|| font_warning(&self.plot.scene()))?
    }

    /// The CHART object of the JSON output.
    pub fn to_json(&self) -> serde_json::Value {
        let mut view = self.plot.view();
        view["steps"] = self.steps.iter().map(|(step, answer)| (step.name(), answer.as_str())).collect();
        view
    }
}
