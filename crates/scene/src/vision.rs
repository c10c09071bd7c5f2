//! Colours as colour-blind readers see them.

use crate::Color;

/// A kind of dichromacy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Blindness {
    Protanopia,
    Deuteranopia,
    Tritanopia,
}

type Matrix = [[f64; 3]; 3];

/// Machado, Oliveira and Fernandes (2009) at full severity, on linear sRGB.
const SIMULATIONS: [Matrix; 3] = [
    [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
    [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]],
];
/// From linear sRGB to cone responses, and from their cube roots to Oklab (Ottosson, 2020).
const OKLAB: [Matrix; 2] = [
    [[0.412221, 0.536333, 0.051446], [0.211903, 0.680700, 0.107397], [0.088302, 0.281719, 0.629979]],
    [[0.210454, 0.793618, -0.004072], [1.977998, -2.428592, 0.450594], [0.025904, 0.782772, -0.808676]],
];

fn times(matrix: &Matrix, vector: [f64; 3]) -> [f64; 3] {
    matrix.map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum())
}

impl Blindness {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Protanopia, Self::Deuteranopia, Self::Tritanopia];

    /// Its name.
    pub fn name(self) -> &'static str {
        ["protanopia", "deuteranopia", "tritanopia"][self as usize]
    }
}

impl Color {
    /// The distance in Oklab between two colours as such a reader sees them. From black to white is 1.
    pub fn distance_for(self, other: Self, blindness: Blindness) -> f64 {
        let [a, b] = [self, other].map(|color| {
            let seen = times(&SIMULATIONS[blindness as usize], color.linear()).map(|part| part.clamp(0.0, 1.0));
            times(&OKLAB[1], times(&OKLAB[0], seen).map(f64::cbrt))
        });
        a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
    }
}
