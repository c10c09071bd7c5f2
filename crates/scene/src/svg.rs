//! Writes a scene as SVG.

use std::f64::consts::TAU;
use std::fmt::{self, Display, Formatter};

use crate::text::FAMILY;
use crate::{Anchor, Escaped, Geometry, Point, Scene, Shape};

/// A length to a hundredth of a pixel.
pub(crate) fn px(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}

/// The same as text, by way of whole numbers, which are far quicker to write.
struct Px(f64);

impl Display for Px {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let hundredths = (self.0 * 100.0).round() as i64;
        let (sign, size) = (if hundredths < 0 { "-" } else { "" }, hundredths.unsigned_abs());
        match (size / 100, size % 100) {
            (whole, 0) => write!(f, "{sign}{whole}"),
            (whole, part) if part % 10 == 0 => write!(f, "{sign}{whole}.{}", part / 10),
            (whole, part) => write!(f, "{sign}{whole}.{part:02}"),
        }
    }
}

fn points(f: &mut Formatter<'_>, points: &[Point]) -> fmt::Result {
    points
        .iter()
        .enumerate()
        .try_for_each(|(i, [x, y])| write!(f, "{}{},{}", if i == 0 { "M" } else { "L" }, Px(*x), Px(*y)))
}

fn geometry(f: &mut Formatter<'_>, geometry: &Geometry) -> fmt::Result {
    match geometry {
        Geometry::Rect(rect) => {
            write!(
                f,
                r#"<rect x="{}" y="{}" width="{}" height="{}""#,
                px(rect.left),
                px(rect.top),
                px(rect.width()),
                px(rect.height())
            )
        }
        Geometry::Wedge([x, y], radius, [from, to]) if to - from < 0.9999 => {
            let rim =
                |turn: &f64| format!("{},{}", px(x + radius * (turn * TAU).sin()), px(y - radius * (turn * TAU).cos()));
            let (r, large) = (px(*radius), u8::from(to - from > 0.5));
            write!(f, r#"<path d="M{},{}L{}A{r},{r} 0 {large} 1 {}Z""#, px(*x), px(*y), rim(from), rim(to))
        }
        Geometry::Circle([x, y], radius) | Geometry::Wedge([x, y], radius, _) => {
            write!(f, r#"<circle cx="{}" cy="{}" r="{}""#, px(*x), px(*y), px(*radius))
        }
        Geometry::Line(line) | Geometry::Polygon(line) => {
            f.write_str(r#"<path d=""#)?;
            points(f, line)?;
            f.write_str(if let Geometry::Line(_) = geometry { "\"" } else { "Z\"" })
        }
        Geometry::Segments(_) | Geometry::Dots(..) => f.write_str("<g"),
        Geometry::Text(text) => {
            // Viewers disagree about `dominant-baseline`, so the baseline is placed by hand.
            let [x, y] = text.at;
            write!(f, r#"<text x="{}" y="{}" font-size="{}""#, px(x), px(y + text.font.size * 0.36), text.font.size)?;
            if text.upright {
                write!(f, r#" transform="rotate(-90 {} {})""#, px(x), px(y))?;
            }
            if text.font.bold {
                f.write_str(r#" font-weight="600""#)?;
            }
            f.write_str(match text.anchor {
                Anchor::Start => "",
                Anchor::Middle => r#" text-anchor="middle""#,
                Anchor::End => r#" text-anchor="end""#,
            })
        }
    }
}

/// The rest of a group of like things, a few dozen to a path. A viewer draws that much faster than an element for each,
/// and translucent lines still darken where many meet.
fn batch<T>(f: &mut Formatter<'_>, items: &[T], write: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result) -> fmt::Result {
    writeln!(f, ">")?;
    for few in items.chunks(32) {
        f.write_str(r#"<path d=""#)?;
        few.iter().try_for_each(|item| write(f, item))?;
        writeln!(f, r#""/>"#)?;
    }
    writeln!(f, "</g>")
}

fn shape(f: &mut Formatter<'_>, shape: &Shape, is_tagged: bool) -> fmt::Result {
    geometry(f, &shape.geometry)?;
    if let Some(datum) = shape.datum.filter(|_| is_tagged) {
        write!(f, r#" data-row="{datum}""#)?;
    }
    match shape.fill {
        Some(fill) if shape.opacity < 1.0 => write!(f, r#" fill="{fill}" fill-opacity="{}""#, px(shape.opacity))?,
        Some(fill) => write!(f, r#" fill="{fill}""#)?,
        None => f.write_str(r#" fill="none""#)?,
    }
    if let Some(stroke) = shape.stroke {
        write!(f, r#" stroke="{}" stroke-width="{}""#, stroke.color, px(stroke.width))?;
        if stroke.dashed {
            f.write_str(r#" stroke-dasharray="3 4""#)?;
        }
        if shape.opacity < 1.0 && shape.fill.is_none() {
            write!(f, r#" stroke-opacity="{}""#, px(shape.opacity))?;
        }
    }
    match &shape.geometry {
        Geometry::Text(text) => {
            let halo = if shape.stroke.is_some() { r#" paint-order="stroke""# } else { "" };
            writeln!(f, "{halo}>{}</text>", Escaped(&text.content))
        }
        Geometry::Segments(segments) => batch(f, segments, |f, ends| points(f, ends)),
        Geometry::Dots(centers, radius) => {
            let (r, d) = (px(*radius), px(2.0 * radius));
            let round = format!("a{r},{r} 0 1 0 {d},0a{r},{r} 0 1 0 -{d},0");
            batch(f, centers, |f, [x, y]| write!(f, "M{},{}{round}", Px(x - r), Px(*y)))
        }
        _ => writeln!(f, "/>"),
    }
}

/// Some of a scene's shapes, on white if they are its first.
pub(crate) struct Svg<'a> {
    pub scene: &'a Scene,
    pub shapes: &'a [Shape],
    pub is_backmost: bool,
    pub is_tagged: bool,
}

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (scene, width, height) = (self.scene, px(self.scene.width), px(self.scene.height));
        write!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" "#
        )?;
        writeln!(f, r#"role="img" font-family="{FAMILY}, Helvetica, Arial, sans-serif" stroke-linejoin="round">"#)?;
        writeln!(f, "<title>{}</title>\n<desc>{}</desc>", Escaped(&scene.title), Escaped(&scene.description))?;
        if self.is_backmost {
            writeln!(f, r##"<rect width="{width}" height="{height}" fill="#ffffff"/>"##)?;
        }
        for run in self.shapes.chunk_by(|a, b| a.role == b.role) {
            writeln!(f, r#"<g class="{}">"#, run[0].role.name())?;
            run.iter().try_for_each(|one| shape(f, one, self.is_tagged))?;
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</svg>")
    }
}

impl Scene {
    /// The scene as an SVG document, with its title and description for screen readers.
    pub fn to_svg(&self) -> String {
        Svg { scene: self, shapes: &self.shapes, is_backmost: true, is_tagged: false }.to_string()
    }

    /// The same for a page, with each shape's datum as its `data-row`.
    pub fn to_tagged_svg(&self) -> String {
        Svg { scene: self, shapes: &self.shapes, is_backmost: true, is_tagged: true }.to_string()
    }
}
