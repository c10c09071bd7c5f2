//! How literacy shifts attention, from the averages in Table 1 of Chang and others (2025).

use serde::{Deserialize, Serialize};

use crate::Part;

/// A test of literacy.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    /// Reading the usual kinds of chart.
    #[default]
    MiniVlat,
    /// Seeing through misleading ones.
    Calvi,
    /// People's ratings of themselves.
    Sgl,
}

impl Test {
    /// The test with a name: its own, or that of the part of our study that stands for it.
    pub fn named(name: &str) -> Option<Self> {
        match &*table::words(name).concat() {
            "minivlat" | "vlat" | "basic" => Some(Self::MiniVlat),
            "calvi" | "misleading" => Some(Self::Calvi),
            "sgl" | "selfrating" => Some(Self::Sgl),
            _ => None,
        }
    }
}

/// For each test, the overlap of novices' and of experts' attention with the title, the labels and the legend.
const OVERLAPS: [[[f64; 2]; 3]; 3] = [
    [[0.042, 0.090], [0.060, 0.128], [0.094, 0.124]],
    [[0.040, 0.092], [0.057, 0.119], [0.094, 0.123]],
    [[0.068, 0.055], [0.086, 0.087], [0.113, 0.102]],
];

/// A reader's standing in a test.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Literacy {
    /// From 0 for the bottom quarter of people to 1 for the top quarter.
    pub level: f64,
    /// The test.
    pub test: Test,
}

impl Literacy {
    /// By how much attention to a part is multiplied, against that to the marks.
    pub(crate) fn factor(&self, part: Part) -> f64 {
        let between = |[novices, experts]: &[f64; 2]| {
            2.0 * (novices + (experts - novices) * self.level.clamp(0.0, 1.0)) / (novices + experts)
        };
        OVERLAPS[self.test as usize].get(part as usize).map_or(1.0, between)
    }
}
