//! A design that a researcher composes from items.

pub(crate) mod clicks;
pub(crate) mod item;
pub(crate) mod report;

use foldhash::HashMap;
use indexmap::IndexMap;
use item::{Item, Made, Type};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::design::{Cells, Kind, check_size};
use crate::plan::{Plan, Sources};
use crate::prompt::{Piece, Prompt, Script};
use crate::records::{Answer, Fields, Records, Status};
use crate::screen::{Input, Screen};
use crate::sheet::Sheet;
use crate::takeaways::coding::{self, Coded};
use crate::{Error, Result, Stimulus, Trial, choices, letters};

pub(crate) const KIND: Kind = Kind {
    name: "custom",
    template: include_str!("../../designs/custom.toml"),
    has_items: true,
    plan,
    predict: |_, _| Err(Error::Run("the predictor does not answer items; name a model".into())),
    code,
    reply,
    for_people: |trial| &trial.condition,
    report: report::report,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Design {
    #[serde(default)]
    files: Files,
    #[serde(default)]
    factors: IndexMap<String, Vec<String>>,
    prompts: Prompts,
    #[serde(default)]
    items: Vec<Json>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Files {
    items: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Prompts {
    system: String,
    options: String,
    drawings: String,
    text: String,
    temperature: f64,
}

/// A stimulus: one item at one level of each of its factors.
#[derive(Serialize, Deserialize)]
pub(crate) struct Shown {
    item: String,
    levels: Vec<String>,
    pub question: String,
    /// The name of its picture, with its width and height.
    pub picture: Option<(String, [usize; 2])>,
    /// Its saved chart.
    chart: Option<String>,
}

impl Shown {
    /// Its item's name, with its levels.
    pub fn name(&self) -> String {
        Vec::from_iter([&self.item].into_iter().chain(&self.levels).filter(|part| !part.is_empty()).cloned()).join(", ")
    }

    pub fn plot(&self) -> Result<Option<chart::Plot>> {
        Ok(self.chart.as_deref().map(chart::Saved::from_json).transpose()?.map(|saved| saved.plot))
    }
}

/// What a trial is coded by.
#[derive(Serialize, Deserialize)]
pub(crate) struct Key {
    #[serde(rename = "type")]
    pub kind: Type,
    pub options: Vec<String>,
    pub answer: Option<usize>,
    pub has_bubble: bool,
    seconds: Option<u32>,
}

/// The items in a table with a row for each. Its files are named from its own folder.
fn listed(sources: &Sources, file: &str) -> Result<Vec<Json>> {
    let sheet = Sheet::open(&sources.folder.join(file))?;
    let literal = |text: &str| serde_json::from_str(&text.to_lowercase()).unwrap_or(Json::from(text));
    let cell = |row: usize, name: &str| {
        let text = sheet.text(row, name)?;
        let value = match name {
            "options" | "layouts" => text.split('|').map(str::trim).collect(),
            "image" | "chart" | "graph" => json!(std::path::Path::new(file).with_file_name(text)),
            "type" => text.to_lowercase().into(),
            "part" | "seconds" => literal(&sheet.number(row, name)?),
            "practice" | "bubble" | "confidence" => literal(text),
            _ => text.into(),
        };
        Some((name.to_owned(), value))
    };
    Ok((0..sheet.rows()).map(|row| sheet.names().filter_map(|name| cell(row, name)).collect()).collect())
}

/// Puts a level in the place of a factor's name in braces, in every text.
fn filled(json: &Json, name: &str, level: &str) -> Json {
    match json {
        Json::String(text) => text.replace(name, level).into(),
        Json::Array(items) => items.iter().map(|item| filled(item, name, level)).collect(),
        Json::Object(pairs) => pairs.iter().map(|(key, value)| (key, filled(value, name, level))).collect(),
        other => other.clone(),
    }
}

impl Design {
    /// An item at each combination of the levels of the factors that it names. Its level of any other is empty.
    fn crossed(&self, item: Json) -> Result<Vec<(Json, Vec<String>)>> {
        let mut all = vec![(item, Vec::<String>::new())];
        for (factor, levels) in &self.factors {
            let name = format!("{{{factor}}}");
            let levels = if filled(&all[0].0, &name, "") == all[0].0 { &[String::new()][..] } else { levels };
            check_size(&[all.len(), levels.len()])?;
            let at = |(item, own): &(Json, Vec<String>), level: &String| {
                (filled(item, &name, level), Vec::from_iter(own.iter().chain([level]).cloned()))
            };
            all = all.iter().flat_map(|one| levels.iter().map(|level| at(one, level))).collect();
        }
        Ok(all)
    }

    fn prompt(&self, Screen { question, picture, input, .. }: &Screen) -> Result<Prompt> {
        let (question, picture) =
            (Prompt::from(&**question), Prompt(picture.iter().cloned().map(Piece::Picture).collect()));
        let (template, options): (_, Prompt) = match input {
            Input::Text => (&self.prompts.text, Prompt::default()),
            Input::Choice(options, _) | Input::Scale(options) => (
                &self.prompts.options,
                options
                    .iter()
                    .enumerate()
                    .map(|(at, option)| Prompt::from(format!("{}) {option}\n", letters::letter(at))))
                    .collect(),
            ),
            Input::Drawings(all) => {
                let one = |(picture, number): (&std::sync::Arc<crate::picture::Picture>, usize)| {
                    Prompt(vec![Piece::Words(format!("Drawing {number}:\n").into()), Piece::Picture(picture.clone())])
                };
                (&self.prompts.drawings, all.iter().zip(1..).map(one).collect())
            }
        };
        Prompt::fill(template, &[("question", &question), ("picture", &picture), ("options", &options)])
    }
}

fn plan(file: &crate::design::Design, sources: &Sources) -> Result<Plan> {
    let (mut design, mut plan) = (file.own::<Design>()?, Plan::default());
    if let Some(taken) = design
        .factors
        .keys()
        .find(|name| crate::export::COLUMNS.split(' ').any(|own| own == *name) || name.starts_with("person_"))
    {
        return Err(Error::Design(format!("a factor cannot be called \"{taken}\", which is a column of exports")));
    }
    let mut items = std::mem::take(&mut design.items);
    design.files.items.iter().try_for_each(|file| listed(sources, file).map(|more| items.extend(more)))?;
    let mut names = foldhash::HashSet::default();
    if let Some(at) = items
        .iter()
        .position(|item| item["name"].as_str().is_none_or(|name| name.is_empty() || !names.insert(name.to_owned())))
    {
        return Err(Error::Design(format!("item {} needs a name of its own", at + 1)));
    }
    let mut crossed = Vec::new();
    for item in items {
        crossed.extend(design.crossed(item)?);
        check_size(&[crossed.len()])?;
    }
    let make = |(json, levels): (Json, Vec<String>)| {
        let fault = |cause: String| Error::Design(format!("in the item {}, {cause}", json["name"]));
        let item = Item::deserialize(&json).map_err(|error| fault(error.to_string()))?;
        Ok((item.make(sources, file.common.seed).map_err(|error| fault(error.cause()))?, item, levels))
    };
    for (Made { screen, options, plot }, item, levels) in
        crossed.into_par_iter().map(make).collect::<Result<Vec<_>>>()?
    {
        if item.practice {
            plan.practice.push(screen);
            continue;
        }
        let stimulus = Stimulus::new(&Shown {
            item: item.name.clone(),
            levels: levels.clone(),
            question: screen.question.clone(),
            picture: screen.picture.as_ref().map(|picture| (picture.name.clone(), picture.size())),
            chart: plot.map(|plot| chart::Saved::new(plot, &Default::default()).to_json()),
        });
        let group = item.group.as_ref().unwrap_or(&item.name);
        let condition =
            Vec::from_iter([group].into_iter().chain(&levels).filter(|part| !part.is_empty()).map(String::as_str))
                .join(", ");
        let own = design.factors.keys().zip(&levels).map(|(factor, level)| (&**factor, level as &dyn ToString));
        let factors = Vec::from_iter([("name", &item.name as &dyn ToString), ("group", group)].into_iter().chain(own));
        let key = json!(Key {
            kind: item.kind,
            options,
            answer: screen.answer,
            has_bubble: screen.has_bubble,
            seconds: screen.seconds
        });
        let script =
            Script::new(&design.prompts.system, Vec::new(), vec![design.prompt(&screen)?], design.prompts.temperature)?;
        let trial = Trial::new(&stimulus, condition, &factors, key, script.showing(Some(screen.into())));
        plan.add(stimulus, vec![trial]);
    }
    check_size(&[plan.trials.len()]).map(|_| plan)
}

/// How an import may say that an answer was right or wrong.
const JUDGEMENTS: [([&str; 3], bool); 2] = [(["true", "1", "yes"], true), (["false", "0", "no"], false)];

fn reply(trial: &Trial, cell: Cells) -> Result<String, &'static str> {
    let Key { kind, options, .. } = Key::deserialize(&trial.key).map_err(|_| "its trial is damaged")?;
    if cell("answer").or(cell("rating")).or(cell("text")).is_none() && cell("correct").or(cell("clicks")).is_some() {
        let words = cell("correct").map(|own| table::fold(&own)).map_or(Some("unknown"), |own| {
            JUDGEMENTS.iter().find(|(words, _)| words.contains(&&*own)).map(|(words, _)| words[0])
        });
        return Ok(format!("JUDGED: {}", words.ok_or("its correct is neither true nor false")?));
    } else if options.is_empty() {
        return cell("text").ok_or("it has neither a reply nor a text");
    }
    let answer = cell("answer").map(|answer| table::fold(&answer));
    let rating = cell("rating")
        .and_then(|rating| rating.parse::<usize>().ok()?.checked_sub(1))
        .filter(|&step| kind == Type::Likert && step < options.len());
    let place = options
        .iter()
        .position(|option| Some(table::fold(option)) == answer)
        .or(rating)
        .ok_or("it has neither a reply, nor one of its item's options as its answer")?;
    Ok(if kind == Type::Drawings {
        choices::write(place, None)
    } else {
        letters::write(place, letters::confidence(cell)?)
    })
}

/// What a reply says.
pub(crate) enum Said {
    Option {
        place: usize,
        confidence: Option<usize>,
        is_hard: Option<bool>,
    },
    /// An imported answer of which it is known at most whether it was right.
    Judged(Option<bool>),
    Text(String),
    Takeaways(Vec<Coded>),
}

/// Each trial's key, and what each answer says.
pub(crate) struct Read {
    pub keys: Vec<Key>,
    pub said: Vec<Result<Said, Status>>,
}

impl Read {
    pub fn new(records: &Records) -> Result<Self> {
        let keys = records.trials.values().map(|trial| Key::deserialize(&trial.key)).collect::<Result<Vec<_>, _>>()?;
        let mut sheets = HashMap::default();
        for (trial, _) in records.trials.values().zip(&keys).filter(|(_, key)| key.kind == Type::Takeaways) {
            sheets.extend(
                Shown::deserialize(&records.stimuli[&trial.stimulus])?
                    .plot()?
                    .map(|plot| (&trial.stimulus, takeaway::Sheet::of_plot(&plot))),
            );
        }
        let said = |answer: &Answer| {
            let Key { kind, options, .. } = &keys[answer.place.trial];
            answer.read(|text| match kind {
                _ if records.is_person(answer) && !options.is_empty() && text.starts_with("JUDGED: ") => {
                    Some(Said::Judged(
                        JUDGEMENTS.iter().find(|(words, _)| text.ends_with(words[0])).map(|(_, is_right)| *is_right),
                    ))
                }
                Type::Text => Some(Said::Text(text.into())).filter(|_| !text.is_empty()),
                Type::Takeaways => {
                    let sheet = sheets.get(&records.trial(answer).stimulus)?;
                    let code =
                        |text: &String| Some(coding::coded(sheet, text, takeaway::check(sheet, text).ok()?, "parser"));
                    coding::sentences(text, records.is_person(answer))?
                        .iter()
                        .map(code)
                        .collect::<Option<_>>()
                        .map(Said::Takeaways)
                }
                Type::Drawings => choices::parse(text, options.len()).map(|(place, _)| Said::Option {
                    place,
                    confidence: None,
                    is_hard: choices::is_hard(text),
                }),
                _ => letters::parse(text, options.len()).map(|(place, confidence)| Said::Option {
                    place,
                    confidence,
                    is_hard: None,
                }),
            })
        };
        Ok(Self { said: records.answers.par_iter().map(said).collect(), keys })
    }
}

fn code(records: &Records) -> Result<Vec<Vec<Fields>>> {
    let Read { keys, said } = Read::new(records)?;
    let fields = |(answer, said): (&Answer, Result<Said, Status>)| match (said, &keys[answer.place.trial]) {
        (Ok(Said::Option { place, confidence, is_hard }), Key { kind, options, answer, .. }) => vec![vec![
            ("answer", json!(options[place])),
            ("correct", json!(answer.map(|right| right == place))),
            ("rating", json!((*kind == Type::Likert).then_some(place + 1))),
            ("confidence", json!(confidence)),
            ("is_hard", json!(is_hard)),
        ]],
        (Ok(Said::Judged(is_right)), _) => vec![vec![("correct", json!(is_right))]],
        (Ok(Said::Text(text)), _) => vec![vec![("text", json!(text))]],
        (Ok(Said::Takeaways(all)), _) => all.into_iter().zip(1..).map(|(one, item)| one.fields(item)).collect(),
        (Err(_), _) => Vec::new(),
    };
    Ok(records.answers.iter().zip(said).map(fields).collect())
}
