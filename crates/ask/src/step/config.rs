//! A chart as the settings of a form, for those who would sooner choose than write.

use chart::{Axis, BarLayout, Chart, Field, Mark, Orientation, Sort};
use serde::{Deserialize, Serialize};

use super::write::{applied, form, formula, logs, operation, ordering};
use super::{Form, How, Place, Step};

/// The field on one channel, in the words of the encoding step.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setting {
    /// `x`, `y`, `color`, `size` or `facet`.
    pub channel: String,
    /// A column as [`crate::term`] writes it, or a formula; empty for the rows themselves.
    pub term: String,
    /// Such as `mean`, `bin` or `yearmonth`; empty for none.
    pub operation: String,
    /// The width or the number of bins.
    pub argument: Option<f64>,
}

/// All that decides a chart.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Config {
    pub mark: Mark,
    pub layout: Option<BarLayout>,
    pub orientation: Option<Orientation>,
    pub fields: Vec<Setting>,
    pub log: Vec<Axis>,
    pub sort: Option<Sort>,
    /// The filter step's answer.
    pub filter: String,
}

impl Config {
    /// The settings of a proposed chart, whose filter step has this answer.
    pub fn of(chart: &Chart, filter: &str) -> Option<Self> {
        let layer = chart.layers.first()?;
        let setting = |(place, field): (Place, &Field)| {
            let how = match *field {
                Field { aggregate: Some(aggregate), share: true, .. } => How::Share(aggregate),
                Field { aggregate: Some(aggregate), .. } => How::Aggregate(aggregate),
                Field { bin: Some(bin), .. } => How::Bin(bin),
                Field { time_unit, .. } => time_unit.map_or(How::Plain, How::Period),
            };
            let ((operation, argument), term) = (operation(how), chart.formula(field).map(|own| formula(&own, false)));
            Setting {
                channel: place.name().into(),
                term: term.unwrap_or_default(),
                operation: operation.into(),
                argument,
            }
        };
        let own = &layer.encoding;
        let placed = [Some(&own.x), Some(&own.y), own.color.as_ref(), own.size.as_ref(), chart.facet.as_ref()];
        let placed = Place::ALL.into_iter().zip(placed).filter_map(|(place, field)| Some((place, field?)));
        Some(Self {
            mark: layer.mark,
            layout: layer.layout,
            orientation: chart.style.orientation,
            fields: placed.chain(own.beside.iter().map(|field| (Place::Y, field))).map(setting).collect(),
            log: chart.style.log.clone(),
            sort: chart.sort,
            filter: filter.into(),
        })
    }

    /// The answers that give this chart with no question.
    pub fn steps(&self) -> Vec<(Step, String)> {
        let field = |Setting { channel, term, operation, argument }: &Setting| {
            format!("{channel}={}", applied((operation, *argument), term))
        };
        vec![
            (Step::Filter, self.filter.clone()),
            (Step::Mark, form(&Form { mark: self.mark, layout: self.layout, orientation: self.orientation })),
            (Step::Encoding, self.fields.iter().map(field).chain(logs(&self.log)).collect::<Vec<_>>().join(", ")),
            (Step::Sort, self.sort.as_ref().map_or("none".into(), ordering)),
        ]
    }
}
