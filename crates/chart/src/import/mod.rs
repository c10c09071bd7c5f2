//! Vega-Lite specifications as plots.
//!
//! Every key of a specification is either followed, known only to style the picture, or refused by name; the lists are
//! in `data/vega-lite.txt`. Values follow Vega's own rules and not those of our tables, so that they are the author's.

mod aggregate;
mod assemble;
mod bin;
mod colors;
mod data;
mod evaluate;
mod expression;
mod facet;
mod field;
mod js;
mod layer;
mod predicate;
mod report;
mod scale;
mod time;
mod transform;
mod view;

pub use data::check_json_size;
use js::Row;
use predicate::Parameters;
pub use report::Origin;
use serde_json::{Value as Json, json};
use view::View;

use crate::{Error, Plot, Result};

const MOST_LAYERS: usize = 50;
const MOST_MARKS: usize = 1_000_000;

/// Gives the text of the file or address that a specification names for its data, or says why not.
pub type Loader<'a> = &'a dyn Fn(&str) -> Result<String, String>;

fn refuse<T>(feature: impl Into<String>) -> Result<T> {
    Err(Error::Unsupported(feature.into()))
}

fn wrong<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::Spec(cause.into()))
}

/// The items of an array, or a lone value as one.
fn items(json: &Json) -> &[Json] {
    match json {
        Json::Array(items) => items,
        Json::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// A text, or the lines of one.
fn words(json: &Json) -> Option<String> {
    let lines = items(json).iter().map(Json::as_str).collect::<Option<Vec<_>>>()?;
    (!lines.is_empty()).then(|| lines.join(" "))
}

/// Refuses the first key of an object that is not in a list.
fn known(json: &Json, list: &str, what: &str) -> Result<()> {
    let is_listed = |key: &str| {
        table::list(include_str!("../../data/vega-lite.txt"), list)
            .any(|entry| key == entry || entry.strip_suffix('*').is_some_and(|start| key.starts_with(start)))
    };
    let unknown = json.as_object().into_iter().flatten().find(|(key, value)| !is_listed(key) && !value.is_null());
    unknown.map_or(Ok(()), |(key, _)| refuse(format!("the {what} \"{key}\"")))
}

/// What a view takes over from those around it.
struct Inherited<'a, 'r> {
    rows: Option<&'r [Row]>,
    transforms: Vec<&'a Json>,
    encoding: Json,
}

struct Reader<'a> {
    spec: &'a Json,
    loader: Loader<'a>,
    parameters: Parameters,
    views: Vec<View>,
    /// The cells of the views so far, each of which holds its own copy of its rows.
    cells: usize,
}

/// The views directly inside one.
fn inner(view: &Json) -> impl Iterator<Item = &Json> {
    items(&view["layer"]).iter().chain(items(&view["spec"]))
}

impl Reader<'_> {
    fn survey(&mut self, view: &Json) -> Result<()> {
        known(view, "view", "key")?;
        let mut resolved = view["resolve"]["scale"].as_object().into_iter().flatten();
        if let Some((channel, _)) = resolved.find(|(_, way)| *way == "independent") {
            return refuse(format!("independent scales on {channel}"));
        }
        self.parameters.add(view)?;
        inner(view).try_for_each(|inner| self.survey(inner))
    }

    fn read(&mut self, view: &Json, outer: &Inherited) -> Result<()> {
        let own = view
            .get("data")
            .filter(|data| !data.is_null())
            .map(|data| data::load(data, &self.spec["datasets"], self.loader))
            .transpose()?;
        let mut all = Inherited {
            rows: own.as_deref().or(outer.rows),
            transforms: outer.transforms.clone(),
            encoding: outer.encoding.clone(),
        };
        if own.is_some() {
            if ["row", "column", "facet"].iter().any(|facet| !all.encoding[facet].is_null()) {
                return refuse("data of its own inside a facet");
            }
            all.transforms.clear();
        }
        if !view["transform"].is_null()
            && ["row", "column", "facet"].iter().any(|facet| !all.encoding[facet].is_null())
            && items(&view["transform"]).iter().any(|step| step["filter"].is_null() && step["calculate"].is_null())
        {
            return refuse("a transform other than filter or calculate inside a facet");
        }
        all.transforms.extend(items(&view["transform"]));
        let facet =
            if view["facet"]["field"].is_null() { view["facet"].clone() } else { json!({"facet": view["facet"]}) };
        for (channel, json) in [&facet, &view["encoding"]].into_iter().flat_map(Json::as_object).flatten() {
            match (all.encoding[channel].as_object_mut(), json.as_object()) {
                (Some(shared), Some(own)) if !own.contains_key("value") => shared.extend(own.clone()),
                _ => all.encoding[channel] = json.clone(),
            }
        }
        if view["mark"].is_null() || !view["layer"].is_null() {
            return inner(view).try_for_each(|inner| self.read(inner, &all));
        } else if self.views.len() == MOST_LAYERS {
            return wrong("it has more than the limit of 50 layers");
        }
        let mut unit = View::new(&view["mark"], &all.encoding, &self.spec["config"], &self.parameters)?;
        let transforms = all.transforms;
        let Some(rows) = own.or_else(|| outer.rows.map(<[Row]>::to_vec)) else { return wrong("it has no data") };
        unit.run(rows, &transforms, &self.parameters)?;
        self.cells += data::cells(&unit.rows);
        data::check_cells(self.cells)?;
        self.views.push(unit);
        if self.views.iter().map(|view| view.records.len()).sum::<usize>() > MOST_MARKS {
            return wrong("it has more than the limit of a million marks; aggregate or filter its rows");
        }
        Ok(())
    }
}

impl Plot {
    /// Plots a Vega-Lite specification in its first state, or refuses by name what it cannot draw.
    pub fn from_vega_lite(spec: &Json, loader: Loader) -> Result<Self> {
        if spec["$schema"].as_str().is_some_and(|schema| schema.contains("/vega/")) && !spec["marks"].is_null() {
            return refuse("a Vega specification, as opposed to a Vega-Lite one,");
        }
        let mut reader = Reader { spec, loader, parameters: Parameters::default(), views: Vec::new(), cells: 0 };
        reader.survey(spec)?;
        reader.read(spec, &Inherited { rows: None, transforms: Vec::new(), encoding: json!({}) })?;
        if reader.views.is_empty() {
            return wrong("it has no mark");
        }
        assemble::plot(spec, reader.views, &reader.parameters)
    }
}
