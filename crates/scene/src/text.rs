//! Text, and how much room it takes in the embedded font.

use std::sync::LazyLock;

use rustybuzz::ttf_parser::Face;
use unicode_width::UnicodeWidthChar;

use crate::{Color, Geometry, Point, Rect, Role, Shape};

pub(crate) const FAMILY: &str = "Inter";
/// The embedded font's regular and semi-bold faces, as TrueType.
pub static FILES: [&[u8]; 2] =
    [include_bytes!("../fonts/Inter-Regular.ttf"), include_bytes!("../fonts/Inter-SemiBold.ttf")];

static FACES: LazyLock<[Face<'static>; 2]> =
    LazyLock::new(|| FILES.map(|file| Face::parse(file, 0).expect("the embedded fonts are valid")));

pub(crate) fn is_embedded(c: char) -> bool {
    FACES[0].glyph_index(c).is_some()
}

/// A size in pixels, and a weight.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Font {
    pub size: f64,
    pub bold: bool,
}

/// Which part of a line of text stands at its position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// One line of text.
#[derive(Debug, Clone)]
pub struct Text {
    /// What it says, free of control characters.
    pub content: String,
    /// Its anchor's position, halfway up its capitals.
    pub at: Point,
    /// Its font.
    pub font: Font,
    /// Its anchor.
    pub anchor: Anchor,
    /// Whether it reads upwards.
    pub upright: bool,
}

impl Text {
    /// The room that it takes.
    pub fn bounds(&self) -> Rect {
        let (width, half) = (self.font.width(&self.content), self.font.size * 0.55);
        let before = width * [0.0, 0.5, 1.0][self.anchor as usize];
        let [x, y] = self.at;
        if self.upright {
            Rect::between([x - half, y + before], [x + half, y + before - width])
        } else {
            Rect::between([x - before, y - half], [x - before + width, y + half])
        }
    }
}

fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

impl Font {
    /// The regular weight.
    pub const fn regular(size: f64) -> Self {
        Self { size, bold: false }
    }

    /// The heavy weight.
    pub const fn bold(size: f64) -> Self {
        Self { size, bold: true }
    }

    /// A shape of text in this font.
    pub fn text(self, role: Role, content: &str, at: Point, anchor: Anchor, color: Color) -> Shape {
        Shape::filled(
            role,
            Geometry::Text(Text { content: printable(content), at, font: self, anchor, upright: false }),
            color,
        )
    }

    /// The distance between lines.
    pub fn leading(self) -> f64 {
        (self.size * 1.3).round()
    }

    /// A character that the embedded font lacks is given a generous width that does not depend on the system's
    /// fonts, so that a chart has the same layout on every machine.
    fn advance(self, c: char) -> f64 {
        let face = &FACES[usize::from(self.bold)];
        let known =
            face.glyph_index(if c.is_control() { ' ' } else { c }).and_then(|glyph| face.glyph_hor_advance(glyph));
        let guess = || [0.0, 0.72, if c >= '\u{1f000}' { 1.3 } else { 1.0 }][c.width().unwrap_or(1).min(2)];
        self.size * known.map_or_else(guess, |units| f64::from(units) / f64::from(face.units_per_em()))
    }

    /// The width of a line. Kerning, which can only tighten it a little, is not counted.
    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|c| self.advance(c)).sum()
    }

    /// The length in bytes of the longest start of the text that fits.
    fn fitting(self, text: &str, width: f64) -> usize {
        let mut used = 0.0;
        let overflows = |&(_, c): &(usize, char)| {
            used += self.advance(c);
            used > width + 1e-6
        };
        text.char_indices().find(overflows).map_or(text.len(), |(at, _)| at)
    }

    /// The text, cut short with an ellipsis if it is too wide.
    pub fn truncate(self, text: &str, width: f64) -> String {
        if self.fitting(text, width) == text.len() {
            return text.to_owned();
        }
        format!("{}…", text[..self.fitting(text, width - self.advance('…'))].trim_end())
    }

    /// The text in at most `most` lines, broken at spaces where it has them. The last line is cut short if need be.
    pub fn wrap(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let text = printable(text);
        let (mut lines, mut rest) = (Vec::new(), text.trim());
        while !rest.is_empty() {
            let fits = self.fitting(rest, width);
            if fits == rest.len() || fits == 0 || lines.len() + 1 >= most {
                lines.push(self.truncate(rest, width));
                break;
            }
            let end = if rest[fits..].starts_with(' ') { fits } else { rest[..fits].rfind(' ').unwrap_or(fits) };
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        lines
    }
}
