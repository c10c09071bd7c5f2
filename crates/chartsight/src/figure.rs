//! One chart with its rows, and the files that it can become.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use chart::Saved;

use crate::format::{PNG_SCALE, font_warning};
use crate::source::{self, Content};
use crate::{
    Answers, Arrangement, Charts, Data, Error, Format, Plot, Proposal, Reach, ReadOptions, Result, Step, Style,
};

/// A chart with its plotted rows.
#[derive(Debug, Clone)]
pub struct Figure {
    /// The chart and its rows.
    pub plot: Plot,
    /// Each step's answer, if the chart came from a question.
    pub steps: Vec<(Step, String)>,
    pub(crate) read: ReadOptions,
    pub(crate) files: Vec<PathBuf>,
}

impl Figure {
    /// Loads a `.chart.json` file, or a Vega-Lite specification whose data are inline or in its own folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::open(path, Reach::Folder)
    }

    /// The same, with a say in where a specification's data may come from.
    pub fn open(path: impl AsRef<Path>, reach: Reach) -> Result<Self> {
        Self::of_file(path.as_ref(), &|url| source::data(path.as_ref(), url, reach))
    }

    /// As [`load`](Self::load) does, where a specification's data must also be a file that `allows` accepts.
    pub fn open_with(path: &Path, allows: &dyn Fn(&Path) -> bool) -> Result<Self> {
        Self::of_file(path, &|url| match allows(&path.with_file_name(url)) {
            true => source::data(path, url, Reach::Folder),
            false => Err("it is no file that may be read".into()),
        })
    }

    /// Notes each file that is read, so that no output is written over one.
    fn of_file(path: &Path, loader: chart::Loader) -> Result<Self> {
        let files = RefCell::new(vec![path.to_owned()]);
        let text = source::read(path).map_err(|cause| Error::file(path, cause))?;
        let figure = Self::parse(path, &text, &|url| {
            files.borrow_mut().push(path.with_file_name(url));
            loader(url)
        })?;
        Ok(Self { files: files.take(), ..figure })
    }

    fn parse(path: &Path, text: &str, loader: chart::Loader) -> Result<Self> {
        let is_saved = match source::content(text) {
            Content::Other => path.to_string_lossy().to_lowercase().ends_with(".chart.json"),
            content => content == Content::Saved,
        };
        let loaded = if is_saved {
            Saved::from_json(text)
        } else {
            chart::check_json_size(text).map_err(|error| Error::file(path, error))?;
            let spec = serde_json::from_str(text).map_err(|error| {
                Error::file(path, format!("it is neither a saved chart nor a Vega-Lite specification: {error}"))
            })?;
            Plot::from_vega_lite(&spec, loader).map(|plot| Saved { read: ReadOptions::default(), plot })
        };
        let Saved { read, plot } = loaded.map_err(|error| Error::file(path, error))?;
        Ok(Self { plot, steps: Vec::new(), read, files: Vec::new() })
    }

    /// The chart in a stream with some name, if it holds one and not a table. It can name no file or address.
    pub fn recognise(name: &str, stream: impl std::io::Read) -> Result<Option<Self>> {
        let loader = |_: &str| Err("here a specification must have its data inline".into());
        source::chart_text(name, || source::text(stream))
            .map(|text| Self::parse(name.as_ref(), &text.map_err(|cause| Error::file(name.as_ref(), cause))?, &loader))
            .transpose()
    }

    /// About how much memory its rows take.
    pub fn bytes(&self) -> usize {
        self.plot.bytes()
    }

    pub(crate) fn with_plot(&self, plot: Plot) -> Self {
        Self { plot, steps: self.steps.clone(), read: self.read.clone(), files: self.files.clone() }
    }

    /// The files that it was loaded from.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The same bars in another layout.
    pub fn laid_out(self, layout: Arrangement) -> Result<Self> {
        Ok(Self { plot: self.plot.rearranged(layout, false).ok_or(Error::Layout(layout.name()))?, ..self })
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
        if self.plot.origin().is_some() {
            return Err(Error::Imported);
        }
        let chart = self.plot.chart().following(data.profile());
        let proposals = vec![Proposal { chart, steps: self.steps.iter().cloned().collect() }];
        data.plot(Answers { proposals, warnings: Vec::new() }, style)
    }

    /// The contents of a file in a format.
    pub fn export(&self, format: Format) -> Result<Vec<u8>> {
        Ok(match format {
            Format::Svg => self.described_scene().to_svg().into(),
            Format::Png => self.plot.scene().to_png(PNG_SCALE)?,
            Format::Pdf => self.plot.scene().to_pdf()?,
            Format::Csv => self.plot.to_csv(),
            Format::VegaLite => format!("{:#}\n", self.plot.to_vega_lite()?).into(),
            Format::Matplotlib => self.plot.to_matplotlib()?.into(),
            Format::Ggplot => self.plot.to_ggplot()?.into(),
            Format::SceneGraph => format!("{:#}\n", self.plot.to_scene_graph()).into(),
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
        view["takeaway"] = self.takeaway().map(|top| top.text).into();
        view
    }
}
