//! Edges: straight where they can be, bowed where they are parallel, round where they are loops.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use foldhash::HashMap;
use rayon::slice::ParallelSliceMut;
use scene::palette::{PALETTE, REST};
use scene::{Color, Geometry, Point, Role, Shape};

use super::look::{ALERT, EDGE, thickness};
use super::{MOST_SHAPES, View};
use crate::Highlight;
use crate::layout::Route;

type Vector = nalgebra::Vector2<f64>;

/// Edges long enough to cover the picture more often than this would only take time, so some are left out.
const MOST_COVER: f64 = 24.0;

/// For each edge, its place among those between the same nodes and their number.
fn bundles(view: &View) -> Vec<[u32; 2]> {
    let key = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    let mut sorted: Vec<([u32; 2], u32)> =
        view.drawing.network.edges.iter().map(|edge| key(edge.ends)).zip(0..).collect();
    sorted.par_sort_unstable();
    let mut bundles = vec![[0, 1]; sorted.len()];
    for run in sorted.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1) {
        run.iter().zip(0..).for_each(|(&(_, edge), place)| bundles[edge as usize] = [place, run.len() as u32]);
    }
    bundles
}

/// Adds a parabola, without its start.
fn bow(line: &mut Vec<Vector>, from: Vector, over: Vector, to: Vector) {
    line.extend((1..=10).map(|step| f64::from(step) / 10.0).map(|t| from.lerp(&over, t).lerp(&over.lerp(&to, t), t)));
}

struct Tracer<'a> {
    view: &'a View<'a>,
    bundles: Vec<[u32; 2]>,
    routes: HashMap<[usize; 2], &'a Route>,
    /// For each node with a loop, the sum of the directions away from its neighbours.
    outwards: HashMap<u32, Vector>,
}

impl<'a> Tracer<'a> {
    fn new(view: &'a View) -> Self {
        let edges = &view.drawing.network.edges;
        let mut outwards: HashMap<u32, Vector> = edges
            .iter()
            .filter(|edge| edge.ends[0] == edge.ends[1])
            .map(|edge| (edge.ends[0], Vector::zeros()))
            .collect();
        for [own, other] in edges.iter().flat_map(|edge| [edge.ends, [edge.ends[1], edge.ends[0]]]) {
            if let Some(sum) = outwards.get_mut(&own) {
                *sum += (Vector::from(view.center(own as usize)) - Vector::from(view.center(other as usize)))
                    .try_normalize(1e-9)
                    .unwrap_or_default();
            }
        }
        let routes = view.candidate.piece.routes.iter().map(|route| (route.ends, route)).collect();
        Self { view, bundles: bundles(view), routes, outwards }
    }

    /// The course of an edge from its source's centre to its target's.
    fn trace(&self, edge: usize, line: &mut Vec<Vector>) {
        let (view, [place, count]) = (self.view, self.bundles[edge].map(f64::from));
        let [source, target] = view.drawing.network.edges[edge].ends.map(|end| end as usize);
        let [from, to] = [source, target].map(|end| Vector::from(view.center(end)));
        line.clear();
        line.push(from);
        if source == target {
            let out = self.outwards[&(source as u32)].try_normalize(1e-3).unwrap_or(-Vector::y());
            let radius = (view.radius(source) * 1.2).clamp(1.5, 9.0) * (1.0 + place / count.max(3.0));
            let center = from + out * (view.radius(source) * 0.5 + radius);
            let turn = |step: i32| nalgebra::Rotation2::new(TAU * f64::from(step) / 20.0);
            line.extend((0..=20).map(|step| center - turn(step) * out * radius));
            return line.push(to);
        }
        let side = if source < target { 1.0 } else { -1.0 };
        let normal = Vector::new(from.y - to.y, to.x - from.x).try_normalize(1e-9).unwrap_or_default() * side;
        let spread = ((to - from).norm() * 0.4).min(40.0);
        let offset = normal * (place - (count - 1.0) / 2.0) * (spread / count).min(9.0);
        let route = self.routes.get(&[source, target]).or_else(|| self.routes.get(&[target, source]));
        let Some(route) = route else {
            return if count > 1.0 { bow(line, from, from.lerp(&to, 0.5) + offset * 2.0, to) } else { line.push(to) };
        };
        let mut corners: Vec<Vector> =
            route.bends.iter().map(|&bend| Vector::from(view.pixel(bend)) + offset * 0.5).collect();
        if route.ends[0] != source {
            corners.reverse();
        }
        let corners = [&[from][..], &corners, &[to]].concat();
        for corner in
            corners.windows(3).filter(|corner| (corner[1] - corner[0]).perp(&(corner[2] - corner[1])).abs() > 1.0)
        {
            let [enter, leave] = [0, 2].map(|end| corner[1].lerp(&corner[end], 0.45));
            line.push(enter);
            bow(line, enter, corner[1], leave);
        }
        line.push(to);
    }
}

/// Cuts a line where it last comes within `reach` of `center`, and returns that point.
fn cut(line: &mut Vec<Vector>, center: Vector, reach: f64) -> Option<Vector> {
    let outside = line.iter().rposition(|point| (point - center).norm() > reach)?;
    let [far, near] = [outside, (outside + 1).min(line.len() - 1)].map(|at| line[at]);
    let [before, after] = [far, near].map(|point| (point - center).norm());
    line.truncate(outside + 1);
    line.push(far.lerp(&near, ((before - reach) / (before - after)).clamp(0.0, 1.0)));
    line.last().copied()
}

/// Shortens a line to end under an arrowhead at its target's rim, and returns that head with its tip in the middle.
fn arrow(line: &mut Vec<Vector>, radius: f64, length: f64) -> Option<[Vector; 3]> {
    let center = *line.last()?;
    let tip = cut(line, center, radius + 0.5)?;
    let back = (cut(line, tip, length * 0.8)? - tip).try_normalize(1e-9)? * length;
    let wing = Vector::new(-back.y, back.x) * 0.36;
    Some([tip + back + wing, tip, tip + back - wing])
}

/// How an edge is drawn.
pub(super) struct Pen {
    pub color: Color,
    pub width: f64,
    pub opacity: f64,
    pub is_proof: bool,
    /// The length of its arrowhead, if it had one.
    head: f64,
}

/// Visits each edge with its pen and its course, from the back to the front. With `may_skip`, only one in so many of a
/// great crowd is visited, and that number is returned.
pub(super) fn each(view: &View, may_skip: bool, mut visit: impl FnMut(usize, Pen, &mut Vec<Vector>)) -> usize {
    let (edges, look, facts) = (&view.drawing.network.edges, &view.drawing.look, &view.drawing.facts);
    let span = |edge: &crate::Edge| {
        (Vector::from(view.center(edge.ends[0] as usize)) - Vector::from(view.center(edge.ends[1] as usize))).norm()
    };
    let length: f64 = edges.iter().map(span).sum();
    let cover = length / (view.room.width() * view.room.height());
    let stride = if may_skip && edges.len() > 200_000 { (cover / MOST_COVER).ceil().max(1.0) as usize } else { 1 };
    let thin = (length / edges.len() as f64 / 28.0).min(0.3 / cover.cbrt()).clamp(0.4, 1.2);
    let opacity = (0.36 / (cover / stride as f64 * thin).powf(0.4)).clamp(0.1, 1.0);
    let is_proof =
        |edge: &usize| look.highlight == Some(Highlight::Bridges) && facts.bridges.binary_search(edge).is_ok();

    let (tracer, mut line) = (Tracer::new(view), Vec::new());
    let plain = (0..edges.len()).step_by(stride).filter(|edge| !is_proof(edge));
    for edge in plain.chain(facts.bridges.iter().copied().filter(is_proof)) {
        let ([source, target], share) = (edges[edge].ends.map(|end| end as usize), look.weights.get(edge).copied());
        let (own, width) = (look.colors[source], share.map_or(thin, |share| thickness(share) * thin.min(1.0)));
        let (color, width, opacity) = match () {
            () if is_proof(&edge) => (ALERT, width.max(2.5 * thin), 1.0),
            () if share.is_some_and(|share| share < 0.0) => (PALETTE[8], width, opacity),
            () if look.tints_edges && own == look.colors[target] && own != REST => {
                (own.towards(Color::WHITE, 0.3), width, opacity)
            }
            () => (EDGE, width, opacity),
        };
        tracer.trace(edge, &mut line);
        let room = if source == target { view.radius(source) } else { span(&edges[edge]) / 3.0 };
        visit(
            edge,
            Pen { color, width, opacity, is_proof: is_proof(&edge), head: (3.0 + 4.0 * thin + 1.2 * width).min(room) },
            &mut line,
        );
    }
    stride
}

/// Draws the edges, and returns a note if not all of them.
pub(super) fn draw(view: &View, shapes: &mut Vec<Shape>) -> Option<String> {
    let (edges, mut batches) = (&view.drawing.network.edges, BTreeMap::<_, (f64, Vec<[Point; 2]>)>::new());
    let stride = each(view, true, |edge, Pen { color, width, opacity, is_proof, head }, line| {
        let head = (edges[edge].directed && head > 1.5)
            .then(|| arrow(line, view.radius(edges[edge].ends[1] as usize), head))
            .flatten();
        if edges.len() > MOST_SHAPES {
            let (_, batch) =
                batches.entry((is_proof, (width * 10.0).round() as u32, color.0)).or_insert((opacity, Vec::new()));
            let barbs =
                head.iter().flat_map(|&[left, tip, right]| [[left, tip], [right, tip], [left.lerp(&right, 0.5), tip]]);
            batch.extend(line.windows(2).map(|pair| [pair[0], pair[1]]).chain(barbs).map(|ends| ends.map(Point::from)));
        } else {
            let points = |line: &[Vector]| line.iter().map(|&point| point.into()).collect();
            shapes.push(Shape::line(Role::Edge, points(line), color, width).faded(opacity).of(edge));
            let dark = color.towards(Color::INK, if color == EDGE { 0.3 } else { 0.0 });
            shapes.extend(
                head.map(|head| {
                    Shape::filled(Role::Edge, Geometry::Polygon(points(&head)), dark).faded(opacity).of(edge)
                }),
            );
        }
    });
    shapes.extend(batches.into_iter().map(|((_, width, color), (opacity, segments))| {
        let line = Shape::line(Role::Edge, Vec::new(), Color(color), f64::from(width) / 10.0);
        Shape { geometry: Geometry::Segments(segments), ..line }.faded(opacity)
    }));
    (stride > 1).then(|| {
        format!("One edge in {stride} is drawn, since more could not be told apart; the layout and the facts use all.")
    })
}
