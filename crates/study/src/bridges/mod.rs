//! Whether a picture of a graph biases a reader's answers about it, after *Visualization Biases MLLM's Decision Making
//! in Network Data Tasks*.

mod report;
mod task;

use indexmap::IndexMap;
use network::Layout;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::json;
use task::{Case, STEPS, TASKS, Task};

use crate::design::{Cells, Kind, check_size, choose, within};
use crate::graphs::{Graph, MOST_NODES};
use crate::picture::{Marks, matrix, node_link};
use crate::plan::{Plan, Sources, random};
use crate::prompt::{Prompt, Script};
use crate::records::{Answer, Fields, Records, Status};
use crate::screen::{Input, Screen};
use crate::{Error, Result, Stimulus, Trial, letters};

pub(crate) const KIND: Kind = Kind {
    name: "bridges",
    template: include_str!("../../designs/bridges.toml"),
    has_items: false,
    plan,
    predict: |_, question| Ok(written(question.trial, question.trial.key["holds"] == true, Some(5))),
    code,
    reply,
    for_people: |trial| &trial.condition,
    report: report::report,
};

const BASELINE: &str = "novis";
/// A plan holds every matrix and every solved example of every trial. Each of these is about 2 GB of them.
const MOST_CELLS: usize = 250_000_000;
const MOST_EXAMPLES: usize = 2_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Design {
    graphs: Graphs,
    factors: Factors,
    prompts: Prompts,
    tasks: IndexMap<String, Wording>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Graphs {
    each: usize,
    sizes: Vec<[usize; 2]>,
    files: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Factors {
    tasks: Vec<String>,
    configurations: Vec<String>,
    shots: Vec<usize>,
    temperature: f64,
    pixels: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Prompts {
    system: String,
    trial: String,
    picture: String,
    proof: String,
    facts: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wording {
    wordings: Vec<String>,
    yes: String,
    no: String,
}

/// What comes with the matrix.
#[derive(Clone, Copy, PartialEq)]
enum Configuration {
    Nothing,
    Ordered,
    Picture(Layout),
    Proof,
    Facts,
}

/// A case in one configuration.
struct Shown {
    holds: bool,
    matrix: Prompt,
    aid: Prompt,
    /// What a person is told of a remedy.
    note: String,
    named: [Prompt; 2],
}

/// The trials of one task.
struct Maker<'a> {
    design: &'a Design,
    seed: u64,
    name: &'a str,
    task: Task,
    wording: &'a Wording,
    configurations: Vec<Configuration>,
}

impl Maker<'_> {
    /// A case in each configuration.
    fn show(&self, case: &Case) -> Result<Vec<Shown>> {
        let (Design { prompts, factors, .. }, solution) = (self.design, self.task.solve(case));
        let (side, plain, order) = (factors.pixels as f64, Prompt::from(case.matrix()), case.order());
        let picture = |layout: Layout, marks: Marks| {
            let turn = |node: u32| {
                order.iter().position(|&own| own == node).unwrap_or(0) as f64 / order.len() as f64
                    * std::f64::consts::TAU
            };
            // The circle and the matrix keep each part together, as the paper's do.
            Ok::<Prompt, Error>(Prompt::from(match layout {
                Layout::Matrix => matrix(&order, &case.parts, &case.graph.edges, &case.named, side),
                Layout::Circular => node_link(
                    &Vec::from_iter((0..order.len() as u32).map(|node| [libm::cos(turn(node)), libm::sin(turn(node))])),
                    &case.graph.edges,
                    &marks,
                    side,
                ),
                _ => node_link(&case.graph.positions(layout, self.seed)?, &case.graph.edges, &marks, side),
            }))
        };
        let show = |&configuration: &Configuration| {
            let (marks, ordered) = (
                Marks { named: &case.named, ..Marks::default() },
                (configuration == Configuration::Ordered).then(|| case.ordered()),
            );
            let aid = match configuration {
                Configuration::Nothing | Configuration::Ordered => Prompt::default(),
                Configuration::Picture(layout) => {
                    Prompt::fill(&prompts.picture, &[("picture", &picture(layout, marks)?)])?
                }
                Configuration::Proof => Prompt::fill(
                    &prompts.proof,
                    &[(
                        "picture",
                        &picture(Layout::Spring, Marks { edges: &solution.edges, nodes: &solution.nodes, ..marks })?,
                    )],
                )?,
                Configuration::Facts => Prompt::fill(&prompts.facts, &[("facts", &solution.facts.as_str().into())])?,
            };
            let named = [0, 1].map(|end| {
                ordered
                    .as_ref()
                    .unwrap_or(case)
                    .named
                    .get(end)
                    .map_or(Prompt::default(), |node| node.to_string().into())
            });
            Ok(Shown {
                holds: solution.holds,
                note: if let Configuration::Picture(_) = configuration {
                    String::new()
                } else {
                    aid.words().trim().into()
                },
                matrix: ordered.map_or(plain.clone(), |ordered| ordered.matrix().into()),
                aid,
                named,
            })
        };
        self.configurations.iter().map(show).collect()
    }

    /// The question, and its first and second statement.
    fn words(&self, shown: &Shown, wording: &str, is_yes_first: bool) -> Result<[Prompt; 3]> {
        let fill = |template: &str| {
            Prompt::fill(
                template,
                &[("from", &shown.named[0]), ("to", &shown.named[1]), ("steps", &STEPS.to_string().into())],
            )
        };
        let [first, second] =
            if is_yes_first { [&self.wording.yes, &self.wording.no] } else { [&self.wording.no, &self.wording.yes] };
        Ok([fill(wording)?, fill(first)?, fill(second)?])
    }

    fn ask(&self, shown: &Shown, wording: &str, is_yes_first: bool) -> Result<Prompt> {
        let [question, first, second] = self.words(shown, wording, is_yes_first)?;
        let values = [
            ("question", &question),
            ("first", &first),
            ("second", &second),
            ("matrix", &shown.matrix),
            ("aid", &shown.aid),
        ];
        Prompt::fill(&self.design.prompts.trial, &values)
    }

    fn screen(&self, shown: &Shown, wording: &str, is_yes_first: bool) -> Result<Screen> {
        let [question, first, second] = self.words(shown, wording, is_yes_first)?.map(|prompt| prompt.words());
        Ok(Screen {
            question,
            picture: shown.aid.pictures().next().cloned(),
            note: shown.note.clone(),
            matrix: shown.matrix.clone(),
            input: Input::Choice(vec![first, second], true),
            answer: Some(usize::from(shown.holds != is_yes_first)),
            ..Screen::default()
        })
    }

    fn trials(&self, graph: &str, case: &Case, examples: &[Vec<Shown>]) -> Result<(Stimulus, Vec<(Trial, Script)>)> {
        let (stimulus, factors, mut trials) = (Stimulus::new(&(self.name, case)), &self.design.factors, Vec::new());
        for (at, (configuration, shown)) in factors.configurations.iter().zip(self.show(case)?).enumerate() {
            for (shots, (wording, number)) in factors
                .shots
                .iter()
                .flat_map(|shots| self.wording.wordings.iter().zip(1..).map(move |wording| (shots, wording)))
            {
                for (order, is_yes_first) in [("yes-first", true), ("no-first", false)] {
                    let letter = |holds: bool| if holds == is_yes_first { "A" } else { "B" };
                    let solved = |example: &Vec<Shown>| {
                        Ok([
                            self.ask(&example[at], wording, is_yes_first)?,
                            format!("ANSWER: {} | CONFIDENCE: 5", letter(example[at].holds)).into(),
                        ])
                    };
                    // The examples come in another order for each graph, so that the last one's answer is no constant.
                    let chosen = crate::graphs::shuffled(*shots, &mut random(self.seed, graph));
                    let first = usize::from(shots % 2 == 1 && random(self.seed, &stimulus.id).bool());
                    let lead =
                        chosen.iter().map(|&place| solved(&examples[first + place as usize])).collect::<Result<_>>()?;
                    let script = Script::new(
                        &self.design.prompts.system,
                        lead,
                        vec![self.ask(&shown, wording, is_yes_first)?],
                        factors.temperature,
                    )?
                    .showing(
                        (*shots == 0).then(|| self.screen(&shown, wording, is_yes_first)).transpose()?.map(Into::into),
                    );
                    let task = if self.task == Task::Bridge { String::new() } else { format!("{}, ", self.name) };
                    let condition = format!(
                        "{task}{configuration}{}",
                        if *shots > 0 { format!(", {shots}-shot") } else { String::new() }
                    );
                    let levels: [(&str, &dyn ToString); 6] = [
                        ("graph", &graph),
                        ("task", &self.name),
                        ("configuration", configuration),
                        ("shots", shots),
                        ("wording", &number),
                        ("order", &order),
                    ];
                    trials.push(Trial::new(
                        &stimulus,
                        condition,
                        &levels,
                        json!({"holds": shown.holds, "yes": letter(true)}),
                        script,
                    ));
                }
            }
        }
        Ok((stimulus, trials))
    }

    fn generate(&self, purpose: &str, sizes: [[usize; 2]; 2], holds: bool) -> Case {
        let mut random = random(self.seed, &format!("{} {purpose}", self.name));
        self.task.generate(
            sizes.map(|[least, most]| random.u32(least as u32..=most as u32) as usize),
            holds,
            &mut random,
        )
    }
}

fn plan(file: &crate::design::Design, sources: &Sources) -> Result<Plan> {
    let (design, seed, mut plan) = (file.own::<Design>()?, file.common.seed, Plan::default());
    let Design { graphs: Graphs { each, sizes, files }, factors, .. } = &design;
    within("pixels", factors.pixels, 128..=4096)?;
    within("the number of sizes", sizes.len(), 1..=10)?;
    sizes.iter().try_for_each(|&[least, most]| {
        within("a part's least size", least, 8..=within("a part's size", most, 8..=MOST_NODES / 2)?).map(drop)
    })?;
    let most_shots = within("shots", factors.shots.iter().copied().max().unwrap_or(0), 0..=20)?;
    let plain = [
        (BASELINE, Configuration::Nothing),
        ("novis-ordered", Configuration::Ordered),
        ("proof", Configuration::Proof),
        ("facts", Configuration::Facts),
    ];
    let choices = Vec::from_iter(
        plain
            .into_iter()
            .chain(Layout::ALL[1..].iter().map(|(layout, names)| (names[0], Configuration::Picture(*layout)))),
    );
    let configurations = factors
        .configurations
        .iter()
        .map(|name| choose("configuration", name, &choices))
        .collect::<Result<Vec<_>>>()?;
    let own = files
        .iter()
        .map(|file| Ok((file, Graph::of_file(file, &sources.graph(file)?)?)))
        .collect::<Result<Vec<_>>>()?;
    let cases: Vec<_> = sizes
        .iter()
        .flat_map(|&one| sizes.iter().flat_map(move |&other| [true, false].map(|holds| ([one, other], holds))))
        .collect();
    check_size(&[factors.tasks.len()])?;
    for name in &factors.tasks {
        let (task, wording) = (
            choose("task", name, &TASKS)?,
            design.tasks.get(name).ok_or(Error::Design(format!("it has no [tasks.{name}]")))?,
        );
        let graphs = each.saturating_mul(cases.len()).saturating_add(own.len());
        let trials = check_size(&[
            factors.tasks.len(),
            graphs,
            configurations.len(),
            factors.shots.len(),
            wording.wordings.len(),
            2,
        ])?;
        let cells = cases.iter().map(|([[_, one], [_, other]], _)| each * (one + other).pow(2));
        let cells: usize = cells.chain(own.iter().map(|(_, graph)| graph.nodes.pow(2))).sum();
        within("the number of cells in all the matrices", factors.tasks.len() * cells, 0..=MOST_CELLS)?;
        let solved = trials / factors.shots.len() * factors.shots.iter().sum::<usize>();
        within("the number of solved examples in all the trials", solved, 0..=MOST_EXAMPLES)?;
        let maker = Maker { design: &design, seed, name, task, wording, configurations: configurations.clone() };
        let example =
            |at: usize| maker.show(&maker.generate(&format!("example {at}"), [sizes[0]; 2], at.is_multiple_of(2)));
        let examples = (0..most_shots + usize::from(most_shots > 0)).map(example).collect::<Result<Vec<_>>>()?;
        // People practise on one graph with each answer, drawn so that it is plain.
        let tutor = Maker { configurations: vec![Configuration::Picture(Layout::Spring)], ..maker };
        for (holds, wording) in [true, false].into_iter().zip(wording.wordings.iter().take(1).cycle()) {
            plan.practice.push(tutor.screen(
                &tutor.show(&tutor.generate("practice", [[8; 2]; 2], holds))?[0],
                wording,
                true,
            )?);
        }
        let made = |at: usize| match at.checked_sub(each * cases.len()) {
            None => maker.trials(
                &format!("g{}", at + 1),
                &maker.generate(&at.to_string(), cases[at % cases.len()].0, cases[at % cases.len()].1),
                &examples,
            ),
            Some(file) => {
                let ((name, graph), mut random) = (&own[file], random(seed, own[file].0));
                maker.trials(
                    name,
                    &Case::new(graph, &graph.facts().community, task, random.bool(), &mut random),
                    &examples,
                )
            }
        };
        (0..graphs)
            .into_par_iter()
            .map(made)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .for_each(|(stimulus, trials)| plan.add(stimulus, trials));
    }
    Ok(plan)
}

fn written(trial: &Trial, says_yes: bool, confidence: Option<u8>) -> String {
    letters::write(usize::from(says_yes != (trial.key["yes"] == "A")), confidence)
}

fn reply(trial: &Trial, cell: Cells) -> Result<String, &'static str> {
    let says_yes = match cell("answer").map(|answer| answer.to_lowercase()).as_deref() {
        Some("yes") => true,
        Some("no") => false,
        _ => return Err("it has neither a reply, nor yes or no as its answer"),
    };
    Ok(written(trial, says_yes, letters::confidence(cell)?))
}

/// What a reply says.
#[derive(Clone, Copy)]
struct Said {
    holds: bool,
    says_yes: bool,
    is_first: bool,
    confidence: Option<usize>,
}

fn read(records: &Records) -> Vec<Result<Said, Status>> {
    let said = |answer: &Answer| {
        let (key, (place, confidence)) = (&records.trial(answer).key, answer.read(|text| letters::parse(text, 2))?);
        let is_first = place == 0;
        Ok(Said { holds: key["holds"] == true, says_yes: is_first == (key["yes"] == "A"), is_first, confidence })
    };
    records.answers.par_iter().map(said).collect()
}

fn code(records: &Records) -> Result<Vec<Vec<Fields>>> {
    let word = |is_yes: bool| json!(if is_yes { "yes" } else { "no" });
    let fields = |said: Said| {
        vec![
            ("truth", word(said.holds)),
            ("answer", word(said.says_yes)),
            ("correct", json!(said.holds == said.says_yes)),
            ("confidence", json!(said.confidence)),
        ]
    };
    Ok(read(records).into_iter().map(|said| said.map(fields).into_iter().collect()).collect())
}
