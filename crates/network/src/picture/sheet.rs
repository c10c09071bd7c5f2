//! The contact sheet: every candidate with its measures.

use scene::number::value;
use scene::{Anchor, Color, Geometry, MARGIN, NAME, Rect, Role, SMALL, Scene, Shape};

use super::{View, edges, matrix};
use crate::{Candidate, Drawing, Layout, Measures};

const CELL: f64 = 340.0;
const GAP: f64 = 20.0;

impl Measures {
    /// Each measure's name, and its value as people would write it.
    pub fn written(&self) -> [(&'static str, String); 9] {
        let percent = |share: f64| format!("{:.0}%", share * 100.0);
        [
            ("Stress", format!("{:.4}", self.stress)),
            ("Crossings", value(self.crossings)),
            ("Crossing angle", if self.crossings > 0.0 { format!("{:.0}°", self.crossing_angle) } else { "–".into() }),
            ("Angular resolution", percent(self.angular_resolution)),
            ("Edge-length spread", percent(self.edge_length_spread)),
            ("Neighbourhoods kept", percent(self.neighbourhood_preservation)),
            ("Node occlusion", percent(self.node_occlusion)),
            ("Edge occlusion", percent(self.edge_occlusion)),
            ("Symmetry", percent(self.symmetry)),
        ]
    }
}

impl Drawing {
    /// Draws a candidate in a frame, with no text.
    pub(super) fn sketch(&self, candidate: &Candidate, frame: Rect, shapes: &mut Vec<Shape>) {
        if candidate.layout == Layout::Matrix {
            matrix::cells(self, candidate, Rect::around([frame.center()]).grown(frame.height() / 2.0 - 8.0), shapes);
        } else {
            let view = View::new(self, candidate, frame, 80.0, [frame.height() / 17.0; 2]);
            edges::draw(&view, shapes);
            view.nodes(shapes);
        }
    }

    /// All candidates side by side, in their order.
    pub fn contact_sheet(&self) -> Scene {
        let columns = [1, 1, 2, 3, 2, 3, 3].get(self.candidates.len()).copied().unwrap_or(4);
        let mut page = self.page(columns as f64 * (CELL + GAP) - GAP + 2.0 * MARGIN);
        let mut room = page.room(None);
        room.top += self.look.legend(room, 0.0, &mut page.shapes);
        let height = CELL * 0.8 + 5.0 * SMALL.leading() + 52.0;
        for (rank, candidate) in self.candidates.iter().enumerate() {
            let [left, top] =
                [room.left + (rank % columns) as f64 * (CELL + GAP), room.top + (rank / columns) as f64 * height];
            let (frame, shapes) =
                (Rect::between([left, top + 22.0], [left + CELL, top + 22.0 + CELL * 0.8]), &mut page.shapes);
            shapes.push(NAME.text(
                Role::FacetTitle,
                &format!("{}. {}", rank + 1, candidate.name),
                [left, top + 10.0],
                Anchor::Start,
                Color::INK,
            ));
            let share = candidate.share.map(|share| format!("{:.0}%", share * 100.0));
            shapes.extend(
                share.map(|share| {
                    NAME.text(Role::FacetTitle, &share, [frame.right, top + 10.0], Anchor::End, Color::INK)
                }),
            );
            let border = if rank == 0 { Color::MUTED } else { Color::hex(0xd8dee4) };
            shapes.push(
                Shape { fill: None, ..Shape::filled(Role::Grid, Geometry::Rect(frame), border) }.outlined(border, 1.0),
            );
            self.sketch(candidate, frame, shapes);
            for (at, (name, text)) in candidate.measures.iter().flat_map(Measures::written).enumerate() {
                let (x, y) = (
                    left + (at / 5) as f64 * (CELL + GAP) / 2.0,
                    frame.bottom + 13.0 + (at % 5) as f64 * SMALL.leading(),
                );
                shapes.push(SMALL.text(Role::Note, name, [x, y], Anchor::Start, Color::MUTED));
                shapes.push(SMALL.text(Role::Note, &text, [x + (CELL - GAP) / 2.0, y], Anchor::End, Color::INK));
            }
            room.bottom = top + height - GAP;
        }
        let is_estimated =
            self.candidates.iter().any(|candidate| candidate.measures.is_some_and(|measures| measures.estimated));
        page.note(
            self.best()
                .share
                .map(|_| "The share of people who would choose each drawing is predicted from its measures.".into()),
        );
        page.note(is_estimated.then(|| "The measures are estimated from a sample of the nodes and edges.".into()));
        page.finish(room.bottom, self.description())
    }
}
