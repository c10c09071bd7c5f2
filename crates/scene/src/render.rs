//! Writes a scene as PNG or PDF, by way of its SVG, so that all three look the same. Only batches of lines and
//! dots go straight to a PNG's pixels.

use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{self, Database};
use resvg::usvg::{Options, Tree};
use rustybuzz::ttf_parser::Face;

use crate::svg::Svg;
use crate::text::{FAMILY, FILES, is_embedded};
use crate::{Bitmap, Error, Geometry, Scene, Shape, raster};

/// A picture takes seven bytes a pixel while it is made.
const MOST_PIXELS: u64 = 250_000_000;

static EMBEDDED: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    FILES.iter().for_each(|&file| drop(fonts.load_font_source(fontdb::Source::Binary(Arc::new(file)))));
    fonts.set_sans_serif_family(FAMILY);
    Arc::new(fonts)
});

/// Listing the system's fonts takes longer than drawing a chart, so it waits until a character calls for it.
static WITH_SYSTEM: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut system = Database::new();
    system.load_system_fonts();
    let mut faces: Vec<_> =
        system.faces().filter(|face| face.families.iter().all(|(name, _)| name != FAMILY)).cloned().collect();
    // The first face that has a character is used, so upright sans-serif faces of ordinary weight go first.
    faces.sort_by_cached_key(|face| {
        let name = face.post_script_name.clone();
        (face.monospaced || name.contains("Mono") || !name.contains("Sans"), face.weight.0.abs_diff(400), name)
    });
    let mut fonts = Database::clone(&EMBEDDED);
    faces.into_iter().for_each(|face| _ = fonts.push_face_info(face));
    Arc::new(fonts)
});

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Render(cause.to_string())
}

impl Scene {
    fn foreign_characters(&self) -> Vec<char> {
        let texts = self
            .shapes
            .iter()
            .filter_map(|shape| if let Geometry::Text(text) = &shape.geometry { Some(text) } else { None });
        let mut characters: Vec<char> =
            texts.flat_map(|text| text.content.chars()).filter(|&c| !is_embedded(c)).collect();
        characters.sort_unstable();
        characters.dedup();
        characters
    }

    /// The characters that no font on this machine has, and which a PNG or PDF would show as boxes.
    pub fn missing_characters(&self) -> Vec<char> {
        let mut missing = self.foreign_characters();
        missing.retain(|&c| unicode_width::UnicodeWidthChar::width(c) != Some(0));
        if !missing.is_empty() {
            for face in WITH_SYSTEM.faces() {
                WITH_SYSTEM.with_face_data(face.id, |data, index| {
                    Face::parse(data, index).map(|face| missing.retain(|&c| face.glyph_index(c).is_none())).ok()
                });
                if missing.is_empty() {
                    break;
                }
            }
        }
        missing
    }

    fn tree(&self, shapes: &[Shape], is_backmost: bool) -> Result<Tree, Error> {
        let fontdb = if self.foreign_characters().is_empty() { EMBEDDED.clone() } else { WITH_SYSTEM.clone() };
        Tree::from_str(
            &Svg { scene: self, shapes, is_backmost, is_tagged: false }.to_string(),
            &Options { fontdb, ..Options::default() },
        )
        .map_err(failed)
    }

    /// The scene as a PNG with `scale` pixels to each of its own.
    pub fn to_png(&self, scale: f64) -> Result<Vec<u8>, Error> {
        self.to_bitmap(scale)?.to_png()
    }

    /// The same as pixels.
    pub fn to_bitmap(&self, scale: f64) -> Result<Bitmap, Error> {
        let (width, height) = ((self.width * scale).round() as u32, (self.height * scale).round() as u32);
        if u64::from(width) * u64::from(height) > MOST_PIXELS {
            return Err(failed(format!(
                "{width} by {height} pixels are over the limit of 250 million; write it as SVG or PDF"
            )));
        }
        let mut pixels = Pixmap::new(width, height).ok_or_else(|| failed("it has no area"))?;
        pixels.fill(resvg::tiny_skia::Color::WHITE);
        for run in self.shapes.chunk_by(|a, b| raster::is_batch(a) == raster::is_batch(b)) {
            if raster::is_batch(&run[0]) {
                raster::paint(run, scale, &mut pixels);
            } else {
                let transform = Transform::from_scale(scale as f32, scale as f32);
                resvg::render(&self.tree(run, false)?, transform, &mut pixels.as_mut());
            }
        }
        // The page is opaque, so a fourth channel would only be more to compress.
        let colors = pixels.data().as_chunks::<4>().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
        Ok(Bitmap { width: width as usize, height: height as usize, pixels: colors.collect() })
    }

    /// The scene as a one-page PDF whose text can be selected.
    pub fn to_pdf(&self) -> Result<Vec<u8>, Error> {
        svg2pdf::to_pdf(
            &self.tree(&self.shapes, true)?,
            svg2pdf::ConversionOptions::default(),
            svg2pdf::PageOptions { dpi: 96.0 },
        )
        .map_err(failed)
    }
}
