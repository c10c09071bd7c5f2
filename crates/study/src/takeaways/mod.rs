//! What a reader takes away from a bar chart, after Wang and others (2024).

pub(crate) mod coding;
mod report;

use chart::{Arrangement, Plot};
pub(crate) use coding::Corrector;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::design::{Kind, check_size, choose, place_of, within};
use crate::picture::Picture;
use crate::plan::{Plan, Sources, random};
use crate::prompt::{Prompt, Script};
use crate::screen::Screen;
use crate::{Error, Predictor, Question, Result, Stimulus, Trial};

pub(crate) const KIND: Kind = Kind {
    name: "takeaways",
    template: include_str!("../../designs/takeaways.toml"),
    has_items: false,
    plan,
    predict,
    code: coding::fields,
    reply: |_, cell| cell("text").or_else(|| cell("takeaway")).ok_or("it has neither a reply nor a text"),
    for_people: |trial| trial.level("layout"),
    report: report::report,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Design {
    charts: Charts,
    experiments: Vec<Experiment>,
    prompts: Prompts,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Charts {
    data: Vec<Vec<Vec<f64>>>,
    takeaways: usize,
    examples: usize,
    contexts: Vec<Context>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Context {
    about: String,
    measure: String,
    group: String,
    groups: Vec<String>,
    element: String,
    elements: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Experiment {
    name: String,
    request: String,
    #[serde(default)]
    crossed: bool,
    layouts: Vec<String>,
    representations: Vec<String>,
    strategies: Vec<String>,
    shots: Vec<usize>,
    temperatures: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Prompts {
    system: String,
    text: String,
    image: String,
    example: String,
    requests: IndexMap<String, String>,
    strategies: IndexMap<String, Vec<String>>,
}

/// A stimulus.
#[derive(Serialize, Deserialize)]
struct Bars {
    context: Context,
    values: Vec<Vec<f64>>,
    layout: String,
}

impl Bars {
    /// People are shown "Company A", and may write that or only "A", so their words are read against the `short` labels.
    fn plot(&self, is_short: bool) -> Result<Plot> {
        let Context { measure, group, groups, element, elements, .. } = &self.context;
        if self.values.len() != groups.len() || self.values.iter().any(|bars| bars.len() != elements.len()) {
            return Err(Error::Design(
                "each set of data needs a list for each group of its context, with a number for each element".into(),
            ));
        }
        let label = |kind: &str, name: &String| if is_short { name.clone() } else { format!("{kind} {name}") };
        let each = groups
            .iter()
            .zip(&self.values)
            .flat_map(|(own, bars)| elements.iter().zip(bars).map(move |bar| (own, bar)));
        let rows = Vec::from_iter(each.map(
            |(own, (at, value))| json!({"group": label(group, own), "element": label(element, at), "value": value}),
        ));
        let named = |field: &str, title: &str| json!({"field": field, "type": "nominal", "title": title, "sort": null});
        let encoding = json!({"x": named("element", element), "color": named("group", group), "y": {"field": "value", "type": "quantitative", "title": measure}});
        let plot =
            Plot::from_vega_lite(&json!({"data": {"values": rows}, "mark": "bar", "encoding": encoding}), &|_| {
                Err("a stimulus has its data inline".into())
            })?;
        plot.rearranged(choose("layout", &self.layout, &Arrangement::ALL)?, false)
            .ok_or(Error::Design("a chart needs from two to ten groups".into()))
    }

    /// So many sentences, drawn at random by the shares that a model predicts.
    fn predicted(&self, model: &takeaway::Model, count: usize, random: &mut fastrand::Rng) -> Result<Vec<String>> {
        let plot = self.plot(false)?;
        let all = takeaway::read(&plot, &plot.scene(), model, usize::MAX).takeaways;
        let mut draw = |_| {
            let mut left = random.f64();
            let drawn = all.iter().find(|one| {
                left -= one.share;
                left < 0.0
            });
            // People seldom write the numbers.
            drawn
                .or(all.first())
                .map(|one| one.text.rsplit_once(" (").map_or(one.text.clone(), |(words, _)| format!("{words}.")))
        };
        Ok((0..count).filter_map(&mut draw).collect())
    }

    fn screen(&self) -> Result<Screen> {
        let question = format!("This chart shows {}. What do you take away from it?", self.context.about);
        Ok(Screen { question, picture: Some(Picture::new(self.plot(false)?.scene()).into()), ..Screen::default() })
    }

    fn shown(&self, representation: &str, prompts: &Prompts) -> Result<Prompt> {
        type Write = fn(&Plot) -> chart::Result<String>;
        let writers: [(&str, (&str, Write)); 4] = [
            ("vega-lite", ("Vega-Lite specification", |plot| Ok(plot.to_vega_lite()?.to_string()))),
            ("matplotlib", ("Matplotlib code", Plot::to_matplotlib)),
            ("ggplot2", ("ggplot2 code", Plot::to_ggplot)),
            ("scene-graph", ("scene graph", |plot| Ok(plot.to_scene_graph().to_string()))),
        ];
        let plot = self.plot(false)?;
        let part = |name: &str| {
            let (language, write) = match name {
                "image" => return Prompt::fill(&prompts.image, &[("picture", &Picture::new(plot.scene()).into())]),
                _ => choose("representation", name, &writers)?,
            };
            Prompt::fill(&prompts.text, &[("language", &language.into()), ("code", &write(&plot)?.into())])
        };
        representation.split('+').map(part).collect()
    }
}

impl Design {
    fn bars(&self, [context, data]: [usize; 2], layout: &str) -> Bars {
        Bars {
            context: self.charts.contexts[context].clone(),
            values: self.charts.data[data].clone(),
            layout: layout.into(),
        }
    }

    /// The next chart with its takeaways, and whether those are people's or synthetic.
    fn example(
        &self,
        [context, data]: [usize; 2],
        layout: &str,
        representation: &str,
        sources: &Sources,
        seed: u64,
    ) -> Result<(Prompt, &'static str)> {
        let (Charts { contexts, data: sets, examples, .. }, people) = (&self.charts, sources.people);
        within("with one shot, the number of contexts and of sets of data", contexts.len().min(sets.len()), 2..=100)?;
        // It has other data than the chart that is asked about, so its takeaways give nothing away.
        let bars = self.bars([(context + 1) % contexts.len(), (data + 1) % sets.len()], layout);
        let id = Stimulus::new(&bars).id;
        let own = people
            .answers
            .iter()
            .filter(|answer| people.trial(answer).stimulus == id)
            .filter_map(|answer| answer.read(|text| coding::sentences(text, true)).ok());
        let (mut sentences, mut source, mut random) = (Vec::from_iter(own.flatten()), "people", random(seed, &id));
        if sentences.is_empty() {
            (sentences, source) = (bars.predicted(&takeaway::Model::embedded(), *examples, &mut random)?, "synthetic");
        }
        random.shuffle(&mut sentences);
        let list =
            sentences.iter().take(*examples).map(|sentence| format!("- {sentence}")).collect::<Vec<_>>().join("\n");
        let values = [
            ("about", &bars.context.about.as_str().into()),
            ("chart", &bars.shown(representation, &self.prompts)?),
            ("sentences", &list.into()),
        ];
        Ok((Prompt::fill(&self.prompts.example, &values)?, source))
    }

    /// The trials of one experiment on one chart.
    fn trials(
        &self,
        experiment: &Experiment,
        chart: [usize; 2],
        layout: &str,
        sources: &Sources,
        seed: u64,
        plan: &mut Plan,
    ) -> Result<()> {
        let (bars, Prompts { system, requests, strategies, .. }, count) =
            (self.bars(chart, layout), &self.prompts, self.charts.takeaways);
        let request = &requests[place_of("request", &experiment.request, requests.keys().map(String::as_str))?];
        let (stimulus, request, mut trials) =
            (Stimulus::new(&bars), Prompt::fill(request, &[("count", &count.to_string().into())])?, Vec::new());
        // People have no prompt, so of a chart's trials in one experiment they take the first without an example.
        let is_taken = |(trial, script): &(Trial, Script)| {
            script.screen.is_some() && trial.stimulus == stimulus.id && trial.level("experiment") == experiment.name
        };
        let mut screen = (!plan.trials.values().any(is_taken)).then(|| bars.screen()).transpose()?;
        for (representation, &shots) in
            experiment.representations.iter().flat_map(|one| experiment.shots.iter().map(move |shots| (one, shots)))
        {
            let (example, examples) = if within("shots", shots, 0..=1)? == 0 {
                (Prompt::default(), "none")
            } else {
                self.example(chart, layout, representation, sources, seed)?
            };
            let values = [
                ("example", &example),
                ("about", &bars.context.about.as_str().into()),
                ("chart", &bars.shown(representation, &self.prompts)?),
                ("request", &request),
            ];
            for (strategy, &temperature) in experiment
                .strategies
                .iter()
                .flat_map(|one| experiment.temperatures.iter().map(move |temperature| (one, temperature)))
            {
                let turns = &strategies[place_of("strategy", strategy, strategies.keys().map(String::as_str))?];
                within("a strategy's number of turns", turns.len(), 1..=20)?;
                let script = Script::new(
                    system,
                    Vec::new(),
                    turns.iter().map(|turn| Prompt::fill(turn, &values)).collect::<Result<_>>()?,
                    temperature,
                )?
                .showing(screen.take_if(|_| shots == 0).map(Into::into));
                let condition = format!(
                    "{}: {layout}, {representation}, {strategy}, {shots}-shot, temperature {temperature}",
                    experiment.name
                );
                let levels: [(&str, &dyn ToString); 9] = [
                    ("experiment", &experiment.name),
                    ("layout", &layout),
                    ("context", &(chart[0] + 1)),
                    ("data", &(chart[1] + 1)),
                    ("representation", representation),
                    ("strategy", strategy),
                    ("shots", &shots),
                    ("temperature", &temperature),
                    ("examples", &examples),
                ];
                trials.push(Trial::new(&stimulus, condition, &levels, json!({"takeaways": count}), script));
            }
        }
        plan.add(stimulus, trials);
        Ok(())
    }
}

fn plan(file: &crate::design::Design, sources: &Sources) -> Result<Plan> {
    let (design, mut plan) = (file.own::<Design>()?, Plan::default());
    let Charts { data, contexts, takeaways, examples } = &design.charts;
    within("takeaways", *takeaways, 1..=1000)?;
    within("examples", *examples, 1..=10_000)?;
    for experiment @ Experiment { layouts, representations, strategies, shots, temperatures, .. } in &design.experiments
    {
        let all = (0..contexts.len()).flat_map(|context| (0..data.len()).map(move |data| [context, data]));
        let charts: Vec<[usize; 2]> = all.filter(|[context, data]| experiment.crossed || context == data).collect();
        check_size(&[
            design.experiments.len(),
            charts.len(),
            layouts.len(),
            representations.len(),
            strategies.len(),
            shots.len(),
            temperatures.len(),
        ])?;
        for (layout, &chart) in layouts.iter().flat_map(|layout| charts.iter().map(move |chart| (layout, chart))) {
            design.trials(experiment, chart, layout, sources, file.common.seed, &mut plan)?;
        }
    }
    let spec = json!({
        "data": {"values": [{"day": "Friday", "visitors": 120}, {"day": "Saturday", "visitors": 310}, {"day": "Sunday", "visitors": 260}]},
        "title": "Visitors to a museum", "mark": "bar", "encoding": {"x": {"field": "day", "type": "nominal"}, "y": {"field": "visitors", "type": "quantitative"}},
    });
    let picture = Picture::new(Plot::from_vega_lite(&spec, &|_| Err("it has its data inline".into()))?.scene());
    plan.practice.push(Screen {
        question: "What do you take away from this chart?".into(),
        picture: Some(picture.into()),
        ..Screen::default()
    });
    check_size(&[plan.trials.len()]).map(|_| plan)
}

fn predict(predictor: &Predictor, Question { trial, stimulus, sample, .. }: &Question) -> Result<String> {
    let count = trial.key["takeaways"].as_u64().unwrap_or(1) as usize;
    let sentences = Bars::deserialize(&stimulus.content)?.predicted(
        &predictor.takeaways,
        count,
        &mut random(*sample as u64, &trial.id),
    )?;
    Ok(sentences.iter().zip(1..).map(|(sentence, number)| format!("{number}. {sentence}\n")).collect())
}
