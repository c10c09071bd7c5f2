//! Pictures for trials. One of a network has no title, colour or label that could give an answer away.

use scene::palette::PALETTE;
use scene::{Anchor, Color, Font, Geometry, Point, Role, Scene, Shape};

use crate::Result;
use crate::plan::name_of;

const MARKED: Color = Color::hex(0xe0_1b_24);

/// A picture, named by a hash of what it shows.
pub(crate) struct Picture {
    pub name: String,
    content: Content,
}

enum Content {
    Scene(Scene),
    /// A PNG, with its width and height.
    File(Vec<u8>, [usize; 2]),
}

impl Picture {
    pub fn new(scene: Scene) -> Self {
        let scene = Scene { title: String::new(), description: String::new(), ..scene };
        Self { name: name_of('p', [scene.to_svg().as_bytes()]) + ".png", content: Content::Scene(scene) }
    }

    /// Only its pixels are kept of a user's own picture.
    pub fn of_pixels(bitmap: &scene::Bitmap) -> Result<Self> {
        let name = name_of('p', [&(bitmap.width as u64).to_le_bytes()[..], bitmap.pixels.as_flattened()]) + ".png";
        Ok(Self { name, content: Content::File(bitmap.to_png()?, [bitmap.width, bitmap.height]) })
    }

    pub fn size(&self) -> [usize; 2] {
        match &self.content {
            Content::Scene(scene) => [scene.width, scene.height].map(|side| side.round() as usize),
            Content::File(_, size) => *size,
        }
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        match &self.content {
            Content::Scene(scene) => Ok(scene.to_png(1.0)?),
            Content::File(png, _) => Ok(png.clone()),
        }
    }

    fn square(side: f64, shapes: Vec<Shape>) -> Self {
        Self::new(Scene { width: side, height: side, shapes, ..Scene::default() })
    }
}

/// What is pointed out in a picture of a network.
#[derive(Default)]
pub(crate) struct Marks<'a> {
    /// The edges and the nodes that are red.
    pub edges: &'a [usize],
    pub nodes: &'a [u32],
    /// The nodes that a question names, which get their numbers.
    pub named: &'a [u32],
}

fn lines(segments: Vec<[Point; 2]>, color: Color, width: f64) -> Shape {
    Shape { geometry: Geometry::Segments(segments), ..Shape::line(Role::Edge, Vec::new(), color, width) }
}

fn number(node: u32, at: Point, side: f64, anchor: Anchor) -> Shape {
    Font::regular((side / 40.0).max(10.0))
        .text(Role::MarkLabel, &node.to_string(), at, anchor, Color::INK)
        .outlined(Color::WHITE, 4.0)
}

pub(crate) fn node_link(points: &[Point], edges: &[[u32; 2]], marks: &Marks, side: f64) -> Picture {
    let points = network::fitted(points, side);
    let ([all_lines, all_dots], radius) = network::plain(&points, edges, side);
    let segments = marks.edges.iter().map(|&edge| edges[edge].map(|end| points[end as usize])).collect();
    let dots = Geometry::Dots(marks.nodes.iter().map(|&node| points[node as usize]).collect(), radius * 1.3);
    let mut shapes =
        vec![all_lines, lines(segments, MARKED, side / 200.0), all_dots, Shape::filled(Role::Node, dots, MARKED)];
    shapes.extend(marks.named.iter().map(|&node| {
        let [x, y] = points[node as usize];
        number(node, [x, y - radius - side / 60.0], side, Anchor::Middle)
    }));
    Picture::square(side, shapes)
}

/// The adjacency matrix with the nodes in an order, and a shade behind each run of one part.
pub(crate) fn matrix(order: &[u32], parts: &[u32], edges: &[[u32; 2]], named: &[u32], side: f64) -> Picture {
    let (margin, cell) = (side * 0.06, side * 0.88 / order.len() as f64);
    let mut rows = vec![0.0; order.len()];
    order.iter().zip(0..).for_each(|(&node, row)| rows[node as usize] = margin + cell * f64::from(row));
    // A square is a line that is as wide as it is long, which is the quickest to paint.
    let square = |left: f64, top: f64, size: f64| [[left, top + size / 2.0], [left + size, top + size / 2.0]];
    let shade = |(run, color): (&[u32], &Color)| {
        let (start, size) = (rows[run[0] as usize], cell * run.len() as f64);
        lines(vec![square(start, start, size)], color.towards(Color::WHITE, 0.82), size)
    };
    let mut shapes: Vec<Shape> = order
        .chunk_by(|&a, &b| parts[a as usize] == parts[b as usize])
        .zip(PALETTE.iter().cycle())
        .map(shade)
        .collect();
    let cells = edges
        .iter()
        .flat_map(|&[a, b]| [[a, b], [b, a]])
        .map(|[a, b]| square(rows[a as usize], rows[b as usize], cell));
    let (near, far) = (margin, side - margin);
    let frame = vec![
        [[near, near], [far, near]],
        [[far, near], [far, far]],
        [[far, far], [near, far]],
        [[near, far], [near, near]],
    ];
    shapes.extend([lines(cells.collect(), Color::INK, cell), lines(frame, Color::MUTED, 1.0)]);
    shapes.extend(
        named.iter().map(|&node| number(node, [margin - 4.0, rows[node as usize] + cell / 2.0], side, Anchor::End)),
    );
    Picture::square(side, shapes)
}
