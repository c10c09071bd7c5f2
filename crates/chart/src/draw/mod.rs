//! A plot as a scene.

mod axis;
mod grid;
mod legend;
mod marks;
mod palette;
mod scale;
mod ticks;

use scene::{LABEL, MARGIN, NAME, Page, Point, SMALL, Scene};

pub(crate) use marks::stack;
pub(crate) use palette::Colors;
pub(crate) use scale::reach;

use crate::Plot;

const DEFAULT_WIDTH: u32 = 720;

impl Plot {
    /// Lays the plot out. A picture whose text would leave no room for the marks is made taller than was asked.
    pub fn scene(&self) -> Scene {
        self.scene_with_places().0
    }

    /// The same, with the point at which each row of each layer is shown.
    pub fn scene_with_places(&self) -> (Scene, Vec<Point>) {
        let mut places = vec![[0.0; 2]; self.layers.iter().map(Vec::len).sum()];
        let style = &self.chart.style;
        let width = f64::from(style.width.unwrap_or(DEFAULT_WIDTH));
        // Under an author's own title, the reader is still told what is plotted and how it was filtered.
        let mut page = Page::new(width, self.title(), (self.title() != self.headline).then_some(&self.headline));

        page.note(self.notes.iter().cloned().chain(self.source_line()));

        let room = page.room(style.height.map(f64::from));
        let bottom = if self.layers.iter().all(Vec::is_empty) {
            room.top + 60.0
        } else {
            grid::draw(self, &Colors::of(self), room, style.height.is_some(), &mut page.shapes, &mut places)
        };
        (page.finish(bottom.max(room.bottom), self.description()), places)
    }
}
