//! Changes that take away what misleads, and that need no table.

use serde::{Deserialize, Serialize};
use table::{Storage, Value};

use super::Plot;
use crate::{Axis, BarLayout, Mark};

/// One such change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repair {
    /// The y axis runs as far as the values need, from zero for lengths.
    WholeAxis,
    /// Each axis runs the usual way.
    Forwards,
    /// Numbers or times that stood in bands stand on a scale.
    Continuous,
    /// A pie becomes bars.
    Bars,
    /// Stacked marks stand side by side.
    SideBySide,
    /// Colours and text are Chartsight's own.
    Plain,
}

impl Plot {
    /// The same values after a repair.
    pub fn repaired(mut self, repair: Repair) -> Self {
        let (x, y) = (&mut self.channels.x, &mut self.channels.y);
        match repair {
            Repair::WholeAxis => (y.limits, y.has_zero) = Default::default(),
            Repair::Forwards => {
                (x.is_reversed, y.is_reversed) = (false, false);
                self.chart.sort.take_if(|sort| sort.by == Axis::X && sort.limit.is_none());
                x.domain.iter_mut().filter(|_| x.storage != Storage::Text).for_each(|domain| domain.sort());
            }
            Repair::Continuous => {
                let is_numbers = self.layers.iter().flatten().all(|datum| datum.x.number().is_some());
                x.domain.take_if(|_| is_numbers);
            }
            Repair::Bars if self.chart.layers[0].mark == Mark::Arc => {
                (self.chart.layers[0].mark, self.chart.style.colors) = (Mark::Bar, Vec::new());
                self.layers[0].iter_mut().for_each(|datum| (datum.share, datum.color) = (None, Value::Null));
            }
            Repair::Bars => {}
            Repair::SideBySide => {
                self.chart.layers[0].layout = Some(BarLayout::Grouped);
                y.limits[1] = None;
                self.layers[0].iter_mut().for_each(|datum| (datum.span, datum.share) = (None, None));
            }
            Repair::Plain => {
                self.chart.style.colors.clear();
                self.layers.iter_mut().flatten().for_each(|datum| datum.fill = None);
                self.origin.iter_mut().for_each(|origin| *origin = Default::default());
            }
        }
        self
    }
}
