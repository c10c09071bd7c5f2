//! The frame that every picture shares: a title above, notes below, and margins.

use crate::{Anchor, Color, Font, Rect, Role, Scene, Shape};

/// The empty border of a page.
pub const MARGIN: f64 = 24.0;
/// The font of labels.
pub const LABEL: Font = Font::regular(12.0);
/// The font of the names of axes and keys.
pub const NAME: Font = Font::bold(12.0);
/// The font of notes.
pub const SMALL: Font = Font::regular(11.0);

/// A picture that is being laid out from the top down.
pub struct Page {
    /// What has been drawn.
    pub shapes: Vec<Shape>,
    width: f64,
    title: String,
    top: f64,
    notes: Vec<String>,
}

impl Page {
    /// A page with its title, and perhaps a line under it.
    pub fn new(width: f64, title: &str, subtitle: Option<&str>) -> Self {
        let mut page = Self { shapes: Vec::new(), width, title: title.into(), top: MARGIN - 4.0, notes: Vec::new() };
        let font = Font::bold(if width < 500.0 || title.len() > 150 { 15.0 } else { 18.0 });
        page.paragraph(&font.wrap(title, page.measure(), 6), font, Role::Title, Color::INK);
        if let Some(subtitle) = subtitle {
            let font = Font::regular(13.0);
            page.top += 2.0;
            page.paragraph(&font.wrap(subtitle, page.measure(), 6), font, Role::Title, Color::MUTED);
        }
        page.top += 12.0;
        page
    }

    fn measure(&self) -> f64 {
        self.width - 2.0 * MARGIN
    }

    fn paragraph(&mut self, lines: &[String], font: Font, role: Role, color: Color) {
        for line in lines {
            self.shapes.push(font.text(role, line, [MARGIN, self.top + font.leading() / 2.0], Anchor::Start, color));
            self.top += font.leading();
        }
    }

    /// Adds notes for the foot of the page.
    pub fn note(&mut self, notes: impl IntoIterator<Item = String>) {
        let measure = self.measure();
        self.notes.extend(notes.into_iter().flat_map(|note| SMALL.wrap(&note, measure, 4)));
    }

    fn gap(&self) -> f64 {
        if self.notes.is_empty() { 0.0 } else { 12.0 }
    }

    /// The room between the title and the notes on a page of some height. Without a height, it ends where it begins.
    pub fn room(&self, height: Option<f64>) -> Rect {
        let foot = self.notes.len() as f64 * SMALL.leading() + self.gap();
        let bottom = height.map_or(self.top, |height| height - foot - MARGIN + 6.0);
        Rect { left: MARGIN, top: self.top, right: self.width - MARGIN, bottom }
    }

    /// Ends the page, with its notes under `bottom`.
    pub fn finish(mut self, bottom: f64, description: String) -> Scene {
        self.top = bottom + self.gap();
        let notes = std::mem::take(&mut self.notes);
        self.paragraph(&notes, SMALL, Role::Note, Color::MUTED);
        let Self { shapes, width, title, top, .. } = self;
        Scene { width, height: (top + MARGIN - 6.0).round(), title, description, shapes }
    }
}
