//! A study's findings, as JSON and as one page.

pub(crate) mod figure;
mod html;

use scene::number::counted;
use serde_json::{Map, Value as Json, json};
use stats::Estimate;

use crate::records::{Group, Records, Status};
use crate::{ReaderKind, Result, Study};

/// One part of the page.
#[derive(Debug, Clone, Default)]
pub(crate) struct Section {
    pub heading: String,
    pub text: String,
    /// Each as SVG.
    pub figures: Vec<String>,
    /// The head, and then the rows.
    pub table: Vec<Vec<String>>,
    /// The rows that are a paper's, and not this study's.
    pub published: Vec<Vec<String>>,
}

impl Section {
    pub fn new(heading: &str, text: impl Into<String>, head: &[&str]) -> Self {
        Self {
            heading: heading.into(),
            text: text.into(),
            table: vec![head.iter().map(|name| name.to_string()).collect()],
            ..Self::default()
        }
    }
}

/// What a study's stored answers show.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// The number of finished trials that count, of all readers.
    pub answers: usize,
    /// What the figures rest on, and what to beware of.
    pub warnings: Vec<String>,
    pub(crate) title: String,
    pub(crate) conditions: Vec<Json>,
    /// The rest of the JSON.
    pub(crate) more: Map<String, Json>,
    pub(crate) sections: Vec<Section>,
}

/// A share as a cell.
pub(crate) fn percent(share: impl Into<Option<f64>>) -> String {
    share.into().filter(|share| share.is_finite()).map_or("–".into(), |share| format!("{:.1}%", share * 100.0))
}

/// Any other number as a cell.
pub(crate) fn decimal(number: impl Into<Option<f64>>) -> String {
    number
        .into()
        .filter(|number| number.is_finite())
        .map_or("–".into(), |number| format!("{number:.2}").replace("-0.00", "0.00").replace('-', "−"))
}

/// A value with its interval as a cell.
pub(crate) fn spanned(estimate: Option<Estimate>, write: fn(Option<f64>) -> String) -> String {
    let interval = estimate
        .and_then(|estimate| estimate.interval)
        .map(|[low, high]| format!(" ({} to {})", write(Some(low)), write(Some(high))).replace('%', ""));
    write(estimate.map(|estimate| estimate.value)) + &interval.unwrap_or_default()
}

/// How many of a group's trials came to each [`Status`].
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally([usize; 4]);

impl Tally {
    pub fn of<T>(group: &Group, read: &[Result<T, Status>]) -> Self {
        let mut tally = Self::default();
        group
            .answers
            .iter()
            .for_each(|&at| tally.0[*read[at].as_ref().err().unwrap_or(&Status::Answered) as usize] += 1);
        tally
    }
}

impl Report {
    /// Adds a reader's condition to the JSON: its estimates, each with its interval under `intervals`, and `rest`.
    pub(crate) fn add(
        &mut self,
        group: &Group,
        Tally([answered, refused, cut_off, unparsable]): Tally,
        estimates: &[(&str, Option<Estimate>)],
        rest: Json,
    ) {
        let mut condition = json!({"name": group.trial.condition, "reader": group.reader});
        estimates.iter().for_each(|(name, estimate)| condition[name] = json!(estimate.map(|estimate| estimate.value)));
        condition["intervals"] = estimates
            .iter()
            .map(|(name, estimate)| (*name, json!(estimate.and_then(|estimate| estimate.interval))))
            .collect();
        let counts = json!({"answers": group.answers.len(), "answered": answered, "refused": refused, "cut_off": cut_off, "unparsable": unparsable});
        [counts, rest]
            .iter()
            .flat_map(Json::as_object)
            .flatten()
            .for_each(|(name, value)| condition[name] = value.clone());
        self.conditions.push(condition);
    }

    /// The JSON that `chartsight study report --json` prints.
    pub fn to_json(&self) -> Json {
        let mut json = json!({"answers": self.answers, "conditions": self.conditions, "warnings": self.warnings});
        self.more.iter().for_each(|(name, value)| json[name] = value.clone());
        json
    }

    /// The first table's heading and rows, for a terminal.
    pub fn summary(&self) -> (&str, &[Vec<String>]) {
        self.sections.first().map_or(("", &[]), |first| (&first.heading, &first.table))
    }

    /// Who answered, and what became of their trials.
    fn account(&mut self, records: &Records, samples: usize) {
        let text =
            "A reply that was refused, cut off or could not be parsed is counted here, and never as a wrong answer.";
        let mut section = Section::new(
            "Readers",
            text,
            &["Reader", "Address", "Parameters", "Answered", "Refused", "Cut off", "Unparsable"],
        );
        let (labels, people) =
            (records.labels(), records.readers.values().filter(|reader| reader.kind == ReaderKind::Person).count());
        let own = records.readers.values().zip(&labels).filter(|(reader, _)| reader.kind != ReaderKind::Person);
        let pooled = (crate::records::PEOPLE, "", scene::number::grouped(&people.to_string()) + " in all");
        let mut readers = Vec::new();
        for (label, address, parameters) in own
            .map(|(reader, label)| (label.as_str(), reader.address.as_str(), reader.parameters.to_string()))
            .chain([pooled])
        {
            let sum = |key: &str| {
                self.conditions
                    .iter()
                    .filter(|condition| condition["reader"] == label)
                    .filter_map(|condition| condition[key].as_u64())
                    .sum::<u64>() as usize
            };
            let (all, [answered, refused, cut_off, unparsable]) =
                (sum("answers"), ["answered", "refused", "cut_off", "unparsable"].map(sum));
            if all == 0 {
                continue;
            } else if all < records.current * samples && label != crate::records::PEOPLE {
                self.warnings
                    .push(format!("{label} has done {all} of {}.", counted(records.current * samples, "trial")));
            }
            self.warnings.extend(
                (answered * 10 < all * 9)
                    .then(|| format!("Only {answered} of the {all} replies of {label} hold an answer.")),
            );
            section.table.push(
                [label, address, &parameters]
                    .map(str::to_owned)
                    .into_iter()
                    .chain([answered, refused, cut_off, unparsable].map(|count| count.to_string()))
                    .collect(),
            );
            readers.push(json!({"name": label, "address": address, "answered": answered, "refused": refused, "cut_off": cut_off, "unparsable": unparsable}));
        }
        let untempered = std::collections::BTreeSet::from_iter(
            records
                .counted()
                .filter(|(_, answer)| answer.reply.is_untempered)
                .map(|(_, answer)| &labels[answer.place.reader]),
        );
        self.warnings
            .extend(untempered.iter().map(|label| format!("{label} takes no temperature, so it answered at its own.")));
        let aside = records.answers.iter().filter(|answer| !records.is_excluded(answer)).count() - self.answers;
        self.warnings.extend(
            (aside > 0)
                .then(|| format!("{} to the trials of an earlier design are left out.", counted(aside, "answer"))),
        );
        self.more.insert("readers".into(), readers.into());
        self.sections.push(section);
    }
}

impl Study {
    /// Computes the report from the store. `seed` is for its intervals.
    pub fn report(&self, seed: u64) -> Result<Report> {
        let ((design, change), records) = (self.stored_design()?, self.records(false)?);
        let mut report =
            Report { answers: records.counted().count(), warnings: Vec::from_iter(change), ..Report::default() };
        report.more.insert("study".into(), design.kind.name.into());
        report.warnings.extend(
            (report.answers == 0).then(|| "There are no answers yet; `chartsight study run` collects them from models, and `chartsight serve` from people.".into()),
        );
        (design.kind.report)(&records, seed, &mut report)?;
        report.account(&records, design.common.samples);
        let questions = self.protocol()?.demographics;
        let closed = Vec::from_iter(
            questions.iter().filter(|question| !question.options.is_empty()).map(|question| &*question.name),
        );
        let (section, counts) = records.describe_people(&closed);
        report.sections.push(section);
        report.more.insert("participants".into(), counts);
        Ok(report)
    }
}
