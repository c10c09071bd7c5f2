//! Codes each takeaway of a reply for its type and its accuracy.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use llm::Chat;
use rayon::prelude::*;
use regex::Regex;
use serde_json::json;
use takeaway::{Check, Sheet, TYPES, Verdict};

use super::Bars;
use crate::design::Cells;
use crate::records::{Answer, Code, Fields, Place, Records, Status, is_refusal};
use crate::{Error, Result, Study};

/// In the order of the verdicts true, false and unclear.
pub(super) const ACCURACIES: [&str; 3] = ["accurate", "inaccurate", "ambiguous"];
const LONGEST_SENTENCE: usize = 2000;

/// A takeaway with its codes.
#[derive(Clone)]
pub(crate) struct Coded {
    pub text: String,
    /// Its place among the twelve types, or 12 for another; none if nobody could tell.
    pub kind: Option<usize>,
    /// Its place in [`ACCURACIES`].
    pub accuracy: usize,
    /// `parser`, `model`, `researcher`, or `nobody` if it was not wholly understood.
    pub coder: &'static str,
    /// The same for takeaways that mean the same.
    pub meaning: String,
    evidence: String,
    /// Each coder whose type and accuracy have since been overruled, with those.
    overruled: Vec<(&'static str, Option<usize>, usize)>,
}

pub(super) fn type_name(kind: usize) -> &'static str {
    TYPES.get(kind).unwrap_or(&"other")
}

fn type_named(name: &str) -> Option<usize> {
    (0..=TYPES.len()).find(|&kind| type_name(kind).eq_ignore_ascii_case(name))
}

fn accuracy_named(name: &str) -> Option<usize> {
    ACCURACIES.iter().position(|own| own.eq_ignore_ascii_case(name))
}

/// The items of a model's list or, if it has none, its lines. Every line of a person's counts.
pub(crate) fn sentences(reply: &str, is_person: bool) -> Option<Vec<String>> {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^\s*(?:[-*•]\s+|\**(?:(?:viewer|person|takeaway) \d+\**:|\d+[.):]\**\s))+(?:\*\*[^*]+(?::\*\*|\*\*:))?").expect("the pattern is valid")
    });
    let is_list = reply.lines().any(|line| MARKER.is_match(line));
    let items = reply
        .lines()
        .filter(|line| is_person || !is_list || MARKER.is_match(line))
        .map(|line| MARKER.replace(line, "").replace("**", ""));
    let items =
        items.map(|item| item.trim().trim_matches(['"', '“', '”']).chars().take(LONGEST_SENTENCE).collect::<String>());
    Some(items.filter(|item| item.contains(char::is_alphabetic) && !item.ends_with(':')).collect::<Vec<_>>())
        .filter(|items| !items.is_empty() && (is_person || is_list || !is_refusal(reply)))
}

pub(crate) fn coded(sheet: &Sheet, text: &str, check: Check, coder: &'static str) -> Coded {
    let (gist, is_read) = (check.gist(), check.verdict == Verdict::False || check.is_understood());
    let meaning = gist.as_ref().map_or_else(
        || table::words(text).join(" "),
        |gist| format!("{} {}", sheet.meaning_of(gist), sheet.evaluate(gist).verdict.name()),
    );
    let kind = gist.and_then(|gist| type_named(sheet.type_of(&gist)));
    Coded {
        text: text.into(),
        kind,
        accuracy: check.verdict as usize,
        coder: if is_read { coder } else { "nobody" },
        meaning,
        evidence: check.evidence,
        overruled: Vec::new(),
    }
}

fn sheets(records: &Records) -> Result<HashMap<&str, Sheet>> {
    records
        .stimuli::<Bars>()?
        .into_iter()
        .map(|(id, bars)| Ok((id, Sheet::of_plot(&bars.plot(true)?).titled(Some(&bars.context.about)))))
        .collect()
}

/// The coded takeaways of each answer. A researcher's code stands before a model's, and that before the parser's.
pub(super) fn read(records: &Records) -> Result<Vec<Result<Vec<Coded>, Status>>> {
    let (sheets, texts) = (
        sheets(records)?,
        records
            .answers
            .par_iter()
            .map(|answer| answer.read(|text| sentences(text, records.is_person(answer))))
            .collect::<Vec<_>>(),
    );
    let stimulus = |answer: &Answer| &*records.trial(answer).stimulus;
    let distinct: HashSet<(&str, &str)> = records
        .answers
        .iter()
        .zip(&texts)
        .flat_map(|(answer, texts)| texts.iter().flatten().map(move |text| (stimulus(answer), &**text)))
        .collect();
    let parse = |(id, text)| Ok(((id, text), coded(&sheets[id], text, takeaway::check(&sheets[id], text)?, "parser")));
    let parsed: HashMap<(&str, &str), Coded> =
        Vec::from_iter(distinct).into_par_iter().map(parse).collect::<Result<_>>()?;
    let code = |answer: &Answer, text: &String| {
        let (mut own, sheet) = (parsed[&(stimulus(answer), &**text)].clone(), &sheets[stimulus(answer)]);
        let Some(Code { kind, accuracy, restated, .. }) = records.codes.get(&(answer.place, text.clone())) else {
            return Ok(own);
        };
        let mut overruled = vec![own.codes()];
        if let Some(restated) = restated.as_ref().filter(|_| own.coder == "nobody") {
            own = coded(sheet, text, takeaway::check_restated(sheet, text, restated)?, "model");
            overruled.push(own.codes());
        }
        let (kind, accuracy) = (kind.as_deref().and_then(type_named), accuracy.as_deref().and_then(accuracy_named));
        let coder = if kind.or(accuracy).is_some() { "researcher" } else { own.coder };
        Ok(Coded { kind: kind.or(own.kind), accuracy: accuracy.unwrap_or(own.accuracy), coder, overruled, ..own })
    };
    let each = |(answer, texts): (&Answer, &Result<Vec<String>, Status>)| match texts {
        Ok(texts) => texts.iter().map(|text| code(answer, text)).collect::<Result<_>>().map(Ok),
        Err(status) => Ok(Err(*status)),
    };
    records.answers.par_iter().zip(&texts).map(each).collect()
}

impl Coded {
    fn codes(&self) -> (&'static str, Option<usize>, usize) {
        (self.coder, self.kind, self.accuracy)
    }

    /// Its columns in an export, as the item with a number.
    pub fn fields(self, item: usize) -> Fields {
        vec![
            ("item", json!(item)),
            ("text", json!(self.text)),
            ("type", json!(self.kind.map(type_name))),
            ("accuracy", json!(ACCURACIES[self.accuracy])),
            ("coded_by", json!(self.coder)),
            ("evidence", json!(self.evidence)),
        ]
    }
}

pub(super) fn fields(records: &Records) -> Result<Vec<Vec<Fields>>> {
    let each = |coded: Result<Vec<Coded>, Status>| {
        coded.unwrap_or_default().into_iter().zip(1..).map(|(one, item)| one.fields(item)).collect()
    };
    Ok(read(records)?.into_iter().map(each).collect())
}

/// Finds the codes in imported rows that differ from those that stand.
pub(crate) struct Corrector(HashMap<Place, Vec<Coded>>);

impl Corrector {
    pub fn new(records: &Records) -> Result<Self> {
        Ok(Self(
            records
                .answers
                .iter()
                .zip(read(records)?)
                .map(|(answer, coded)| (answer.place, coded.unwrap_or_default()))
                .collect(),
        ))
    }

    /// The takeaway that a row is about, and what the row changes of it.
    pub fn correction(&self, place: Place, cell: Cells) -> Result<Option<(String, Code)>, String> {
        let kind = cell("type")
            .map(|name| type_named(&name).ok_or(format!("its type is \"{name}\", and not one of C1 to C12 or other")))
            .transpose()?;
        let accuracy = cell("accuracy")
            .map(|name| {
                accuracy_named(&name)
                    .ok_or(format!("its accuracy is \"{name}\", and not one of {}", ACCURACIES.join(", ")))
            })
            .transpose()?;
        if kind.or(accuracy).is_none() {
            return Ok(None);
        }
        let item = cell("item").map_or(Some(1), |item| item.parse::<usize>().ok());
        let own =
            item.and_then(|item| self.0.get(&place)?.get(item.checked_sub(1)?)).ok_or("that reply has no such item")?;
        // An older export still has the codes of its day, and what nobody changed in it must not undo later work.
        let coder = cell("coded_by");
        let then = own.overruled.iter().copied().find(|(name, ..)| coder.as_deref() == Some(*name));
        let (_, kind_then, accuracy_then) = then.unwrap_or(own.codes());
        let kind = kind.filter(|&kind| ![own.kind, kind_then].contains(&Some(kind)));
        let accuracy = accuracy.filter(|accuracy| ![own.accuracy, accuracy_then].contains(accuracy));
        let code = Code {
            kind: kind.map(|kind| type_name(kind).into()),
            accuracy: accuracy.map(|accuracy| ACCURACIES[accuracy].into()),
            ..Code::default()
        };
        Ok(kind.or(accuracy).map(|_| (own.text.clone(), code)))
    }
}

impl Study {
    /// Has a model restate each takeaway that the parser could not read and that no model has yet, and stores its words.
    /// The evaluator still decides them. `watch` is told how many are done, and of how many. Returns that number.
    pub fn restate(&self, chat: &dyn Chat, name: &str, watch: &dyn Fn(usize, usize)) -> Result<usize> {
        if self.stored_design()?.0.kind.name != super::KIND.name {
            return Err(Error::Run("only a study of takeaways has sentences for a model to code".into()));
        }
        let (records, mut unread) = (self.records(false)?, indexmap::IndexMap::<(&str, String), Vec<Place>>::new());
        let (sheets, read) = (sheets(&records)?, read(&records)?);
        for (at, answer) in records.counted() {
            let is_new = |one: &&Coded| {
                one.coder == "nobody"
                    && records.codes.get(&(answer.place, one.text.clone())).is_none_or(|code| code.restated.is_none())
            };
            read[at].iter().flatten().filter(is_new).for_each(|one| {
                unread.entry((&records.trial(answer).stimulus, one.text.clone())).or_default().push(answer.place)
            });
        }
        for (((stimulus, text), places), done) in unread.iter().zip(1..) {
            let code = Code {
                restated: Some(takeaway::restate(&sheets[stimulus], text, chat, true)?),
                coder: Some(name.into()),
                ..Code::default()
            };
            places.iter().try_for_each(|&place| self.store.set_code(records.key(place), text, &code))?;
            watch(done, unread.len());
        }
        Ok(unread.len())
    }
}

#[cfg(test)]
mod tests {
    fn sentences(reply: &str) -> Option<Vec<String>> {
        super::sentences(reply, false)
    }

    #[test]
    fn a_list_is_read_without_its_markers_or_the_words_around_it() {
        let reply = "Sure, here they are:\n\n1. **Top:** A leads.\n2) \"B trails.\"\n- Viewer 3: 2.5 is low\n\nI hope that helps.";
        assert_eq!(sentences(reply).unwrap(), ["A leads.", "B trails.", "2.5 is low"]);
        assert_eq!(sentences("1.5 is the least\nA leads").unwrap(), ["1.5 is the least", "A leads"]);
        assert_eq!([sentences("I'm sorry, I can't help."), sentences("…")], [None, None]);
    }
}
