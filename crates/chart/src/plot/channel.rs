//! What the values on one channel are, and how they are written.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use table::{Aggregate, Formula, Kind, Profile, Storage, TimeUnit, Value};

use crate::error::invalid;
use crate::naming::{Name, capitalized};
use crate::spec::is_default;
use crate::{Chart, Field, Result, format};

/// The channels of a plot.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Channels {
    pub x: Channel,
    pub y: Channel,
    pub color: Option<Channel>,
    pub size: Option<Channel>,
    pub facet: Option<Channel>,
}

/// One channel of a plot.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    /// The name of its axis or legend.
    pub title: String,
    /// The type of its values.
    pub kind: Kind,
    /// How its values are stored.
    pub storage: Storage,
    /// The unit of its values.
    pub unit: Option<String>,
    /// The period that each of its times stands for.
    pub period: Option<TimeUnit>,
    /// The width of its bins; on a dense log scale, in powers of ten.
    pub step: Option<f64>,
    /// Its categories in the order in which they are drawn; none for a continuous scale.
    pub domain: Option<Vec<Value>>,
    /// Whether its values are the names of measures that stand side by side.
    pub names_measures: bool,
    /// How its times are written, as for `strftime`, if they lack a year.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pattern: Option<String>,
    /// The least and the greatest value of its scale, where the author fixed them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub limits: [Option<f64>; 2],
    /// Whether its scale must reach zero, where the author said.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_zero: Option<bool>,
    /// Whether its scale runs backwards.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_reversed: bool,
    /// The order that its values have of their own, if that is not the order of numbers or of the alphabet.
    #[serde(skip)]
    pub(crate) order: Vec<Value>,
}

impl Channel {
    pub(crate) fn plain(kind: Kind, storage: Storage) -> Self {
        let (title, unit, period, step, domain, names_measures, order) = Default::default();
        let (pattern, limits, has_zero, is_reversed) = Default::default();
        Self {
            title,
            kind,
            storage,
            unit,
            period,
            step,
            domain,
            names_measures,
            pattern,
            limits,
            has_zero,
            is_reversed,
            order,
        }
    }

    pub(super) fn of_measures(names: Vec<Value>) -> Self {
        Self {
            title: "Measure".into(),
            names_measures: true,
            order: names,
            ..Self::plain(Kind::Nominal, Storage::Text)
        }
    }

    pub(super) fn of(chart: &Chart, field: &Field, profile: &Profile) -> Result<Self> {
        if *field == Field::default() {
            return Ok(Self::plain(Kind::Nominal, Storage::Text));
        }
        let mut channel = Self::plain(Kind::Quantitative, Storage::Number);
        let counts = matches!(field.aggregate, Some(Aggregate::Count | Aggregate::Distinct));
        let Some(Formula::Column(name)) = chart.formula(field).filter(|_| !counts) else { return Ok(channel) };
        let column = profile.column(&name)?;
        // A column named "rate_pct" may hold fractions, so only a % in the cells is written on each number.
        let named = || Name::of(&name).unit.map(|unit| if unit == "%" { "percent".into() } else { unit });
        channel.unit = column.unit.clone().or_else(named);
        if field.aggregate.is_some() {
            if column.storage == Storage::Time
                || column.kind == Kind::Temporal && field.aggregate != Some(Aggregate::Sum)
            {
                (channel.kind, channel.storage) = (Kind::Temporal, column.storage);
            } else if column.storage == Storage::Text {
                return invalid(format!("\"{name}\" holds text, so it can only be counted"));
            }
            return Ok(channel);
        }
        (channel.kind, channel.storage, channel.order) = (column.kind, column.storage, column.order.clone());
        match field.time_unit.filter(|_| column.storage == Storage::Time) {
            Some(unit) if unit.is_cyclic() => (channel.kind, channel.storage) = (Kind::Ordinal, Storage::Number),
            unit => channel.period = unit.max(column.grain.filter(|_| unit.is_none())),
        }
        Ok(channel)
    }

    /// Names the channel by a phrase, with its unit unless each number carries that.
    pub(super) fn name(&mut self, phrase: &str) {
        let unit = self
            .unit
            .as_ref()
            .filter(|unit| !format::is_attached(unit))
            .map(|unit| if unit == "percent" { "%" } else { unit });
        self.title = capitalized(phrase) + &unit.map(|unit| format!(" ({unit})")).unwrap_or_default();
    }

    /// Whether it holds amounts, and not years, codes or words.
    pub fn is_amount(&self) -> bool {
        self.storage == Storage::Number && self.kind == Kind::Quantitative
    }

    /// Whether its values have an order that a reader expects to see.
    pub fn is_ordered(&self) -> bool {
        self.kind != Kind::Nominal || self.names_measures
    }

    /// One of its values as a reader sees it.
    pub fn label(&self, value: &Value) -> String {
        let amount = |number: f64| {
            // Categories must not round to the same label.
            let is_exact =
                (self.domain.is_some() || self.step.is_some()) && number.abs() < 1e15 && number.to_string().len() < 14;
            format::with_unit(
                if is_exact { format::grouped(&number.to_string()) } else { format::value(number) },
                self.unit.as_deref(),
            )
        };
        match value {
            Value::Time(time) => {
                // A saved pattern may have been edited into one that cannot be written.
                let own = self.pattern.as_ref().and_then(|pattern| {
                    let mut text = String::new();
                    table::datetime(*time).format(pattern).write_to(&mut text).ok().map(|()| text)
                });
                own.unwrap_or_else(|| format::date(*time, self.period))
            }
            Value::Number(start) if self.step.is_some() => {
                format!("{}–{}", amount(*start), amount(self.bin_end(*start)))
            }
            Value::Number(number) if self.is_amount() => amount(*number),
            other => other.to_string(),
        }
    }

    /// The same for a value that is not the lower edge of a bin, such as the end of a scale.
    pub(crate) fn point_label(&self, value: &Value) -> String {
        Self { step: None, ..self.clone() }.label(value)
    }

    /// A number on its scale as one of its values.
    pub(crate) fn value(&self, number: f64) -> Value {
        if self.storage == Storage::Time { Value::Time(number as i64) } else { number.into() }
    }

    /// The place of each of its categories.
    pub(crate) fn places(&self) -> HashMap<Value, usize> {
        self.domain.iter().flatten().cloned().zip(0..).collect()
    }

    /// The upper edge of the bin with this lower edge.
    pub(crate) fn bin_end(&self, start: f64) -> f64 {
        let (end, step) = (start + self.step.unwrap_or(0.0), self.step.unwrap_or(0.0));
        if end.abs() < step * 1e-9 { 0.0 } else { format::clean(end) }
    }
}
