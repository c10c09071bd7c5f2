//! A drawn network, and the files that it can become.

use std::path::Path;

use scene::Scene;

use crate::format::{PNG_SCALE, by_ending, font_warning};
use crate::{Candidate, DrawOptions, Error, Result};

/// A kind of file that a drawing can be written as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DrawingFormat {
    /// `.svg`
    Svg,
    /// `.png`
    Png,
    /// `.pdf`
    Pdf,
    /// `.json`: nodes and edges, as NetworkX and D3 read them.
    Json,
    /// `.csv`: a table of the nodes.
    Csv,
    /// `.graphml`
    GraphMl,
    /// `.gexf`
    Gexf,
    /// `.dot` or `.gv`
    Dot,
}

impl DrawingFormat {
    const ENDINGS: [(&str, Self); 9] = [
        (".svg", Self::Svg),
        (".png", Self::Png),
        (".pdf", Self::Pdf),
        (".json", Self::Json),
        (".csv", Self::Csv),
        (".graphml", Self::GraphMl),
        (".gexf", Self::Gexf),
        (".dot", Self::Dot),
        (".gv", Self::Dot),
    ];

    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self> {
        by_ending(path, &Self::ENDINGS)
    }

    /// The same, for what can only be a picture.
    pub fn of_picture(path: &Path) -> Result<Self> {
        by_ending(path, &Self::ENDINGS[..3])
    }

    fn picture(self, scene: &Scene, warnings: &mut Vec<String>) -> Result<Vec<u8>> {
        let bytes = match self {
            Self::Png => scene.to_png(PNG_SCALE)?,
            Self::Pdf => scene.to_pdf()?,
            _ => return Ok(scene.to_svg().into()),
        };
        warnings.extend(font_warning(scene).filter(|warning| !warnings.contains(warning)));
        Ok(bytes)
    }
}

/// A network's candidates, the preferred one first, and its facts.
#[derive(Debug, Clone)]
pub struct Drawing(pub(crate) network::Drawing);

impl std::ops::Deref for Drawing {
    type Target = network::Drawing;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Drawing {
    /// The contents of a file of the first candidate.
    pub fn export(&self, format: DrawingFormat) -> Result<Vec<u8>> {
        self.export_noting(format, &mut Vec::new())
    }

    /// The same, with a warning if this machine has no font for some of its text.
    pub fn export_noting(&self, format: DrawingFormat, warnings: &mut Vec<String>) -> Result<Vec<u8>> {
        Ok(match format {
            DrawingFormat::Svg | DrawingFormat::Png | DrawingFormat::Pdf => format.picture(&self.scene(), warnings)?,
            DrawingFormat::Json => self.to_json().into(),
            DrawingFormat::Csv => self.to_csv(),
            DrawingFormat::GraphMl => self.to_graphml().into(),
            DrawingFormat::Gexf => self.to_gexf().into(),
            DrawingFormat::Dot => self.to_dot().into(),
        })
    }

    /// The same drawing with the colours, labels and highlight of other options, a candidate of one's choice first, and some
    /// of that one's nodes moved.
    pub fn adjusted(&self, look: &DrawOptions, candidate: usize, moves: &[(String, [f64; 2])]) -> Result<Self> {
        let adjusted = self.0.clone().restyled(look).and_then(|drawing| drawing.adjusted(candidate, moves));
        adjusted.map(Self).map_err(|cause| Error::Network { name: self.network.name.clone(), cause })
    }

    /// A small PNG of a candidate.
    pub fn thumbnail_png(&self, candidate: &Candidate, size: [f64; 2]) -> Result<Vec<u8>> {
        Ok(self.thumbnail(candidate, size.map(|side| side * PNG_SCALE)).to_png(1.0)?)
    }

    /// A picture of all the candidates with their measures, as PNG or PDF, or for any other format as SVG.
    pub fn export_sheet(&self, format: DrawingFormat, warnings: &mut Vec<String>) -> Result<Vec<u8>> {
        format.picture(&self.contact_sheet(), warnings)
    }
}
