//! A plot as a scene.

mod axis;
mod grid;
mod legend;
mod marks;
mod palette;
mod scale;
mod ticks;

use scene::{Anchor, Color, Font, Rect, Role, Scene, Shape};

pub(crate) use palette::{Colors, PALETTE};

use crate::Plot;

const MARGIN: f64 = 24.0;
const DEFAULT_WIDTH: u32 = 720;
const LABEL: Font = Font::regular(12.0);
const NAME: Font = Font::bold(12.0);
const SMALL: Font = Font::regular(11.0);

/// Writes lines downwards from `top`, and moves it below them.
fn paragraph(shapes: &mut Vec<Shape>, top: &mut f64, lines: &[String], font: Font, role: Role, color: Color) {
    for line in lines {
        shapes.push(font.text(role, line, [MARGIN, *top + font.leading() / 2.0], Anchor::Start, color));
        *top += font.leading();
    }
}

impl Plot {
    /// Lays the plot out. A picture whose text would leave no room for the marks is made taller than was asked.
    pub fn scene(&self) -> Scene {
        let style = &self.chart.style;
        let width = f64::from(style.width.unwrap_or(DEFAULT_WIDTH));
        let measure = width - 2.0 * MARGIN;
        let (mut shapes, mut top) = (Vec::new(), MARGIN - 4.0);

        let title = Font::bold(if width < 500.0 || self.title().len() > 150 { 15.0 } else { 18.0 });
        paragraph(&mut shapes, &mut top, &title.wrap(self.title(), measure, 6), title, Role::Title, Color::INK);
        // Under an author's own title, the reader is still told what is plotted and how it was filtered.
        if self.title() != self.headline {
            let subtitle = Font::regular(13.0);
            top += 2.0;
            paragraph(
                &mut shapes,
                &mut top,
                &subtitle.wrap(&self.headline, measure, 6),
                subtitle,
                Role::Title,
                Color::MUTED,
            );
        }
        top += 12.0;

        let source =
            style.source.iter().map(|source| format!("Source: {}", source.trim_start_matches("Source:").trim()));
        let footer: Vec<String> =
            self.notes.iter().cloned().chain(source).flat_map(|note| SMALL.wrap(&note, measure, 4)).collect();
        let footer_height = footer.len() as f64 * SMALL.leading() + if footer.is_empty() { 0.0 } else { 12.0 };

        let colors = Colors::of(self);
        let bottom = style.height.map(|height| f64::from(height) - footer_height - MARGIN + 6.0);
        let room = Rect { left: MARGIN, top, right: width - MARGIN, bottom: bottom.unwrap_or(top) };
        top = if self.rows().is_empty() {
            top + 60.0
        } else {
            grid::draw(self, &colors, room, bottom.is_some(), &mut shapes)
        };
        top = top.max(room.bottom) + if footer.is_empty() { 0.0 } else { 12.0 };
        paragraph(&mut shapes, &mut top, &footer, SMALL, Role::Note, Color::MUTED);
        Scene {
            width,
            height: (top + MARGIN - 6.0).round(),
            title: self.title().to_owned(),
            description: self.description(),
            shapes,
        }
    }
}
