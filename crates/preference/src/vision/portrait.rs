//! A picture of a drawing as the encoder takes it. Its colours, margins and size say nothing of the drawing, so they are taken out.

use std::path::Path;

use network::Network;
use neural::SIDE;
use scene::{Bitmap, Point, Scene};

use crate::{Error, Result};

/// A drawing is painted at this size and then made smaller, as a picture of one is.
const PAINTED: f64 = 560.0;
const MARGIN: usize = 7;
/// What differs from the background by less than this is not ink.
const FAINT: u8 = 48;

/// Dark ink on white, filling the encoder's square.
#[derive(Debug, Clone, PartialEq)]
pub struct Portrait(Bitmap);

impl Portrait {
    /// Whether a file is named as a picture is.
    pub fn is_file(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ["png", "jpg", "jpeg"].iter().any(|own| ending.eq_ignore_ascii_case(own)))
    }

    /// Of a PNG or JPEG.
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| Error::new(path, error))?;
        Ok(Self::of(&Bitmap::decode(&bytes).map_err(|error| Error::new(path, error))?))
    }

    /// Of a network with a place for each node.
    pub fn of_drawing(network: &Network, positions: &[Point]) -> Self {
        let edges = Vec::from_iter(network.edges().iter().map(|edge| edge.ends));
        let shapes = network::plain(&network::fitted(positions, PAINTED), &edges, PAINTED).0.into();
        Self::of(
            &Scene { width: PAINTED, height: PAINTED, shapes, ..Scene::default() }.to_bitmap(1.0).unwrap_or_default(),
        )
    }

    /// Of a picture, whose first pixel is taken for its background.
    fn of(Bitmap { width, pixels, .. }: &Bitmap) -> Self {
        let mut square = Bitmap { width: SIDE, height: SIDE, pixels: vec![[255; 3]; SIDE * SIDE] };
        let ink = Vec::from_iter(
            pixels.iter().map(|own| (0..3).map(|at| own[at].abs_diff(pixels[0][at])).max().unwrap_or(0)),
        );
        let inked = || (0..ink.len()).filter(|&at| ink[at] > FAINT);
        let span = |place: &dyn Fn(usize) -> usize| Some(inked().map(place).min()?..inked().map(place).max()? + 1);
        let (Some(across), Some(down)) = (span(&|at| at % width), span(&|at| at / width)) else { return Self(square) };
        let pixels = down
            .clone()
            .flat_map(|row| &ink[row * width..][across.clone()])
            .map(|own| [own.saturating_add(own / 2); 3])
            .collect();
        let [wide, high] =
            [across.len(), down.len()].map(|own| (own * (SIDE - 2 * MARGIN) / across.len().max(down.len())).max(1));
        let small = Bitmap { width: across.len(), height: down.len(), pixels }.resized([wide, high]);
        for (at, own) in small.pixels.iter().enumerate() {
            // A thin line grows pale as it is made smaller.
            square.pixels[((SIDE - high) / 2 + at / wide) * SIDE + (SIDE - wide) / 2 + at % wide] =
                [255 - own[0].saturating_add(own[0] / 2); 3];
        }
        Self(square)
    }

    /// Its pixels after so many quarter turns, and mirrored after an odd number.
    pub(super) fn turned(&self, turns: usize) -> Vec<[u8; 3]> {
        let place = |x: usize, y: usize| {
            [[x, y], [y, x], [SIDE - 1 - x, SIDE - 1 - y], [SIDE - 1 - y, SIDE - 1 - x]][turns % 4]
        };
        (0..SIDE * SIDE).map(|at| place(at % SIDE, at / SIDE)).map(|[x, y]| self.0.pixels[y * SIDE + x]).collect()
    }
}
