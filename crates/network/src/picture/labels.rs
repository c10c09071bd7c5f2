//! Labels, the most important first, each in the clearest place near its node. One that would collide is left out.

use scene::number::grouped;
use scene::{Anchor, Color, Font, Geometry, LABEL, Point, Rect, Role, SMALL, Shape};

use super::look::EDGE;
use super::{MOST_SHAPES, View};
use crate::plane::{self, Index, Vec2};
use crate::{Highlight, Layout};

/// More than this could not be read in one picture.
pub(super) const MOST_LABELS: usize = 400;
/// How many labels a larger network gets.
const FEW_LABELS: usize = 40;
const MOST_LABELLED_EDGES: usize = 100;
/// Nodes smaller than this are a texture, which a label with its halo may lie over.
const LEAST_OBSTACLE: f64 = 2.5;
/// The directions from a node, the most usual first.
const WAYS: [Point; 8] =
    [[1.0, 0.0], [-1.0, 0.0], [0.0, -1.0], [0.0, 1.0], [0.7, -0.7], [0.7, 0.7], [-0.7, -0.7], [-0.7, 0.7]];

fn vector([x, y]: Point) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

fn corners(rect: Rect) -> [Vec2; 2] {
    [vector([rect.left, rect.top]), vector([rect.right, rect.bottom])]
}

/// What a label must keep clear of, and what it had better.
struct Obstacles<'a> {
    view: &'a View<'a>,
    room: Rect,
    nodes: (Vec<usize>, Index),
    edges: (Vec<[Vec2; 2]>, Index),
    arrows: Index,
    labels: Vec<Rect>,
}

impl<'a> Obstacles<'a> {
    fn new(view: &'a View, room: Rect, shapes: &[Shape]) -> Self {
        let nodes: Vec<usize> =
            (0..view.drawing.network.len()).filter(|&node| view.radius(node) >= LEAST_OBSTACLE).collect();
        let disc = |&node: &usize| corners(Rect::around([view.center(node)]).grown(view.radius(node)));
        let lines = shapes.iter().filter(|shape| shape.role == Role::Edge).flat_map(|shape| match &shape.geometry {
            Geometry::Line(points) => points.windows(2),
            _ => [].windows(2),
        });
        let is_arrow = |shape: &&Shape| matches!(shape.geometry, Geometry::Polygon(_));
        let arrows =
            Index::new(Vec::from_iter(shapes.iter().filter(is_arrow).map(|head| corners(head.bounds()))).into_iter());
        let edges: Vec<[Vec2; 2]> =
            lines.map(|pair| [vector(pair[0]), vector(pair[1])]).take(20 * MOST_SHAPES).collect();
        let indices = (Index::new(nodes.iter().map(disc)), Index::new(edges.iter().copied()));
        Self { view, room, nodes: (nodes, indices.0), edges: (edges, indices.1), arrows, labels: Vec::new() }
    }

    /// Nothing if the place is taken; otherwise more the more edges and arrows it covers, and the more other
    /// nodes and labels stand by it.
    fn cost(&self, node: usize, place: Rect) -> Option<f64> {
        if !self.room.contains(&place) || self.labels.iter().any(|other| other.overlaps(&place)) {
            return None;
        }
        let (mut cost, [low, high]) = (0.0, corners(place));
        self.nodes.1.near([low, high], 5.0, |at| {
            let (other, center) = (self.nodes.0[at], vector(self.view.center(self.nodes.0[at])));
            let gap = f64::from((center - center.sup(&low).inf(&high)).norm()) - self.view.radius(other);
            cost += if gap < 0.5 { f64::INFINITY } else { f64::from(gap < 5.0 && other != node) * 0.8 };
        });
        let diagonals = [[low, high], [Vec2::new(low.x, high.y), Vec2::new(high.x, low.y)]];
        self.arrows.near([low, high], 0.0, |_| cost += 1.5);
        cost += f64::from(self.labels.iter().any(|other| other.overlaps(&place.grown(4.0)))) * 0.6;
        let mut crossed = 0.0f64;
        if cost.is_finite() {
            self.edges.1.near([low, high], 0.0, |edge| {
                crossed += f64::from(diagonals.iter().any(|&line| plane::crosses(line, self.edges.0[edge])))
            });
        }
        Some(cost + 1.3 * crossed.sqrt()).filter(|cost| cost.is_finite())
    }
}

/// The box of a label whose nearest side or corner stands at a point.
fn beside([x, y]: Point, way: Point, width: f64, font: Font) -> Rect {
    let lean = |part: f64| if part.abs() < 0.2 { 0.0 } else { part.signum() };
    let (across, down) = (width / 2.0 + 1.0, font.size * 0.55);
    let center = [x + lean(way[0]) * across, y + lean(way[1]) * down];
    Rect::between([center[0] - across, center[1] - down], [center[0] + across, center[1] + down])
}

/// The nodes that are pointed out, then the largest, then the busiest.
fn by_importance(view: &View) -> Vec<usize> {
    let (facts, network) = (&view.drawing.facts, &view.drawing.network);
    let mut is_urgent = vec![false; network.len()];
    match view.drawing.look.highlight {
        Some(Highlight::Bridges) => facts
            .bridges
            .iter()
            .flat_map(|&edge| network.edges[edge].ends)
            .for_each(|end| is_urgent[end as usize] = true),
        Some(Highlight::CutNodes) => facts.cut_nodes.iter().for_each(|&node| is_urgent[node] = true),
        None => {}
    }
    let mut nodes = Vec::from_iter(0..network.len());
    nodes.sort_by_key(|&node| {
        std::cmp::Reverse((is_urgent[node], view.candidate.radii[node].to_bits(), facts.degrees[node]))
    });
    nodes
}

/// The labels of the edges of a small network, each beside the middle of its edge.
fn of_edges(obstacles: &mut Obstacles, shapes: &[Shape]) -> Vec<Shape> {
    let network = &obstacles.view.drawing.network;
    let labels = network.edge_attributes.get("label").filter(|_| network.edges.len() <= MOST_LABELLED_EDGES);
    let mut label = |shape: &Shape| {
        let (Role::Edge, Geometry::Line(points)) = (shape.role, &shape.geometry) else { return None };
        let text = SMALL.truncate(labels?.get(shape.datum?)?, 120.0);
        let middle = Rect::between(points[(points.len() - 1) / 2], points[points.len() / 2]).center();
        let places = WAYS.iter().filter_map(|&way| {
            let place = beside([middle[0] + 2.0 * way[0], middle[1] + 2.0 * way[1]], way, SMALL.width(&text), SMALL);
            Some((obstacles.cost(usize::MAX, place)?, place))
        });
        let (_, place) = places.min_by(|a, b| a.0.total_cmp(&b.0))?;
        obstacles.labels.push(place);
        Some(
            SMALL
                .text(Role::MarkLabel, &text, place.center(), Anchor::Middle, Color::MUTED)
                .outlined(Color::WHITE, 2.5),
        )
    };
    shapes.iter().filter_map(&mut label).collect()
}

/// Draws the labels within `room`, and returns a note if some are left out.
pub(super) fn draw(view: &View, room: Rect, shapes: &mut Vec<Shape>) -> Option<String> {
    let (network, names) = (&view.drawing.network, Some(&view.drawing.look.names).filter(|names| names.is_shown)?);
    let (mut obstacles, is_dense) = (Obstacles::new(view, room, shapes), network.edges.len() > 12 * network.len());
    let wanted = if network.len() > MOST_LABELS || is_dense && network.len() > 100 { FEW_LABELS } else { MOST_LABELS };
    let (font, mut texts) = (if network.len() > 60 { SMALL } else { LABEL }, Vec::new());
    for (rank, node) in by_importance(view).into_iter().take(wanted).enumerate() {
        let (label, center, radius) = (names.label(network, node), view.center(node), view.radius(node));
        let outwards =
            (vector(center) - vector(view.room.center())).try_normalize(1e-3).map(|way| way.cast::<f64>().into());
        let ways = outwards.filter(|_| view.candidate.layout == Layout::Circular).into_iter().chain(WAYS);
        let step = |way: Point, distance: f64| [center[0] + way[0] * distance, center[1] + way[1] * distance];
        // Only an important node is worth a label further off, with a line that leads to it.
        let gaps = if rank < FEW_LABELS { &[2.0, 11.0, 20.0, 30.0, 42.0][..] } else { &[2.0, 11.0] };
        let found = gaps.iter().find_map(|gap| {
            let places = ways.clone().zip(0..).filter_map(|(way, order)| {
                let place = beside(step(way, radius + gap), way, font.width(&label), font);
                Some((obstacles.cost(node, place)? + f64::from(order) * 0.06, place, way, gap))
            });
            places.min_by(|a, b| a.0.total_cmp(&b.0))
        });
        let Some((_, place, way, &gap)) = found else { continue };
        obstacles.labels.push(place);
        if gap > 2.0 {
            let line = vec![step(way, radius), step(way, radius + gap)];
            shapes.push(Shape::line(Role::MarkLabel, line, EDGE.towards(Color::INK, 0.6), 0.7).of(node));
        }
        texts.push(
            font.text(Role::MarkLabel, &label, place.center(), Anchor::Middle, Color::INK)
                .outlined(Color::WHITE, 2.5)
                .of(node),
        );
    }
    let [shown, all] = [texts.len(), network.len()].map(|count| grouped(&count.to_string()));
    texts.extend(of_edges(&mut obstacles, shapes));
    shapes.extend(texts);
    (shown != all).then(|| format!("{shown} of {all} nodes are labelled, the most important first."))
}
