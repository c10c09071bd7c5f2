//! Fits the model to people's distributions of types, and scores it and other readers against them.

use std::path::Path;

use chart::{Arrangement, Axis, Chart, Field, Mark, Order, Plot, Sort, Transform};
use indexmap::IndexMap;
use serde::Serialize;
use stats::Likeness;
use table::{Aggregate, Condition, Key, Kind, Op, Query, ReadOptions, Table, Value};

use crate::predict::bars::Bars;
use crate::predict::model::{self, Example, Types};
use crate::{Error, Model, Result, Sheet, TYPES, read};

/// The count of each type, and then of other takeaways.
type Counts = [f64; 13];

/// The counts by reader, layout and chart, and the charts.
struct Study {
    counts: IndexMap<[String; 3], Counts>,
    stimuli: Vec<Plot>,
}

/// A table in which some columns are names, whatever they look like.
fn open(path: &Path, names: [&str; 3]) -> Result<Table> {
    let types = names.map(|name| (name.to_owned(), Kind::Nominal)).into();
    Ok(Table::open(path, &ReadOptions { types, ..ReadOptions::default() })?)
}

fn columns<'a>(table: &Table, names: impl IntoIterator<Item = &'a str>) -> table::Result<Vec<Vec<Value>>> {
    let keys = names.into_iter().map(|name| Key::Value(name.into())).collect();
    Ok(table.run(&Query { keys, ..Query::default() })?.columns)
}

fn counts(path: &Path) -> Result<IndexMap<[String; 3], Counts>> {
    let names = ["reader", "layout", "chart"];
    let found = columns(&open(path, names)?, names.into_iter().chain(TYPES).chain(["other"]))
        .map_err(|error| Error::file(path, error))?;
    let (mut all, (labels, numbers)) = (IndexMap::new(), found.split_at(names.len()));
    for row in 0..found[0].len() {
        let [reader, layout, chart] = [0, 1, 2].map(|column| labels[column][row].to_string());
        let wrong = |cause: &str| Error::file(path, format!("the row of {reader}, {layout}, {chart} {cause}"));
        let count = |column: &Vec<Value>| column[row].number().filter(|count| *count >= 0.0 && count.fract() == 0.0);
        let own = numbers.iter().map(count).collect::<Option<Vec<f64>>>().and_then(|own| Counts::try_from(own).ok());
        let own = own.ok_or_else(|| wrong("must hold a count under each type"))?;
        let reader = if reader.eq_ignore_ascii_case("human") { "human".into() } else { reader.clone() };
        if all.insert([reader, layout.to_lowercase(), chart.to_lowercase()], own).is_some() {
            return Err(wrong("is there twice"));
        }
    }
    // A slip in a name would otherwise leave a layout out of the scores without a word.
    for [_, layout, _] in all.keys().filter(|[reader, ..]| reader == "human") {
        let pooled = all.get(&["human", layout, "pooled"].map(str::to_owned));
        if Arrangement::ALL.iter().all(|(name, _)| name != layout) {
            return Err(Error::file(path, format!("\"{layout}\" is not adjacent, overlaid, stacked or vertical")));
        } else if pooled.is_none_or(|counts| *counts == Counts::default()) {
            return Err(Error::file(
                path,
                format!("the layout {layout} has no counts whose reader is human and whose chart is pooled"),
            ));
        }
    }
    Ok(all)
}

fn stimuli(path: &Path) -> Result<Vec<Plot>> {
    let table = open(path, ["chart", "group", "element"])?;
    let mut names = columns(&table, ["chart"]).map_err(|error| Error::file(path, error))?.remove(0);
    names.sort();
    names.dedup();
    let stimulus = |name: Value| {
        let mut chart = Chart::new(Mark::Bar, Field::of("element"), Field::aggregated(Aggregate::Sum, "value"));
        chart.layers[0].encoding.color = Some(Field::of("group"));
        chart.sort = Some(Sort { by: Axis::X, order: Order::Asc, limit: None });
        chart.transforms.push(Transform::Filter(Condition::new("chart", Op::Equal, name.clone()).into()));
        let plot = chart.plot(&table).map_err(|error| Error::file(path, error))?;
        let is_whole = !name.is_null() && plot.rows().len() > 1 && plot.notes().is_empty();
        Some(plot).filter(|_| is_whole).ok_or_else(|| {
            Error::file(
                path,
                format!("the chart \"{name}\" must have several bars, and no cell that is empty or unreadable"),
            )
        })
    };
    names.into_iter().map(stimulus).collect()
}

impl Study {
    fn read(data: &Path) -> Result<Self> {
        let path = super::files(data, "distributions.csv")?.remove(0);
        Ok(Self { counts: counts(&path)?, stimuli: stimuli(&path.with_file_name("stimuli.csv"))? })
    }

    fn get(&self, reader: &str, layout: &str, chart: &str) -> Option<&Counts> {
        self.counts.get(&[reader, layout, chart].map(str::to_owned))
    }

    fn drawn(&self, layout: Arrangement) -> impl Iterator<Item = Plot> {
        self.stimuli.iter().filter_map(move |plot| plot.rearranged(layout, false))
    }

    /// For each layout that people read: the types' features, averaged over its charts, and people's counts.
    fn examples(&self, data: &Path) -> Result<Vec<(Arrangement, Example)>> {
        let example = |(name, layout): (&str, Arrangement)| {
            let counts = self.get("human", name, "pooled")?;
            let each: Vec<Types> = self
                .drawn(layout)
                .filter_map(|plot| Some(Bars::new(&plot, &plot.scene(), &Sheet::of_plot(&plot))?.candidates().1))
                .collect();
            let mean = |kind: usize| {
                let own: Vec<model::Vector> = each.iter().filter_map(|types| types[kind]).collect();
                (!own.is_empty()).then(|| {
                    std::array::from_fn(|at| own.iter().map(|features| features[at]).sum::<f64>() / own.len() as f64)
                })
            };
            (!each.is_empty()).then(|| (layout, (std::array::from_fn(mean), std::array::from_fn(|kind| counts[kind]))))
        };
        let examples: Vec<_> = Arrangement::ALL.into_iter().filter_map(example).collect();
        if examples.is_empty() {
            Err(Error::file(
                data,
                "it has no row whose reader is human and whose chart is pooled, or no charts in groups",
            ))
        } else {
            Ok(examples)
        }
    }
}

/// Fits a model to the `distributions.csv` and `stimuli.csv` under `data`.
pub fn train(data: &Path) -> Result<Model> {
    let examples = Study::read(data)?.examples(data)?;
    Ok(Model::fit(&Vec::from_iter(examples.iter().map(|(_, example)| example))))
}

/// Each reader's scores in each layout.
type Scores = IndexMap<String, IndexMap<&'static str, Likeness>>;

/// The scores of the model, and of the other readers in the data.
#[derive(Debug, Clone, Serialize)]
pub struct TakeawayScores {
    /// The number of weights that are fitted.
    pub parameters: usize,
    /// The mean distance from people, with each layout predicted by weights that were fitted without it.
    pub held_out_tvd: f64,
    /// Against people.
    pub against_people: Scores,
    /// Between a reader's takeaways from the first and from the second chart.
    pub between_charts: Scores,
}

/// Scores what [`read`] predicts, and every other reader in the data, against people.
pub fn evaluate_takeaways(model: &Model, data: &Path) -> Result<TakeawayScores> {
    let study = Study::read(data)?;
    let (examples, mut against_people, mut between_charts) = (study.examples(data)?, Scores::new(), Scores::new());
    let total = |rows: Vec<Counts>| -> Counts {
        std::array::from_fn(|kind| rows.iter().map(|row| row[kind] / row.iter().sum::<f64>()).sum())
    };
    let predict = |model: &Model, layout| {
        total(
            study
                .drawn(layout)
                .map(|plot| read(&plot, &plot.scene(), model, 0).types)
                .map(|types| std::array::from_fn(|kind| types[kind]))
                .collect(),
        )
    };
    for (layout, _) in &examples {
        let (name, others) = (layout.name(), Vec::from_iter(examples.iter().filter(|(other, _)| other != layout)));
        let people = |layout: &Arrangement| study.get("human", layout.name(), "pooled").copied().unwrap_or_default();
        let blind = Model::fit(&Vec::from_iter(others.iter().map(|(_, example)| example)));
        let mut readers = vec![
            ("chartsight, layout left out".to_owned(), predict(&blind, *layout)),
            ("chartsight, as trained".into(), predict(model, *layout)),
        ];
        readers.extend((!others.is_empty()).then(|| {
            ("people in the other layouts".into(), total(others.iter().map(|(other, _)| people(other)).collect()))
        }));
        for ([reader, _, chart], counts) in study.counts.iter().filter(|([_, own, _], _)| own == name) {
            match (&**chart, study.get(reader, name, "2")) {
                ("pooled", _) if reader != "human" => readers.push((reader.clone(), *counts)),
                ("1", Some(second)) => between_charts
                    .entry(reader.clone())
                    .or_default()
                    .extend(Likeness::of(counts, second).map(|one| (name, one))),
                _ => {}
            }
        }
        readers.into_iter().for_each(|(reader, counts)| {
            against_people
                .entry(reader)
                .or_default()
                .extend(Likeness::of(&people(layout), &counts).map(|one| (name, one)))
        });
    }
    let held_out_tvd = against_people[0].values().map(|likeness| likeness.tvd).sum::<f64>() / examples.len() as f64;
    Ok(TakeawayScores { parameters: model::FEATURES.len(), held_out_tvd, against_people, between_charts })
}
