//! The colours that stand for data.

use crate::Color;

/// Okabe and Ito's colours without their yellow, which is faint on white, then four dark ones, two of them Paul Tol's.
/// Any two can be told apart under each dichromacy.
pub const PALETTE: [Color; 10] = [
    Color::hex(0x0072b2),
    Color::hex(0xe69f00),
    Color::hex(0x009e73),
    Color::hex(0xd55e00),
    Color::hex(0x56b4e9),
    Color::hex(0xcc79a7),
    Color::hex(0x332288),
    Color::hex(0x775511),
    Color::hex(0x882255),
    Color::hex(0x111111),
];
/// Series that get no colour of their own.
pub const REST: Color = Color::hex(0xc4c9cf);

/// Viridis up to its green, for ordered values on marks that must stand out from the page.
pub const ORDERED: [Color; 5] =
    [Color::hex(0x440154), Color::hex(0x414487), Color::hex(0x2a788e), Color::hex(0x22a884), Color::hex(0x90d743)];
/// From light to dark blue, for amounts in cells.
pub const SEQUENTIAL: [Color; 4] =
    [Color::hex(0xe8f1f8), Color::hex(0x8fbfde), Color::hex(0x1f78b4), Color::hex(0x08306b)];
/// From brown through grey to blue, for amounts on both sides of zero.
pub const DIVERGING: [Color; 5] =
    [Color::hex(0x9a3d00), Color::hex(0xf0a860), Color::hex(0xf3f3f3), Color::hex(0x7fb5d9), Color::hex(0x08457e)];

/// The colour a share of the way along evenly spaced stops.
pub fn ramp(stops: &[Color], share: f64) -> Color {
    let along = if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) } * (stops.len() - 1) as f64;
    let before = along as usize;
    stops[before].towards(stops[(before + 1).min(stops.len() - 1)], along.fract())
}
