//! The ordered adjacency matrix: a dark cell for each edge, and a shade behind each run of one colour or community.

use std::collections::BTreeMap;

use scene::palette::PALETTE;
use scene::{Anchor, Color, Font, Geometry, MARGIN, Rect, Role, Scene, Shape};

use super::look::ALERT;
use crate::{Candidate, Drawing, Highlight};

/// The most cells along a side; beyond that, a cell stands for several nodes.
const MOST_CELLS: usize = 400;

/// The row of each node.
fn rows(candidate: &Candidate) -> Vec<usize> {
    candidate.piece.positions.iter().map(|point| point.x as usize).collect()
}

/// Draws the shades and cells in a square.
pub(super) fn cells(drawing: &Drawing, candidate: &Candidate, square: Rect, shapes: &mut Vec<Shape>) {
    let (network, look, rows) = (&drawing.network, &drawing.look, rows(candidate));
    let area = |[left, top]: [usize; 2], size: usize, count: usize| {
        let corner = |at: usize| {
            [
                square.left + square.width() * (left + at) as f64 / count as f64,
                square.top + square.height() * (top + at) as f64 / count as f64,
            ]
        };
        Geometry::Rect(Rect::between(corner(0), corner(size)))
    };
    let block = |node: usize| (look.colors[node], if look.tints_edges { 0 } else { drawing.facts.community[node] });
    let order = crate::layout::order::places(&rows);
    for run in
        order.chunk_by(|&a, &b| block(a) == block(b)).filter(|run| run.len() > 1 && run.len() * MOST_CELLS > rows.len())
    {
        let shade = look.colors[run[0]].towards(Color::WHITE, 0.86);
        shapes.push(Shape::filled(Role::Grid, area([rows[run[0]]; 2], run.len(), rows.len()), shade));
    }
    let count = rows.len().min(MOST_CELLS);
    let mut cells = BTreeMap::<[usize; 2], (usize, f32)>::new();
    for (index, edge) in network.edges.iter().enumerate() {
        let [from, to] = edge.ends.map(|end| rows[end as usize] * count / rows.len());
        let is_proof =
            look.highlight == Some(Highlight::Bridges) && drawing.facts.bridges.binary_search(&index).is_ok();
        let strength = if is_proof { f32::INFINITY } else { look.weights.get(index).copied().unwrap_or(1.0) };
        for cell in [[to, from], [from, to]].into_iter().take(if edge.directed { 1 } else { 2 }) {
            let strongest = cells.entry(cell).or_insert((index, strength));
            if strength.abs() > strongest.1.abs() {
                *strongest = (index, strength);
            }
        }
    }
    shapes.extend(cells.into_iter().map(|(cell, (edge, strength))| {
        let ink = if strength.is_infinite() {
            ALERT
        } else if strength < 0.0 {
            PALETTE[8]
        } else {
            Color::INK
        };
        let color = ink.towards(Color::WHITE, 0.62 * (1.0 - f64::from(strength.abs().min(1.0)).sqrt()));
        Shape::filled(Role::Edge, area(cell, 1, count), color).of(edge)
    }));
    shapes.push(
        Shape { fill: None, ..Shape::filled(Role::Axis, Geometry::Rect(square), Color::WHITE) }
            .outlined(Color::MUTED, 0.6),
    );
}

pub(super) fn scene(drawing: &Drawing) -> Scene {
    let (network, look, count) = (&drawing.network, &drawing.look, drawing.network.len().max(1) as f64);
    let side = look.width.map_or((count * 22.0).min(1200.0).min(count * 9.0 + 300.0), |width| width - 2.0 * MARGIN);
    let font =
        Font::regular(((side - if look.width.is_some() { side / 4.0 } else { 0.0 }) / count * 0.9).min(12.0).floor());
    let labels: Vec<String> =
        (0..network.len()).take_while(|_| font.size >= 7.0).map(|node| look.names.label(network, node)).collect();
    let gutter = labels
        .iter()
        .map(|label| font.width(label) + 6.0)
        .fold(0.0, f64::max)
        .min(look.width.map_or(f64::MAX, |_| side / 4.0))
        .ceil();
    let side = if look.width.is_some() { side - gutter } else { side };
    let mut page = drawing.page((side + gutter + 2.0 * MARGIN).max(look.width.unwrap_or(480.0)));
    let room = page.room(None);
    let top = room.top + look.legend(room, 0.0, &mut page.shapes) + gutter;
    let square = Rect::between([room.left + gutter, top], [room.left + gutter + side, top + side]);
    cells(drawing, drawing.best(), square, &mut page.shapes);
    for (node, (label, row)) in labels.iter().zip(rows(drawing.best())).enumerate() {
        let (label, along) = (font.truncate(label, gutter - 5.0), (row as f64 + 0.5) * side / count);
        let text = |at, anchor| font.text(Role::TickLabel, &label, at, anchor, look.colors[node].for_text()).of(node);
        let mut above = text([square.left + along, top - 5.0], Anchor::Start);
        if let Geometry::Text(text) = &mut above.geometry {
            text.upright = true;
        }
        page.shapes.extend([text([square.left - 5.0, top + along], Anchor::End), above]);
    }
    let notes = [
        (network.is_directed(), "An edge leads from its row to its column."),
        (!look.weights.is_empty(), "A darker cell is a heavier edge."),
        (!look.tints_edges, "A shaded square is a detected community."),
        (network.len() > MOST_CELLS, "A cell stands for several nodes, and is dark if any edge joins them."),
    ];
    page.note(
        notes
            .iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, note)| (*note).to_owned())
            .chain(look.notes.iter().cloned()),
    );
    page.finish(square.bottom, drawing.description())
}
