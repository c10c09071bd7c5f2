//! A drawing as a scene.

mod edges;
mod fit;
mod labels;
mod live;
mod look;
mod matrix;
mod names;
pub(crate) mod plain;
mod sheet;

pub(crate) use fit::Fit;
pub use live::{Live, Strokes};
pub(crate) use look::{Categories, Look};
pub(crate) use names::Names;
use scene::{Color, Geometry, MARGIN, Page, Point, Rect, Role, Scene, Shape};

use crate::plane::Vec2;
use crate::{Candidate, Drawing, Layout};

/// Beyond this many nodes or edges, they are drawn in batches and not as shapes of their own.
const MOST_SHAPES: usize = 3000;

/// A candidate in the pixels of a picture.
struct View<'a> {
    drawing: &'a Drawing,
    candidate: &'a Candidate,
    room: Rect,
    scale: f64,
    origin: Point,
}

impl<'a> View<'a> {
    /// Centres the candidate in `room`, at no more than `scale` and with `padding` across and down around it.
    fn new(drawing: &'a Drawing, candidate: &'a Candidate, room: Rect, scale: f64, padding: Point) -> Self {
        let [low, high] = candidate.piece.bounds().map(|corner| corner.cast::<f64>());
        let fitting = |length: f64, axis: usize| (length - 2.0 * padding[axis]).max(1.0) / (high[axis] - low[axis]);
        let scale = scale.min(fitting(room.width(), 0)).min(fitting(room.height(), 1));
        let origin = [0, 1].map(|axis| room.center()[axis] - (low[axis] + high[axis]) / 2.0 * scale);
        Self { drawing, candidate, room, scale, origin }
    }

    fn pixel(&self, point: Vec2) -> Point {
        [0, 1].map(|axis| self.origin[axis] + f64::from(point[axis]) * self.scale)
    }

    fn center(&self, node: usize) -> Point {
        self.pixel(self.candidate.piece.positions[node])
    }

    fn radius(&self, node: usize) -> f64 {
        f64::from(self.candidate.radii[node]) * self.scale
    }

    fn nodes(&self, shapes: &mut Vec<Shape>) {
        let (count, look) = (self.drawing.network.len(), &self.drawing.look);
        if count <= MOST_SHAPES {
            return shapes.extend((0..count).map(|node| {
                let disc = Shape::filled(
                    Role::Node,
                    Geometry::Circle(self.center(node), self.radius(node)),
                    look.colors[node],
                );
                if self.radius(node) > 2.5 { disc.outlined(Color::WHITE, 0.8) } else { disc }.of(node)
            }));
        }
        let mut batches = std::collections::BTreeMap::<_, Vec<Point>>::new();
        for node in 0..count {
            batches
                .entry(((self.radius(node) * 20.0) as u32, look.colors[node].0))
                .or_default()
                .push(self.center(node));
        }
        let dots = |((size, color), centers)| {
            Shape::filled(Role::Node, Geometry::Dots(centers, f64::from(size) / 20.0), Color(color))
        };
        shapes.extend(batches.into_iter().map(dots));
    }
}

impl Drawing {
    fn page(&self, width: f64) -> Page {
        Page::new(width, &self.look.title, Some(&self.facts.summary(&self.network)))
    }

    /// The facts in sentences, which are also the description of the picture.
    pub fn description(&self) -> String {
        self.facts.describe(&self.network, |node| self.look.names.call(&self.network, node))
    }

    /// The picture of the first candidate.
    pub fn scene(&self) -> Scene {
        let candidate = self.best();
        if candidate.layout == Layout::Matrix {
            return matrix::scene(self);
        }
        let fit = Fit::of(&candidate.piece, candidate.layout, &self.look);
        let mut page = self.page(fit.width);
        let mut room = page.room(None);
        let largest = candidate.radii.iter().fold(0.0, |most: f32, &radius| most.max(radius));
        room.top += self.look.legend(room, f64::from(largest) * fit.scale, &mut page.shapes);
        room.bottom = room.top + fit.height;
        let view = View::new(self, candidate, room, fit.scale, fit.padding);
        let sampled = edges::draw(&view, &mut page.shapes);
        view.nodes(&mut page.shapes);
        let unlabelled = labels::draw(&view, room.grown(MARGIN / 4.0), &mut page.shapes);
        page.note(self.look.notes.iter().cloned().chain(sampled).chain(unlabelled));
        page.finish(room.bottom, self.description())
    }
}
