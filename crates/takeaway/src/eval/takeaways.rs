//! Fits the model to people's distributions of types, and scores it and other readers against them.

use std::path::Path;

use chart::{Arrangement, Chart, Field, Mark, Plot};
use indexmap::IndexMap;
use serde::Serialize;
use stats::Likeness;
use table::{Aggregate, Kind, ReadOptions, Table};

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

fn records(path: &Path) -> Result<Vec<IndexMap<String, String>>> {
    let broken = |error: csv::Error| Error::file(path, error);
    csv::Reader::from_path(path).map_err(broken)?.deserialize().collect::<Result<_, _>>().map_err(broken)
}

impl Study {
    fn read(data: &Path) -> Result<Self> {
        let path = super::files(data, "distributions.csv")?.remove(0);
        let mut counts = IndexMap::new();
        for record in records(&path)? {
            let cell = |name: &str| {
                record.get(name).cloned().ok_or_else(|| Error::file(&path, format!("it has no column {name}")))
            };
            let mut row = Counts::default();
            for (count, name) in row.iter_mut().zip(TYPES.into_iter().chain(["other"])) {
                *count = f64::from(
                    cell(name)?
                        .trim()
                        .parse::<u32>()
                        .map_err(|_| Error::file(&path, format!("{name} must hold counts")))?,
                );
            }
            counts.insert([cell("reader")?, cell("layout")?, cell("chart")?], row);
        }
        let types = ["chart", "group", "element"].map(|name| (name.to_owned(), Kind::Nominal)).into();
        let table = Table::open(&path.with_file_name("stimuli.csv"), &ReadOptions { types, ..ReadOptions::default() })?;
        let mut charts = table
            .run(&table::Query { keys: vec![table::Key::Value("chart".into())], ..Default::default() })?
            .columns
            .remove(0);
        let stimulus = |name: table::Value| {
            let mut chart = Chart::new(Mark::Bar, Field::of("element"), Field::aggregated(Aggregate::Sum, "value"));
            chart.layers[0].encoding.color = Some(Field::of("group"));
            chart.sort = Some(chart::Sort { by: chart::Axis::X, order: chart::Order::Asc, limit: None });
            chart.transforms.push(chart::Transform::Filter(table::Filter(vec![vec![table::Condition::new(
                "chart",
                table::Op::Equal,
                name,
            )]])));
            chart.plot(&table)
        };
        charts.sort();
        Ok(Self { counts, stimuli: charts.into_iter().map(stimulus).collect::<Result<_, _>>()? })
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
