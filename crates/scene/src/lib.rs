//! Shapes that know their role and their datum, and the writers that turn them into SVG, PNG and PDF.

mod bitmap;
mod color;
mod escape;
mod graph;
mod legend;
mod merge;
pub mod number;
mod page;
pub mod palette;
mod raster;
mod render;
mod shape;
mod svg;
mod text;
mod vision;

pub use bitmap::Bitmap;
pub use color::Color;
pub use escape::{Escaped, inert};
pub use legend::Legend;
pub use page::{LABEL, MARGIN, NAME, Page, SMALL};
pub use shape::{Geometry, Point, Rect, Role, Shape, Stroke};
pub use text::{Anchor, FILES as FONT_FILES, Font, Text};
pub use vision::Blindness;

/// A picture, measured in CSS pixels from its top left corner.
#[derive(Debug, Clone, Default)]
pub struct Scene {
    /// Its width.
    pub width: f64,
    /// Its height.
    pub height: f64,
    /// Its name for screen readers.
    pub title: String,
    /// What it shows, for screen readers.
    pub description: String,
    /// Its shapes, from the back to the front.
    pub shapes: Vec<Shape>,
}

/// A picture that cannot be written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
pub enum Error {
    #[error("\"{0}\" is not a colour; use a CSS name or a form such as #0072b2")]
    Color(String),
    #[error("the picture cannot be drawn: {0}")]
    Render(String),
    #[error("it cannot be read as a PNG or JPEG: {0}")]
    Decode(#[from] image::ImageError),
}
