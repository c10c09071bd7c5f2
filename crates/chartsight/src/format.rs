//! The kinds of file that can be written.

use std::path::Path;

use scene::Scene;

use crate::{Error, Result};

/// A PNG has this many pixels to each of the picture's own, to be sharp on today's screens and in print.
pub(crate) const PNG_SCALE: f64 = 2.0;

/// A kind of file that a chart can be written as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// `.svg`
    Svg,
    /// `.png`
    Png,
    /// `.pdf`
    Pdf,
    /// `.csv`: the plotted rows.
    Csv,
    /// `.vl.json`, or plain `.json`: a Vega-Lite specification.
    VegaLite,
    /// `.chart.json`: a saved chart.
    Chart,
    /// `.py`: a Matplotlib script.
    Matplotlib,
    /// `.R`: a ggplot2 script.
    Ggplot,
    /// `.scene.json`: the shapes, by their roles.
    SceneGraph,
}

impl Format {
    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self> {
        let endings = [
            (".chart.json", Self::Chart),
            (".vl.json", Self::VegaLite),
            (".scene.json", Self::SceneGraph),
            (".json", Self::VegaLite),
            (".svg", Self::Svg),
            (".png", Self::Png),
            (".pdf", Self::Pdf),
            (".csv", Self::Csv),
            (".py", Self::Matplotlib),
            (".r", Self::Ggplot),
        ];
        by_ending(path, &endings)
    }
}

/// The first of some formats whose ending a file's name has.
pub(crate) fn by_ending<F: Copy>(path: &Path, endings: &[(&str, F)]) -> Result<F> {
    let name = path.to_string_lossy().to_lowercase();
    endings.iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, format)| *format).ok_or_else(|| {
        let endings = endings.iter().map(|(ending, _)| *ending).collect::<Vec<_>>().join(", ");
        Error::UnknownFormat { path: path.to_owned(), endings }
    })
}

/// A warning if this machine has no font for some of a scene's text, which a PNG or PDF would show as boxes.
pub(crate) fn font_warning(scene: &Scene) -> Option<String> {
    let examples: String = scene.missing_characters().iter().take(8).collect();
    (!examples.is_empty()).then(|| {
        format!("No installed font has the characters {examples}; install one, such as Noto Sans, or write an SVG.")
    })
}
