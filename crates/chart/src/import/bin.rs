//! Bins, with the edges that Vega chooses.

use serde_json::Value as Json;

use super::{known, refuse};
use crate::Result;
use crate::format::clean;

#[derive(Debug, Clone, Copy)]
pub(super) struct Bins {
    start: f64,
    stop: f64,
    pub step: f64,
}

impl Bins {
    /// `most` is the number of bins if the specification gives none.
    pub fn new(json: &Json, values: impl Iterator<Item = f64>, most: f64) -> Result<Self> {
        known(json, "bin", "bin")?;
        let (most, least_step) =
            (json["maxbins"].as_f64().unwrap_or(most).max(1.0), json["minstep"].as_f64().unwrap_or(0.0));
        let [mut low, mut high] =
            values.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0, 1.0]);
        match (json["extent"][0].as_f64(), json["extent"][1].as_f64()) {
            (Some(from), Some(to)) => (low, high) = (from, to),
            _ if !json["extent"].is_null() => return refuse("a bin extent that is not two numbers"),
            _ => {}
        }
        let span = [high - low, low.abs(), 1.0].into_iter().find(|span| *span > 0.0).unwrap_or(1.0);
        let step = json["step"].as_f64().unwrap_or_else(|| {
            let mut step = least_step.max(10f64.powf(span.log10().round() - most.log10().ceil()));
            while (span / step).ceil() > most {
                step *= 10.0;
            }
            [5.0, 2.0].iter().fold(step, |step, part| {
                if step / part >= least_step && span / (step / part) <= most { step / part } else { step }
            })
        });
        if !(span.is_finite() && step > 0.0 && span / step < 1e6) {
            return refuse("bins that are empty or more than a million");
        }
        if json["nice"] != false {
            let precision = if step >= 1.0 { 0.0 } else { (-step.log10()).trunc() + 1.0 };
            let first = (low / step + 10f64.powf(-precision - 1.0)).floor() * step;
            (low, high) = (if low < first { first - step } else { first }, (high / step).ceil() * step);
        }
        Ok(Self { start: low, stop: low + ((high - low) / step).ceil().max(1.0) * step, step: clean(step) })
    }

    /// The lower edge of a value's bin; none outside all bins.
    pub fn floor(&self, value: f64) -> Option<f64> {
        let place = ((value.min(self.stop - self.step) - self.start) / self.step + 1e-14).floor().max(0.0);
        (self.start..=self.stop)
            .contains(&value)
            .then(|| clean(((self.start + self.step * place) / self.step * 1e9).round() / 1e9 * self.step))
    }
}
