//! One mark with its encodings, run against its rows.

use indexmap::IndexMap;
use scene::Color;
use serde_json::{Map, Value as Json};
use table::{Storage, Value};

use super::field::{Definition, is_data};
use super::js::{Js, Row};
use super::predicate::Parameters;
use super::{aggregate, data, items, known, refuse, transform, wrong};
use crate::Result;

/// What one mark stands for.
pub(super) struct Record {
    /// One for each definition.
    pub values: Vec<Value>,
    /// The rows behind it.
    pub members: Vec<usize>,
}

pub(super) struct View {
    /// The mark's name.
    pub mark: String,
    /// Its properties, over those that the configuration gives.
    pub properties: Json,
    /// The channels with plain values, each with any conditions that are still open.
    constants: Map<String, Json>,
    pub definitions: Vec<Definition>,
    pub rows: Vec<Row>,
    pub records: Vec<Record>,
}

/// A channel as it first stands: conditions that hold for all rows or for none are resolved.
fn first_state(json: &Json, parameters: &Parameters) -> Result<Json> {
    let mut channel = json.clone();
    let conditions = channel.as_object_mut().and_then(|fields| fields.shift_remove("condition")).unwrap_or_default();
    let mut open = Vec::new();
    for condition in items(&conditions) {
        match parameters.settled(condition.get("test").unwrap_or(condition)) {
            Some(false) => {}
            Some(true) => {
                channel = condition.clone();
                channel.as_object_mut().iter_mut().for_each(|fields| {
                    fields.retain(|key, _| !["param", "selection", "empty", "test"].contains(&&**key))
                });
                break;
            }
            None => open.push(condition.clone()),
        }
    }
    if !open.is_empty() && (is_data(&channel) || open.iter().any(is_data)) {
        return refuse("a condition that gives only some rows a field");
    } else if !open.is_empty() && channel.is_object() {
        channel["condition"] = open.into();
    }
    Ok(channel)
}

impl View {
    pub fn new(mark: &Json, encoding: &Json, config: &Json, parameters: &Parameters) -> Result<Self> {
        let Some(name) = mark.as_str().or(mark["type"].as_str()) else { return wrong("it has no mark") };
        known(&serde_json::json!({name: 0}), "marks", "mark")?;
        known(mark, "mark", "property of a mark")?;
        known(encoding, "encoding", "channel")?;
        let layers = [&config["mark"], &config[name], mark].into_iter().flat_map(Json::as_object).flatten();
        let properties = layers.map(|(key, value)| (key.clone(), value.clone())).collect();
        let mut view = Self {
            mark: name.into(),
            properties,
            constants: Map::new(),
            definitions: Vec::new(),
            rows: Vec::new(),
            records: Vec::new(),
        };
        for (channel, all) in encoding.as_object().into_iter().flatten() {
            for json in items(all).iter().filter(|json| json.is_object()) {
                let json = first_state(json, parameters)?;
                match &**channel {
                    "tooltip" if json["content"].is_string() => {}
                    "fill" | "stroke" if is_data(&json) => view.definitions.push(Definition::new("color", &json)?),
                    _ if is_data(&json) => view.definitions.push(Definition::new(channel, &json)?),
                    "x" | "y" | "x2" | "y2" | "theta" | "theta2" if json.get("value").is_some() => {
                        return refuse(format!("{channel} in pixels"));
                    }
                    _ => drop(view.constants.insert(channel.clone(), json)),
                }
            }
        }
        // The end of a range is of the same type as its start.
        for (start, end) in [("x", "x2"), ("y", "y2")] {
            if let (Some(start), Some(end)) = (view.place(start), view.place(end)) {
                view.definitions[end].kind = view.definitions[start].kind;
            }
        }
        Ok(view)
    }

    pub fn place(&self, channel: &str) -> Option<usize> {
        self.definitions.iter().position(|definition| definition.channel == channel)
    }

    pub fn get(&self, channel: &str) -> Option<&Definition> {
        self.place(channel).map(|place| &self.definitions[place])
    }

    /// Transforms the rows, and makes a record of each or, with any aggregate, of each group.
    pub fn run(&mut self, mut rows: Vec<Row>, transforms: &[&Json], parameters: &Parameters) -> Result<()> {
        for definition in self.definitions.iter().filter(|definition| definition.storage() == Storage::Time) {
            let is_made = |step: &&Json| definition.path.as_ref().is_some_and(|path| step["as"] == path.name());
            definition
                .path
                .iter()
                .filter(|_| !transforms.iter().any(is_made))
                .try_for_each(|path| data::parse(&mut rows, path, "date"))?;
        }
        let rows = transforms.iter().try_fold(rows, |rows, step| transform::apply(rows, step, parameters))?;
        self.definitions.iter_mut().try_for_each(|definition| definition.fit(&rows))?;

        // A box sums up its measure by itself.
        let is_box = self.mark == "boxplot";
        let is_summed = |definition: &Definition| {
            definition.aggregate.is_some() || is_box && (definition.is_measure() || definition.channel == "tooltip")
        };
        let is_grouped = self.definitions.iter().any(is_summed);
        let key = |definition: &Definition, row: &Row| match &definition.json["datum"] {
            _ if is_summed(definition) => Ok(Value::Null),
            Json::Null => definition.value(&definition.raw(row)),
            datum if datum["expr"].is_null() => definition.literal(datum),
            datum => definition.value(&parameters.resolve(datum)?),
        };
        let mut groups = IndexMap::<(usize, Vec<Value>), Vec<usize>, foldhash::fast::RandomState>::default();
        for (at, row) in rows.iter().enumerate() {
            let values = self.definitions.iter().map(|definition| key(definition, row)).collect::<Result<_>>()?;
            groups.entry((if is_grouped { 0 } else { at }, values)).or_default().push(at);
        }
        for ((_, mut values), members) in groups {
            for (value, definition) in values.iter_mut().zip(&self.definitions) {
                if let Some(operation) = &definition.aggregate {
                    let column: Vec<Js> = members.iter().map(|&at| definition.raw(&rows[at])).collect();
                    *value = definition.value(&aggregate::of(operation, &column)?)?;
                }
            }
            self.records.push(Record { values, members });
        }
        self.rows = rows;
        Ok(())
    }

    /// For each record, the plain value of the first of some channels that has one, or else of such a property of the mark.
    pub fn constant(&self, channels: &[&str], parameters: &Parameters) -> Result<Vec<Js>> {
        let json = channels.iter().find_map(|channel| self.constants.get(*channel)).unwrap_or(&Json::Null);
        let property = channels.iter().find_map(|name| self.properties.get(name).filter(|value| !value.is_null()));
        let usual = parameters.resolve(json.get("value").or(property).unwrap_or(&Json::Null))?;
        let condition = |condition: &Json| {
            Ok((parameters.test(condition.get("test").unwrap_or(condition))?, parameters.resolve(&condition["value"])?))
        };
        let conditions = items(&json["condition"]).iter().map(condition).collect::<Result<Vec<_>>>()?;
        if !conditions.is_empty() && self.definitions.iter().any(|definition| definition.aggregate.is_some()) {
            return refuse("a condition on aggregated rows");
        }
        let of = |record: &Record| {
            for (test, value) in &conditions {
                if test(&self.rows[record.members[0]])? {
                    return Ok(value.clone());
                }
            }
            Ok(usual.clone())
        };
        self.records.iter().map(of).collect()
    }

    /// The colour of each record where no field gives it.
    pub fn fills(&self, parameters: &Parameters) -> Result<Vec<Option<Color>>> {
        let is_stroked = ["line", "rule", "point"].contains(&&*self.mark) && self.properties["filled"] != true;
        let channels = if is_stroked { ["stroke", "color", "fill"] } else { ["fill", "color", "stroke"] };
        let channels = &channels[..if self.mark == "point" { 3 } else { 2 }];
        Ok(self.constant(channels, parameters)?.iter().map(|color| color.text().parse().ok()).collect())
    }
}
