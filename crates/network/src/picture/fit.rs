//! How large a picture and its nodes are.

use scene::{MARGIN, Point};

use super::Look;
use crate::Layout;
use crate::layout::Piece;

/// The pixels to an ideal edge for which the room of labels in a layer is reckoned.
pub(super) const LAYERED_SCALE: f64 = 72.0;
const LARGEST_SCALE: f64 = 110.0;
const LEAST_WIDTH: f64 = 480.0;

/// The size of the picture of a layout.
pub(crate) struct Fit {
    /// Pixels to the length of an ideal edge.
    pub scale: f64,
    /// The width of the page.
    pub width: f64,
    /// The height of the drawing on it, padding included.
    pub height: f64,
    /// The room left around the nodes for their size, their loops and their labels.
    pub padding: Point,
}

impl Fit {
    pub fn of(piece: &Piece, layout: Layout, look: &Look) -> Self {
        let ([low, high], nodes) = (piece.bounds(), piece.positions.len() as f64);
        let size = (high - low).cast::<f64>().add_scalar(1e-9);
        let reach = if layout == Layout::Layered { look.names.widest / 2.0 } else { look.names.widest };
        let across = (reach + 14.0).clamp(30.0, if layout == Layout::Circular { 130.0 } else { 90.0 });
        let padding =
            [across.min(look.width.unwrap_or(f64::MAX) / 8.0), if layout == Layout::Circular { across } else { 30.0 }];
        let (longest, largest) = match layout {
            Layout::Layered => (2400.0, LAYERED_SCALE),
            _ => (
                (240.0 + nodes.sqrt() * if look.names.widest > 40.0 { 76.0 } else { 62.0 }).min(1500.0),
                (nodes * 30.0).max(LARGEST_SCALE),
            ),
        };
        let frame = 2.0 * (MARGIN + padding[0]);
        let scale = match look.width {
            Some(width) => ((width - frame) / size.x).min(2.0 * width / size.y).min(width / 4.0),
            None => (longest / size.max()).min(largest),
        };
        let width = look.width.unwrap_or((size.x * scale + frame).max(LEAST_WIDTH).ceil());
        Self { scale, width, height: (size.y * scale + 2.0 * padding[1]).ceil(), padding }
    }

    /// The radius of each node, in the units of the layout. Nodes cover about a twentieth of the picture, and in a
    /// circle or a layer they are no larger than their places.
    pub fn radii(&self, piece: &Piece, layout: Layout, look: &Look) -> Vec<f32> {
        let ([low, high], nodes) = (piece.bounds(), piece.positions.len().max(1) as f64);
        let size = (high - low).cast::<f64>().add_scalar(1.0) * self.scale;
        let most = match layout {
            Layout::Circular => 0.3 * self.scale,
            Layout::Layered => 0.17 * self.scale,
            _ => f64::MAX,
        };
        let plain = (0.105 * (size.product() / nodes).sqrt()).min(0.22 * self.scale).clamp(0.4, 7.0);
        let (least, largest) =
            (if plain < 1.0 { plain } else { (0.62 * plain).max(1.0) }, (2.4 * plain).max(6.0).min(most));
        let radius =
            |node: usize| look.sizes.get(node).map_or(plain, |&share| (largest * f64::from(share).sqrt()).max(least));
        (0..piece.positions.len()).map(|node| (radius(node).min(most) / self.scale) as f32).collect()
    }
}
