//! One question of a composed design, and what it shows.

use std::sync::Arc;

use chart::{Arrangement, Plot};
use network::Layout;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::design::{choose, place_of, within};
use crate::graphs::{Graph, MOST_NODES};
use crate::picture::{Marks, Picture, node_link};
use crate::plan::Sources;
use crate::screen::{Input, Screen};
use crate::{Error, Result, letters};

const GRAPH_SIDE: f64 = 640.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Type {
    #[default]
    Choice,
    Likert,
    Text,
    Takeaways,
    Bridge,
    Drawings,
}

/// A file's name, or what it would hold.
#[derive(Deserialize)]
#[serde(untagged)]
enum Source<T> {
    File(String),
    Inline(T),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Item {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Type,
    /// Items of one group are reported together.
    pub group: Option<String>,
    part: u32,
    pub practice: bool,
    question: String,
    options: Vec<String>,
    answer: Option<String>,
    confidence: bool,
    image: Option<String>,
    chart: Option<Source<Json>>,
    graph: Option<Source<Vec<[u32; 2]>>>,
    layout: Option<String>,
    layouts: Vec<String>,
    bubble: bool,
    seconds: Option<u32>,
}

/// An item, made.
pub(super) struct Made {
    pub screen: Screen,
    /// The names of its options.
    pub options: Vec<String>,
    pub plot: Option<Plot>,
}

impl Item {
    fn plot(&self, sources: &Sources) -> Result<Option<Plot>> {
        let plot = match &self.chart {
            None => return Ok(None),
            Some(Source::File(file)) => sources.chart(file)?,
            Some(Source::Inline(spec)) => {
                Plot::from_vega_lite(spec, &|_| Err("a chart in the design has its data inline".into()))?
            }
        };
        let Some(layout) = &self.layout else { return Ok(Some(plot)) };
        let moved = plot.rearranged(choose("layout", layout, &Arrangement::ALL)?, false);
        moved.map(Some).ok_or(Error::Design(format!("its chart is no bars in groups that can be {layout}")))
    }

    fn graph(&self, sources: &Sources) -> Result<Option<Graph>> {
        Ok(match &self.graph {
            None => None,
            Some(Source::File(file)) => Some(Graph::of_file(file, &sources.graph(file)?)?),
            Some(Source::Inline(edges)) => {
                let nodes = edges.iter().flatten().max().map_or(0, |&last| last as usize + 1);
                Some(Graph::new(within("its number of nodes", nodes, 2..=MOST_NODES)?, edges.iter().copied()))
            }
        })
    }

    pub fn make(&self, sources: &Sources, seed: u64) -> Result<Made> {
        let fault = |cause: &str| Err(Error::Design(cause.into()));
        let (plot, graph) = (self.plot(sources)?, self.graph(sources)?);
        let drawn = |graph: &Graph, layout: &str| match layout.parse()? {
            Layout::Matrix => Ok(crate::picture::matrix(
                &Vec::from_iter(0..graph.nodes as u32),
                &vec![0; graph.nodes],
                &graph.edges,
                &[],
                GRAPH_SIDE,
            )),
            layout => {
                Ok::<_, Error>(node_link(&graph.positions(layout, seed)?, &graph.edges, &Marks::default(), GRAPH_SIDE))
            }
        };
        let picture = match (&self.image, &plot, &graph, self.kind) {
            (None, None, None, Type::Choice | Type::Likert | Type::Text) | (None, None, Some(_), Type::Drawings) => {
                None
            }
            (.., None, Type::Bridge | Type::Drawings) => return fault("it needs a graph"),
            (_, None, _, Type::Takeaways) => return fault("it needs a chart, by which its takeaways are coded"),
            (Some(file), None, None, _) => Some(sources.image(file)?),
            (None, Some(plot), None, _) => Some(Picture::new(plot.scene())),
            (None, None, Some(graph), _) => Some(drawn(graph, self.layout.as_deref().unwrap_or("spring"))?),
            _ => return fault("it may have only one of image, chart and graph"),
        };
        let (mut options, mut answer) = (self.options.clone(), None);
        let input = match (self.kind, &graph) {
            (Type::Text | Type::Takeaways, _) => Input::Text,
            (Type::Likert, _) => Input::Scale(options.clone()),
            (Type::Bridge, Some(graph)) => {
                (options, answer) =
                    (vec!["Yes".into(), "No".into()], Some(usize::from(graph.facts().bridges.is_empty())));
                Input::Choice(options.clone(), true)
            }
            (Type::Drawings, Some(graph)) => {
                options = if self.layouts.is_empty() {
                    Layout::COMPARED.map(|layout| layout.name().into()).into()
                } else {
                    self.layouts.clone()
                };
                crate::plan::random(seed, &self.name).shuffle(&mut options);
                Input::Drawings(options.iter().map(|layout| drawn(graph, layout).map(Arc::new)).collect::<Result<_>>()?)
            }
            _ => Input::Choice(options.clone(), self.confidence),
        };
        if !matches!(input, Input::Text) {
            within(
                "its number of different options",
                indexmap::IndexSet::<_>::from_iter(&options).len(),
                options.len().max(2)..=letters::MOST_OPTIONS,
            )?;
        }
        if let Some(stated) = &self.answer {
            let known = options.iter().map(String::as_str).filter(|_| self.kind == Type::Choice);
            answer = Some(place_of("option", stated, known)?);
        }
        let usual = match self.kind {
            Type::Takeaways => "What do you take away from this chart?",
            Type::Bridge => "Is there an edge whose removal would split this network?",
            Type::Drawings => "Which of these drawings do you like best?",
            _ if self.question.trim().is_empty() => return fault("it needs a question"),
            _ => "",
        };
        if self.bubble && picture.is_none() {
            return fault("a bubble needs a picture");
        }
        let screen = Screen {
            question: Some(self.question.trim()).filter(|own| !own.is_empty()).unwrap_or(usual).into(),
            picture: picture.map(Arc::new),
            input,
            answer,
            has_bubble: self.bubble,
            seconds: self.seconds.or(self.bubble.then_some(90)).filter(|&seconds| seconds > 0),
            part: self.part,
            ..Screen::default()
        };
        Ok(Made { screen, options, plot })
    }
}
