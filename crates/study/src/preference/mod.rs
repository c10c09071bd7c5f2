//! Which of several drawings of a graph a reader chooses, after Zhang and others (2026).

mod drawings;
mod embeddings;
pub(crate) mod judge;
mod report;

use drawings::Drawings;
use network::{Layout, fitted};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::json;

use crate::design::{Cells, Kind, check_size, choose, within};
use crate::graphs::{Graph, MOST_NODES, shuffled};
use crate::picture::{Marks, node_link};
use crate::plan::{Plan, Sources, random};
use crate::prompt::{Prompt, Script};
use crate::records::{Answer, Fields, Records, Status};
use crate::screen::Screen;
use crate::{Predictor, Question, Result, Stimulus, Trial, choices};

pub(crate) const KIND: Kind = Kind {
    name: "preference",
    template: include_str!("../../designs/preference.toml"),
    has_items: false,
    plan,
    predict,
    code,
    reply,
    for_people: |trial| trial.level("input"),
    report: report::report,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Design {
    graphs: Graphs,
    factors: Factors,
    prompts: Prompts,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Graphs {
    count: usize,
    nodes: [usize; 2],
    files: Vec<String>,
    layouts: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Factors {
    inputs: Vec<String>,
    shots: Vec<usize>,
    temperature: f64,
    pixels: usize,
    #[serde(default)]
    encoder: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Prompts {
    system: String,
    trial: String,
    edges: String,
    images: String,
    coordinates: String,
    embeddings: String,
}

/// A graph's drawings as one kind of input.
struct Input<'a> {
    graph: Prompt,
    /// The template of one drawing, and what it calls the drawing.
    template: (&'a str, &'static str),
    drawings: Vec<Prompt>,
}

impl Input<'_> {
    fn screen(&self, order: &[u32]) -> Screen {
        let pictures = order.iter().flat_map(|&at| self.drawings[at as usize].pictures()).cloned().collect();
        Screen {
            question: "Which of these drawings do you like best?".into(),
            input: crate::screen::Input::Drawings(pictures),
            ..Screen::default()
        }
    }
}

impl Design {
    fn input(&self, name: &str, all: &Drawings, seen: &[Vec<f32>]) -> Result<Input<'_>> {
        let Prompts { images, coordinates, embeddings, edges, .. } = &self.prompts;
        let template = choose(
            "input",
            name,
            &[
                ("images", (&**images, "picture")),
                ("coordinates", (coordinates, "coordinates")),
                ("embeddings", (embeddings, "embedding")),
            ],
        )?;
        let drawing = |at: usize| match name {
            "images" => {
                Ok(node_link(&all.points[at], &all.graph.edges, &Marks::default(), self.factors.pixels as f64).into())
            }
            "coordinates" => Ok(fitted(&all.points[at], 100.0)
                .iter()
                .map(|[x, y]| format!("({x:.0},{y:.0})"))
                .collect::<Vec<_>>()
                .join(" ")
                .into()),
            _ if at < seen.len() => Ok(format!("{:.1?}", seen[at]).replace(' ', "").into()),
            _ => Ok(format!("{:.2?}", preference::embedding(&all.sketch(at)?.measures())).into()),
        };
        let listed = all.graph.edges.iter().map(|[a, b]| format!("{a}-{b}")).collect::<Vec<_>>().join(" ");
        let graph =
            if name == "coordinates" { Prompt::fill(edges, &[("edges", &listed.into())])? } else { Prompt::default() };
        Ok(Input { graph, template, drawings: (0..all.points.len()).map(drawing).collect::<Result<_>>()? })
    }

    fn ask(&self, Input { graph, template: (template, name), drawings }: &Input, order: &[u32]) -> Result<Prompt> {
        let one = |(&drawing, number): (&u32, usize)| {
            Prompt::fill(template, &[("number", &number.to_string().into()), (name, &drawings[drawing as usize])])
        };
        let drawings = order.iter().zip(1..).map(one).collect::<Result<Prompt>>()?;
        Prompt::fill(
            &self.prompts.trial,
            &[("graph", graph), ("drawings", &drawings), ("count", &order.len().to_string().into())],
        )
    }
}

/// The place of the greatest share, the first of equals, and that share.
fn favourite(shares: &[f64]) -> (usize, f64) {
    shares.iter().copied().enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// A graph of the memory bank.
struct Entry<'a> {
    name: String,
    stimulus: Stimulus,
    layouts: Vec<String>,
    traits: Vec<f64>,
    inputs: Vec<Input<'a>>,
    /// The drawing that people chose most and their share or, without any people, the predictor's.
    label: (usize, f64),
    has_people: bool,
}

fn plan(file: &crate::design::Design, sources: &Sources) -> Result<Plan> {
    let (design, seed, mut plan) = (file.own::<Design>()?, file.common.seed, Plan::default());
    let Design { graphs: Graphs { count, nodes: [least, most], files, layouts }, factors, .. } = &design;
    let graphs = within("the number of graphs", count.saturating_add(files.len()), 1..=5000)?;
    check_size(&[graphs, factors.inputs.len(), factors.shots.len()])?;
    within("pixels", factors.pixels, 128..=4096)?;
    within("a graph's least size", *least, 8..=within("a graph's size", *most, 8..=MOST_NODES)?)?;
    within("shots", factors.shots.iter().copied().max().unwrap_or(0), 0..=(graphs - 1).min(20))?;
    within(
        "the number of different layouts",
        layouts.iter().collect::<foldhash::HashSet<_>>().len(),
        layouts.len().max(2)..=Layout::ALL.len(),
    )?;
    let choices = Vec::from_iter(
        Layout::ALL[1..]
            .iter()
            .filter(|(layout, _)| *layout != Layout::Matrix)
            .map(|(layout, names)| (names[0], *layout)),
    );
    let methods = layouts.iter().map(|name| choose("layout", name, &choices)).collect::<Result<Vec<_>>>()?;
    let (people, model) = (sources.people, preference::Judge::default());
    let votes: Vec<(&str, &str)> = people
        .answers
        .iter()
        .zip(read(people))
        .filter_map(|(answer, chosen)| Some((&*people.trial(answer).stimulus, chosen.ok()?.layout)))
        .collect();
    let drawn = |at: usize| {
        let (name, graph) = match at.checked_sub(*count) {
            None => {
                (format!("g{}", at + 1), drawings::generate(at, [*least, *most], &mut random(seed, &at.to_string())))
            }
            Some(file) => (files[file].clone(), Graph::of_file(&files[file], &sources.graph(&files[file])?)?),
        };
        Ok((name, Drawings::new(graph, &methods, seed)?))
    };
    let (names, drawings): (Vec<_>, Vec<_>) = (0..graphs).into_par_iter().map(drawn).collect::<Result<_>>()?;
    let seen = embeddings::of(&drawings, &factors.encoder, sources.folder)?;
    let entry = |(name, all, seen): (String, Drawings, Vec<Vec<f32>>)| {
        let stimulus = Stimulus::new(&all);
        let own: Vec<&str> = votes.iter().filter(|(id, _)| *id == stimulus.id).map(|(_, layout)| *layout).collect();
        let chosen =
            layouts.iter().map(|name| own.iter().filter(|layout| *layout == name).count() as f64 / own.len() as f64);
        let label = favourite(&if own.is_empty() { all.shares(&model)? } else { chosen.collect() });
        let inputs = factors.inputs.iter().map(|name| design.input(name, &all, &seen)).collect::<Result<_>>()?;
        Ok(Entry {
            name,
            stimulus,
            traits: if seen.is_empty() { all.traits() } else { embeddings::direction(&seen) },
            layouts: all.layouts,
            inputs,
            label,
            has_people: !own.is_empty(),
        })
    };
    let bank = (names, drawings, seen).into_par_iter().map(entry).collect::<Result<Vec<Entry>>>()?;
    let practice = Drawings::new(drawings::generate(1, [*least; 2], &mut random(seed, "practice")), &methods, seed)?;
    plan.practice.push(design.input("images", &practice, &[])?.screen(&Vec::from_iter(0..methods.len() as u32)));
    for entry in &bank {
        // People's labels come before any synthetic one, and a graph is never its own example.
        let apart = |other: &Entry| entry.traits.iter().zip(&other.traits).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        let others = bank.iter().filter(|other| other.stimulus.id != entry.stimulus.id);
        let mut others = Vec::from_iter(others.map(|other| (other, apart(other))));
        others.sort_by(|a, b| b.0.has_people.cmp(&a.0.has_people).then(a.1.total_cmp(&b.1)));
        let nearest = Vec::from_iter(others.into_iter().map(|(other, _)| other));
        let mut trials = Vec::new();
        for ((input, name), &shots) in
            factors.inputs.iter().enumerate().flat_map(|input| factors.shots.iter().map(move |shots| (input, shots)))
        {
            let (mut random, examples) =
                (random(seed, &format!("{} {name} {shots}", entry.name)), &nearest[..shots.min(nearest.len())]);
            let order = shuffled(methods.len(), &mut random);
            let solved = |example: &&Entry| {
                let (order, (chosen, share)) = (shuffled(methods.len(), &mut random), example.label);
                Ok([
                    design.ask(&example.inputs[input], &order)?,
                    choices::write(order.iter().position(|&own| own as usize == chosen).unwrap_or(0), Some(share))
                        .into(),
                ])
            };
            let script = Script::new(
                &design.prompts.system,
                examples.iter().rev().map(solved).collect::<Result<_>>()?,
                vec![design.ask(&entry.inputs[input], &order)?],
                factors.temperature,
            )?
            .showing((shots == 0 && name == "images").then(|| entry.inputs[input].screen(&order).into()));
            let source = if shots == 0 {
                "none"
            } else if examples.iter().all(|example| example.has_people) {
                "people"
            } else {
                "synthetic"
            };
            let levels: [(&str, &dyn ToString); 4] =
                [("graph", &entry.name), ("input", name), ("shots", &shots), ("examples", &source)];
            let key = json!({"order": Vec::from_iter(order.iter().map(|&drawing| &entry.layouts[drawing as usize]))});
            trials.push(Trial::new(&entry.stimulus, format!("{name}, {shots}-shot"), &levels, key, script));
        }
        plan.add(entry.stimulus.clone(), trials);
    }
    Ok(plan)
}

/// The layouts of a trial's drawings, as they are shown.
fn order(trial: &Trial) -> Vec<&str> {
    trial.key["order"].as_array().into_iter().flatten().filter_map(|layout| layout.as_str()).collect()
}

fn predict(predictor: &Predictor, Question { trial, stimulus, .. }: &Question) -> Result<String> {
    let all = Drawings::deserialize(&stimulus.content)?;
    let (chosen, share) = favourite(&all.shares(&predictor.preference)?);
    Ok(choices::write(order(trial).iter().position(|layout| *layout == all.layouts[chosen]).unwrap_or(0), Some(share)))
}

fn reply(trial: &Trial, cell: Cells) -> Result<String, &'static str> {
    let layout = cell("choice").and_then(|name| name.parse::<Layout>().ok());
    let place = order(trial)
        .iter()
        .position(|own| Some(*own) == layout.map(Layout::name))
        .ok_or("it has neither a reply, nor one of the study's layouts as its choice")?;
    let confidence = cell("confidence").map(|share| {
        share.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("its confidence is not from 0 to 1")
    });
    Ok(choices::write(place, confidence.transpose()?))
}

/// What a reply says.
#[derive(Clone, Copy)]
struct Chosen<'a> {
    layout: &'a str,
    /// Where it was shown. Each person has an order of their own.
    place: usize,
    confidence: Option<f64>,
    is_hard: Option<bool>,
}

fn read(records: &Records) -> Vec<Result<Chosen<'_>, Status>> {
    let chosen = |answer: &Answer| {
        let order = order(&records.trials[answer.place.trial]);
        answer.read(|text| choices::parse(text, order.len())).map(|(place, confidence)| Chosen {
            layout: order[place],
            place: choices::shown(&answer.reply.text).unwrap_or(place),
            confidence,
            is_hard: choices::is_hard(&answer.reply.text),
        })
    };
    records.answers.par_iter().map(chosen).collect()
}

fn code(records: &Records) -> Result<Vec<Vec<Fields>>> {
    let fields = |Chosen { layout, place, confidence, is_hard }| {
        vec![
            ("choice", json!(layout)),
            ("position", json!(place + 1)),
            ("confidence", json!(confidence)),
            ("is_hard", json!(is_hard)),
        ]
    };
    Ok(read(records).into_iter().map(|chosen| chosen.map(fields).into_iter().collect()).collect())
}
