//! From values to places along an axis, from 0 at its start to 1 at its end.

use foldhash::HashMap;
use table::Value;

use crate::Channel;

#[derive(Clone)]
pub(super) enum Scale {
    Band(HashMap<Value, usize>),
    Continuous {
        /// The values at 0 and at 1.
        ends: [f64; 2],
        log: bool,
        /// How far a bar or a cell reaches below and above its value.
        reach: [f64; 2],
    },
}

impl Scale {
    pub(super) fn band(domain: &[Value]) -> Self {
        Self::Band(domain.iter().cloned().zip(0..).collect())
    }

    pub(super) fn number(&self, number: f64) -> f64 {
        let Self::Continuous { ends, log, .. } = self else { return 0.0 };
        let even = |value: f64| if *log { value.max(ends[0].min(ends[1])).log10() } else { value / 2.0 };
        let along = (even(number) - even(ends[0])) / (even(ends[1]) - even(ends[0]));
        if along.is_finite() { along.clamp(0.0, 1.0) } else { 0.5 }
    }

    /// The stretch that a value's mark may fill.
    pub(super) fn span(&self, value: &Value) -> [f64; 2] {
        let number = value.number().unwrap_or(0.0);
        match self {
            Self::Band(places) => {
                [0, 1].map(|end| (places.get(value).unwrap_or(&0) + end) as f64 / places.len().max(1) as f64)
            }
            Self::Continuous { log: true, reach, .. } => {
                [-reach[0], reach[1]].map(|reach| self.number(number * 10f64.powf(reach)))
            }
            Self::Continuous { reach, .. } => [-reach[0], reach[1]].map(|reach| self.number(number + reach)),
        }
    }

    /// The place of a value's point.
    pub(super) fn at(&self, value: &Value) -> f64 {
        match self {
            Self::Continuous { reach, .. } if reach[0] == reach[1] => self.number(value.number().unwrap_or(0.0)),
            _ => self.span(value).iter().sum::<f64>() / 2.0,
        }
    }
}

/// How far the marks on a continuous channel reach: over their bin, or halfway to the nearest neighbour.
pub(crate) fn reach(channel: &Channel, values: impl Iterator<Item = f64>, is_dense: bool) -> [f64; 2] {
    let nearest = || {
        let mut values: Vec<f64> = values.collect();
        values.sort_unstable_by(f64::total_cmp);
        values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).reduce(f64::min).unwrap_or(1.0)
    };
    match channel.step {
        Some(step) if !is_dense => [0.0, step],
        step => [step.unwrap_or_else(nearest) / 2.0; 2],
    }
}
