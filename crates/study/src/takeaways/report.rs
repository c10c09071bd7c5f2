//! Variety, accuracy, likeness to people, and what moves a reader.

use std::collections::BTreeMap;

use serde_json::json;
use stats::{Estimate, Likeness};

use super::coding::{Coded, read, type_name};
use crate::records::{Group, PEOPLE, Records, Status};
use crate::report::{Section, Tally, decimal, figure, percent, spanned};
use crate::{Report, Result};

/// The count of each type, and then of other takeaways.
type Counts = [f64; 13];

/// For one layout, from the paper's figures and its Tables 3 to 5, 7, 8 and 10.
struct Published {
    layout: &'static str,
    people: [u8; 13],
    /// Zero-shot and one-shot: the percentages accurate and ambiguous, the TVD from people, and precision@3.
    models: [[f64; 4]; 2],
    /// The TVD between the two charts for people and for GPT-4, and for GPT-4 between data and between contexts.
    moves: [f64; 4],
}

const PUBLISHED: [Published; 4] = [
    Published {
        layout: "adjacent",
        people: [61, 9, 24, 27, 18, 0, 0, 1, 19, 9, 50, 55, 0],
        models: [[68.33, 15.0, 0.3456, 83.33], [70.0, 3.33, 0.2090, 100.0]],
        moves: [0.2120, 0.4333, 0.2167, 0.3333],
    },
    Published {
        layout: "overlaid",
        people: [74, 23, 69, 34, 6, 4, 0, 0, 14, 6, 27, 21, 0],
        models: [[80.0, 15.0, 0.5278, 33.33], [65.0, 5.0, 0.3778, 33.33]],
        moves: [0.2661, 0.4333, 0.2333, 0.5],
    },
    Published {
        layout: "stacked",
        people: [88, 13, 61, 15, 15, 2, 0, 0, 14, 2, 33, 26, 0],
        models: [[21.67, 18.33, 0.3699, 66.67], [51.67, 3.33, 0.2903, 66.67]],
        moves: [0.0998, 0.6333, 0.6333, 0.4667],
    },
    Published {
        layout: "vertical",
        people: [83, 10, 30, 8, 14, 8, 0, 0, 34, 8, 37, 48, 0],
        models: [[56.67, 3.33, 0.2167, 66.67], [73.33, 0.0, 0.3679, 100.0]],
        moves: [0.3542, 0.5, 0.2167, 0.4833],
    },
];
const PUBLISHED_MODELS: [[&str; 2]; 2] = [
    ["GPT-4", "ggplot2, guided, 0-shot, temperature 0"],
    ["GPT-4V", "vega-lite+image, baseline, 1-shot, temperature 0.7"],
];

fn counts<'a>(takeaways: impl Iterator<Item = &'a Coded>) -> Counts {
    let mut counts = Counts::default();
    takeaways.filter_map(|one| one.kind).for_each(|kind| counts[kind] += 1.0);
    counts
}

fn shares(counts: &Counts) -> impl Iterator<Item = (&'static str, f64)> + use<> {
    let all: f64 = counts.iter().sum();
    counts.map(|count| count / all).into_iter().enumerate().map(|(kind, share)| (type_name(kind), share))
}

/// One reader in one condition.
struct Finding<'a> {
    group: &'a Group<'a>,
    /// Accurate, inaccurate and ambiguous; the share that nobody could read; and the clusters in a reply.
    estimates: [Option<Estimate>; 5],
    takeaways: usize,
    types: Counts,
    /// Against people, and who those are.
    likeness: Option<(Likeness, &'static str)>,
    /// The mean likeness of two charts' types where they differ in context and data, in data alone, and in context alone.
    moves: [Option<[f64; 2]>; 3],
}

/// The people's types for a layout: this study's if it has any, and otherwise the published ones.
fn people(layout: &str, records: &Records, read: &[Result<Vec<Coded>, Status>]) -> Option<(Counts, &'static str)> {
    let own = records
        .counted()
        .filter(|(_, answer)| records.is_person(answer) && records.trial(answer).level("layout") == layout);
    let own = Some(counts(own.flat_map(|(at, _)| read[at].iter().flatten())))
        .filter(|counts| counts.iter().sum::<f64>() > 0.0);
    own.map(|own| (own, "this study"))
        .or(PUBLISHED.iter().find(|one| one.layout == layout).map(|one| (one.people.map(f64::from), "published")))
}

fn find<'a>(
    group: &'a Group,
    records: &Records,
    read: &[Result<Vec<Coded>, Status>],
    people: Option<(Counts, &'static str)>,
    seed: u64,
) -> Finding<'a> {
    let replies =
        || group.answers.iter().filter_map(|&at| Some((records.trial(&records.answers[at]), read[at].as_ref().ok()?)));
    let sums = |(_, all): (_, &Vec<Coded>)| {
        let count = |is: &dyn Fn(&&Coded) -> bool| all.iter().filter(is).count();
        let clusters = std::collections::BTreeSet::from_iter(all.iter().map(|one| &one.meaning)).len();
        let [right, wrong, open] = [0, 1, 2].map(|accuracy| count(&|one| one.accuracy == accuracy));
        [right, wrong, open, count(&|one| one.coder == "nobody"), clusters, all.len(), 1].map(|count| count as f64)
    };
    let estimates = Estimate::resampled(&Vec::from_iter(replies().map(sums)), 0.95, seed, |sums| {
        std::array::from_fn(|at| Some(sums[at] / sums[if at < 4 { 5 } else { 6 }]))
    });
    let mut charts = BTreeMap::<[&str; 2], Vec<&Coded>>::new();
    replies().for_each(|(trial, all)| {
        charts.entry(["context", "data"].map(|factor| trial.level(factor))).or_default().extend(all)
    });
    let charts: Vec<([&str; 2], Counts)> =
        charts.into_iter().map(|(chart, all)| (chart, counts(all.into_iter()))).collect();
    let moves = [[true, true], [false, true], [true, false]].map(|differs| {
        let pairs = charts.iter().enumerate().flat_map(|(at, one)| charts[..at].iter().map(move |other| (one, other)));
        // Where both differ, it is the charts whose context and data belong together that the paper compares.
        let meant = pairs.filter(|(one, other)| {
            [0, 1].map(|at| one.0[at] != other.0[at]) == differs && (differs != [true; 2] || one.0[0] == one.0[1])
        });
        let all: Vec<Likeness> = meant.filter_map(|(one, other)| Likeness::of(&one.1, &other.1)).collect();
        let mean = |of: fn(&Likeness) -> f64| all.iter().map(of).sum::<f64>() / all.len() as f64;
        (!all.is_empty()).then(|| [mean(|one| one.tvd), mean(|one| one.spearman.unwrap_or(f64::NAN))])
    });
    let types = counts(replies().flat_map(|(_, all)| all));
    let likeness = people
        .filter(|(_, source)| group.reader != PEOPLE || *source == "published")
        .and_then(|(people, source)| Some((Likeness::of(&people, &types)?, source)));
    Finding { group, estimates, takeaways: replies().map(|(_, all)| all.len()).sum(), types, likeness, moves }
}

impl Finding<'_> {
    /// Its factors but the experiment and the layout. People had no prompt.
    fn configuration(&self) -> &str {
        self.group
            .trial
            .condition
            .split_once(", ")
            .filter(|_| self.group.reader != PEOPLE)
            .map_or("–", |(_, rest)| rest)
    }

    fn row(&self, cells: impl IntoIterator<Item = String>) -> Vec<String> {
        [&*self.group.reader, self.group.trial.level("layout"), self.configuration()]
            .map(str::to_owned)
            .into_iter()
            .chain(cells)
            .collect()
    }
}

fn experiment(
    name: &str,
    findings: &[&Finding],
    people: &dyn Fn(&str) -> Option<(Counts, &'static str)>,
) -> Result<Section> {
    let text = "Each takeaway is coded by the parser and the evaluator. One that could not be wholly read counts as ambiguous, and is left out of the types unless its gist is plain. Clusters are the takeaways in a reply that differ in meaning. TVD, precision@3 and Spearman are against people's types. Intervals are 95%, from resampling whole replies.";
    let head = [
        "Reader",
        "Layout",
        "Configuration",
        "Accurate",
        "Ambiguous",
        "Inaccurate",
        "Not read",
        "Clusters",
        "TVD",
        "Precision@3",
        "Spearman",
    ];
    let mut section = Section::new(&format!("Experiment: {name}"), text, &head);
    let layouts = indexmap::IndexSet::<&str>::from_iter(findings.iter().map(|one| one.group.trial.level("layout")));
    let mut ranked = findings.to_vec();
    if layouts.len() == 1 {
        let accuracy = |one: &Finding| one.estimates[0].map_or(-1.0, |estimate| estimate.value);
        ranked.sort_by(|a, b| accuracy(b).total_cmp(&accuracy(a)));
        let mut places = foldhash::HashMap::<&str, usize>::default();
        let best = ranked
            .iter()
            .filter(|one| *places.entry(&one.group.reader).and_modify(|place| *place += 1).or_default() < 6);
        let best = best.map(|one| {
            (["", one.configuration(), &*one.group.reader], one.estimates[0].map(|estimate| estimate.times(100.0)))
        });
        section.figures.extend(figure::intervals(
            "Each reader's most accurate configurations",
            "Accurate (%)",
            Some([0.0, 100.0]),
            best,
        )?);
    } else {
        let names: Vec<String> = findings
            .iter()
            .map(|one| format!("{}, {}-shot", one.group.reader, one.group.trial.level("shots")))
            .collect();
        let mut series = indexmap::IndexMap::<[&str; 2], Counts>::from_iter(
            layouts.iter().filter_map(|&layout| Some(([layout, PEOPLE], people(layout)?.0))),
        );
        for (one, name) in findings.iter().zip(&names).filter(|(one, _)| one.group.reader != PEOPLE) {
            series
                .entry([one.group.trial.level("layout"), name])
                .or_default()
                .iter_mut()
                .zip(one.types)
                .for_each(|(sum, count)| *sum += count);
        }
        let bars = series.iter().flat_map(|([layout, name], counts)| {
            shares(counts).map(move |(kind, share)| ([*layout, kind, *name], share))
        });
        section.figures.extend(figure::shares(["Types of comparison by layout", "Reader"], false, 1, bars)?);
    }
    section.table.extend(ranked.iter().map(|one| {
        let ([right, wrong, open, unread, clusters], likeness) = (
            one.estimates.map(|estimate| estimate.map(|estimate| estimate.value)),
            one.likeness.map(|(likeness, _)| likeness),
        );
        let interval = if one.group.answers.len() > 2 { spanned(one.estimates[0], percent) } else { percent(right) };
        one.row([
            interval,
            percent(open),
            percent(wrong),
            percent(unread),
            decimal(clusters),
            decimal(likeness.map(|one| one.tvd)),
            percent(likeness.map(|one| one.precision_at_3)),
            decimal(likeness.and_then(|one| one.spearman)),
        ])
    }));
    for (at, [model, configuration]) in PUBLISHED_MODELS.into_iter().enumerate() {
        section.published.extend(PUBLISHED.iter().filter(|one| layouts.contains(one.layout)).map(|one| {
            let [right, open, tvd, precision] = one.models[at];
            let cells = [right, open, 100.0 - right - open].map(|part| percent(part / 100.0)).into_iter().chain([
                percent(None),
                decimal(None),
                decimal(tvd),
                percent(precision / 100.0),
                decimal(None),
            ]);
            [model, one.layout, configuration].map(str::to_owned).into_iter().chain(cells).collect()
        }));
    }
    Ok(section)
}

fn movement(findings: &[Finding]) -> Section {
    let text = "The TVD between a reader's types for two charts in one layout. People are steady from chart to chart. A reader that moves more with the context than with the data is led by the wording.";
    let mut section = Section::new(
        "What moves a reader",
        text,
        &["Reader", "Layout", "Configuration", "Between charts", "Spearman", "Other data", "Other context"],
    );
    let is_crossed = findings.iter().any(|one| one.moves[1].is_some());
    for one in findings.iter().filter(|one| one.moves[usize::from(is_crossed && one.group.reader != PEOPLE)].is_some())
    {
        section.table.push(
            one.row(
                [(0, 0), (0, 1), (1, 0), (2, 0)].map(|(kind, part)| decimal(one.moves[kind].map(|both| both[part]))),
            ),
        );
    }
    for Published { layout, moves: [people, model, data, context], .. } in &PUBLISHED {
        let rows = [
            ([PEOPLE, "–"], [Some(*people), None, None, None]),
            (PUBLISHED_MODELS[0], [Some(*model), None, Some(*data), Some(*context)]),
        ];
        section.published.extend(rows.map(|([reader, configuration], cells)| {
            [reader, layout, configuration].map(str::to_owned).into_iter().chain(cells.map(decimal)).collect()
        }));
    }
    section
}

pub(super) fn report(records: &Records, seed: u64, report: &mut Report) -> Result<()> {
    use rayon::prelude::*;
    let (read, groups) = (read(records)?, records.groups());
    let everyone = BTreeMap::from_iter(PUBLISHED.iter().map(|one| (one.layout, people(one.layout, records, &read))));
    let people = |layout: &str| everyone.get(layout).copied().flatten();
    let findings: Vec<Finding> =
        groups.par_iter().map(|group| find(group, records, &read, people(group.trial.level("layout")), seed)).collect();
    report.title = "What readers take away from bar charts".into();
    for Finding { group, estimates: [right, wrong, open, unread, clusters], takeaways, types, likeness, moves } in
        &findings
    {
        let mut rest = json!({
            "takeaways": takeaways, "types": serde_json::Value::from_iter(shares(types)), "tvd": likeness.map(|(one, _)| one.tvd), "precision_at_3": likeness.map(|(one, _)| one.precision_at_3),
            "spearman": likeness.and_then(|(one, _)| one.spearman), "people": likeness.map(|(_, source)| source),
            "tvd_between": {"charts": moves[0].map(|both| both[0]), "data": moves[1].map(|both| both[0]), "contexts": moves[2].map(|both| both[0])},
        });
        group
            .trial
            .factors
            .iter()
            .filter(|(name, _)| !["context", "data"].contains(&&***name))
            .for_each(|(name, level)| rest[name] = json!(level));
        report.add(
            group,
            Tally::of(group, &read),
            &[
                ("accuracy", *right),
                ("ambiguous", *open),
                ("inaccurate", *wrong),
                ("unread", *unread),
                ("clusters", *clusters),
            ],
            rest,
        );
    }
    let mut experiments = indexmap::IndexMap::<&str, Vec<&Finding>>::new();
    findings.iter().for_each(|one| experiments.entry(one.group.trial.level("experiment")).or_default().push(one));
    for (name, own) in experiments {
        report.sections.push(experiment(name, &own, &people)?);
    }
    report.sections.push(movement(&findings));
    let published = PUBLISHED.iter().flat_map(|one| PUBLISHED_MODELS.iter().zip(one.models).map(move |([model, name], [right, _, tvd, precision])| json!({"name": name, "reader": model, "layout": one.layout, "accuracy": right / 100.0, "tvd": tvd, "precision_at_3": precision / 100.0})));
    report.more.insert("published".into(), published.collect());

    let is_synthetic = records.counted().any(|(_, answer)| records.trial(answer).level("examples") == "synthetic");
    report.warnings.extend(is_synthetic.then(|| "Some one-shot examples are synthetic: they come from Chartsight's predictor, since the study has no people's takeaways of that chart.".into()));
    let is_published = findings.iter().any(|one| one.likeness.is_some_and(|(_, source)| source == "published"));
    report.warnings.extend(is_published.then(|| "Where the study has no people of its own, types are set against the published ones, which are of two groups of three bars in other pictures, and which Chartsight's predictor was fitted to.".into()));
    let unread =
        records.counted().flat_map(|(at, _)| read[at].iter().flatten()).filter(|one| one.coder == "nobody").count();
    report.warnings.extend((unread > 0).then(|| format!("{unread} of {} takeaways could not be wholly read. `study code` has a model restate them, and `study import` takes corrections to an export.", findings.iter().map(|one| one.takeaways).sum::<usize>())));
    Ok(())
}
