//! The definition of one channel of a view.

use serde_json::Value as Json;
use table::{Aggregate, Kind, Storage, Value};

use super::bin::Bins;
use super::js::{Js, Path, Row};
use super::time::{self, Unit};
use super::{aggregate, known, refuse, wrong};
use crate::Result;

/// A field, or a constant in the units of the data, on a channel.
#[derive(Debug, Clone)]
pub(super) struct Definition {
    /// The channel, with `fill` and `stroke` called `color`.
    pub channel: String,
    pub json: Json,
    pub path: Option<Path>,
    pub kind: Kind,
    pub aggregate: Option<String>,
    pub unit: Option<Unit>,
    bins: Option<Bins>,
    /// The width of its bins.
    pub step: Option<f64>,
}

/// Whether a channel holds a field or a datum, and not a plain value.
pub(super) fn is_data(json: &Json) -> bool {
    ["field", "aggregate", "datum"].iter().any(|key| !json[key].is_null())
}

fn kind(json: &Json) -> Result<Kind> {
    let is_date = json["datum"].is_object() && json["datum"]["expr"].is_null();
    let is_amount = !json["aggregate"].is_null() || is_binned(json) || json["datum"].is_number();
    Ok(match (json["type"].as_str().map(str::to_lowercase).as_deref(), json["scale"]["type"].as_str()) {
        (Some("quantitative" | "q"), _) => Kind::Quantitative,
        (Some("temporal" | "t"), _) => Kind::Temporal,
        (Some("ordinal" | "o"), _) => Kind::Ordinal,
        (Some("nominal" | "n"), _) => Kind::Nominal,
        (Some(other), _) => return refuse(format!("the type \"{other}\"")),
        _ if json["sort"].is_array() => Kind::Ordinal,
        _ if !json["timeUnit"].is_null() || is_date => Kind::Temporal,
        (_, Some("time" | "utc")) => Kind::Temporal,
        (_, Some("linear" | "log" | "sqrt" | "pow" | "symlog")) => Kind::Quantitative,
        _ if is_amount => Kind::Quantitative,
        _ => Kind::Nominal,
    })
}

fn is_binned(json: &Json) -> bool {
    !json["bin"].is_null() && json["bin"] != false
}

impl Definition {
    pub fn new(channel: &str, json: &Json) -> Result<Self> {
        known(json, "field", "property of a channel")?;
        let aggregate = match &json["aggregate"] {
            Json::Object(_) => return refuse("the aggregate argmin or argmax"),
            name => name.as_str().map(str::to_owned),
        };
        aggregate.iter().try_for_each(|name| aggregate::of(name, &[]).map(drop))?;
        if !json["field"].is_null() && !json["field"].is_string() {
            return refuse("a repeated field");
        }
        let (path, unit) = (json["field"].as_str().map(Path::new), Unit::parse(&json["timeUnit"])?);
        let mut kind = kind(json)?;
        if !matches!(kind, Kind::Quantitative) && aggregate.as_deref().is_some_and(|name| name == "count") {
            kind = Kind::Quantitative;
        }
        Ok(Self { channel: channel.into(), json: json.clone(), path, kind, aggregate, unit, bins: None, step: None })
    }

    /// Whether the data hold the edges of the bins already.
    pub fn is_prebinned(&self) -> bool {
        self.json["bin"] == "binned" || self.json["bin"]["binned"] == true
    }

    /// Finds its bins, and makes sure that its field exists.
    pub fn fit(&mut self, rows: &[Row]) -> Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| self.aggregate.as_deref() != Some("count")) else {
            return Ok(());
        };
        if !rows.is_empty()
            && rows.iter().all(|row| path.get(row) == Js::Undefined)
            && !["tooltip", "href", "order"].contains(&&*self.channel)
        {
            let own = Vec::from_iter(rows[0].keys().take(12).map(|name| format!("\"{name:.60}\"")));
            return wrong(format!("no row has the field \"{}\"; the first has {}", path.name(), own.join(", ")));
        } else if is_binned(&self.json) && !self.is_prebinned() {
            if self.storage() == Storage::Time {
                return refuse("bins of dates");
            }
            let most = if ["x", "y"].contains(&&*self.channel) { 10.0 } else { 6.0 };
            self.bins = Some(Bins::new(&self.json["bin"], rows.iter().filter_map(|row| path.get(row).amount()), most)?);
            self.step = self.bins.map(|bins| bins.step);
        }
        Ok(())
    }

    /// Whether its scale has categories.
    pub fn is_discrete(&self) -> bool {
        let is_position = ["x", "y", "x2", "y2", "size", "theta"].contains(&&*self.channel);
        matches!(self.kind, Kind::Nominal | Kind::Ordinal)
            || matches!(self.json["scale"]["type"].as_str(), Some("band" | "point" | "ordinal"))
            || !is_position && (self.step.is_some() || self.channel != "color")
    }

    /// Whether it is an amount that bars can grow along.
    pub fn is_measure(&self) -> bool {
        self.kind == Kind::Quantitative && !self.is_discrete() && !is_binned(&self.json)
    }

    pub fn storage(&self) -> Storage {
        match self.kind {
            _ if self.unit.is_some() && self.aggregate.is_none() => Storage::Time,
            Kind::Temporal => Storage::Time,
            _ if self.kind == Kind::Quantitative || self.step.is_some() || self.aggregate.is_some() => Storage::Number,
            _ => Storage::Text,
        }
    }

    pub fn raw(&self, row: &Row) -> Js {
        self.path.as_ref().map_or(Js::Null, |path| path.get(row))
    }

    /// A value of the data or of the specification as it stands on this channel. One that a continuous scale has no
    /// place for is null.
    pub fn value(&self, raw: &Js) -> Result<Value> {
        let value = match self.storage() {
            Storage::Text => return Ok(raw.category()),
            Storage::Time => time::strict(raw)?
                .and_then(|time| self.unit.as_ref().map_or(Some(time), |unit| unit.floor(time)))
                .map(Value::Time),
            Storage::Number => Some(raw.number())
                .filter(|number| number.is_finite() && !raw.is_nothing())
                .and_then(|number| match self.bins {
                    Some(bins) => raw.amount().and_then(|number| bins.floor(number)),
                    None => Some(number),
                })
                .map(Value::from),
        };
        Ok(value.unwrap_or_else(|| if self.is_discrete() { "null".into() } else { Value::Null }))
    }

    /// The same for a value in a domain or an order.
    pub fn literal(&self, json: &Json) -> Result<Value> {
        match self.storage() {
            Storage::Time => Ok(time::literal(json, self.unit.as_ref()).map_or(Value::Null, Value::Time)),
            Storage::Number => Ok(Js::from(json).amount().map_or(Value::Null, Value::from)),
            Storage::Text => self.value(&json.into()),
        }
    }

    pub fn title(&self) -> String {
        let (json, name) = (&self.json, self.path.as_ref().map(Path::name).unwrap_or_default());
        let own = ["axis", "legend", "header"]
            .iter()
            .map(|guide| &json[guide]["title"])
            .chain([&json["title"]])
            .find_map(super::words);
        own.filter(|title| !title.trim().is_empty()).unwrap_or_else(|| match (self.aggregate.as_deref(), &self.unit) {
            (Some("count"), _) => "Count of records".into(),
            (Some(operation), _) => format!("{} of {name}", crate::naming::capitalized(operation)),
            (_, Some(unit)) => format!("{name} ({})", unit.name()),
            _ => name,
        })
    }

    /// As one of our own fields, which tells readers of the plot what was summed up.
    pub fn field(&self) -> crate::Field {
        let name = self.aggregate.as_deref().map(|name| if name == "average" { "mean" } else { name });
        let aggregate = name.and_then(|name| serde_json::from_value::<Aggregate>(name.into()).ok());
        crate::Field { column: self.path.as_ref().map(Path::name), aggregate, ..Default::default() }
    }
}
