//! Works out shares, and takes out of a layer the rows that its marks cannot show, saying so.

use foldhash::HashMap;
use table::Value;

use super::{CANNOT_SHOW, Datum, Plot};
use crate::format::counted;
use crate::{Axis, BarLayout, Mark};

impl Plot {
    pub(super) fn tidy(&mut self) {
        let (layer, mark) = (self.chart.layers[0].clone(), self.mark());
        let is_normalized = self.layout() == BarLayout::Normalized;
        if mark == Mark::Arc {
            self.leave_out(|datum| datum.y.number().is_some_and(|y| y < 0.0), "below zero, which a pie");
        }
        if is_normalized || mark == Mark::Arc || layer.encoding.y.share && mark != Mark::Rect {
            // Shares are of the whole before any top N, so that they keep their meaning.
            let is_split = layer.encoding.color.is_some() && layer.encoding.x.aggregate.is_none();
            let within_x = mark != Mark::Arc && (is_normalized || is_split);
            let whole = |datum: &Datum| (datum.facet.clone(), if within_x { datum.x.clone() } else { Value::Null });
            let mut wholes = HashMap::<_, f64>::default();
            for datum in &self.layers[0] {
                *wholes.entry(whole(datum)).or_default() += datum.y.number().unwrap_or(0.0).abs();
            }
            for datum in &mut self.layers[0] {
                datum.share = datum.y.number().map(|y| if y == 0.0 { 0.0 } else { y / wholes[&whole(datum)] });
            }
            if mark != Mark::Arc {
                self.channels.y.unit = Some("%".into());
                self.channels
                    .y
                    .name(&self.chart.phrase(&crate::Field { share: true, ..layer.encoding.y.clone() }, false));
            }
        }
        let whole: f64 = self.rows().iter().filter_map(|datum| datum.color.number()).map(f64::abs).sum();
        for (op, bound) in self.chart.having() {
            self.layers[0].retain(|datum| {
                op.holds((if mark == Mark::Rect { &datum.color } else { &datum.y }).cmp(&bound.into()))
            });
        }
        // A datum's own share is of y, so a heat map's colours become the percentages themselves.
        if let Some(color) = self.channels.color.as_mut().filter(|_| mark == Mark::Rect && layer.measure().share) {
            color.unit = Some("%".into());
            color.name(&self.chart.phrase(layer.measure(), false));
            for datum in self.layers[0].iter_mut().filter(|_| whole > 0.0) {
                datum.color = (datum.color.number().unwrap_or(0.0) * 100.0 / whole).into();
            }
        }
        for axis in [Axis::X, Axis::Y] {
            if self.is_log(axis) && (axis == Axis::Y || matches!(mark, Mark::Point | Mark::Line | Mark::Area)) {
                self.leave_out(
                    |datum| Self::position(datum, axis).is_some_and(|at| at <= 0.0),
                    "at or below zero, which a log scale",
                );
            }
        }
        if self.chart.is_ratio(layer.measure())
            && matches!(layer.measure().aggregate, Some(table::Aggregate::Sum | table::Aggregate::Mean))
        {
            self.notes.push("Each value is the ratio of its group's totals.".into());
        }
    }

    fn leave_out(&mut self, is_out: impl Fn(&Datum) -> bool, reason: &str) {
        let count = self.layers[0].extract_if(.., |datum| is_out(datum)).count();
        if count > 0 {
            self.notes.push(format!("Not shown: {} {reason} {CANNOT_SHOW}", counted(count, "value")));
        }
    }
}
