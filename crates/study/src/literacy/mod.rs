//! Literacy and where readers look, after Chang and others (2025). It is a design of items, with an analysis of its own.

mod report;

use std::path::Path;

use attention::{Case, Cohort, Item, Outcome, Tests, Viewing};
use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use scene::{Bitmap, Role};
use serde::Deserialize;

use crate::custom::item::Type;
use crate::custom::{self, Read, Said, Shown};
use crate::design::{self, Design, Kind};
use crate::records::{Records, Status};
use crate::{Error, Result, Study};

pub(crate) const KIND: Kind = Kind {
    name: "literacy",
    template: include_str!("../../designs/literacy.toml"),
    report: report::report,
    ..custom::KIND
};

/// The people who count, with their scores and their clicks. Only a person's first answer to a trial is taken.
fn cohort(records: &Records, read: &Read) -> Result<(Cohort, Tests)> {
    let (mut people, mut trials) = (IndexSet::new(), IndexMap::<usize, HashMap<usize, usize>>::new());
    for (at, answer) in records.counted().filter(|(_, answer)| records.is_person(answer)) {
        trials.entry(answer.place.trial).or_default().entry(people.insert_full(answer.place.reader).0).or_insert(at);
    }
    trials.sort_keys();
    let outcome = |at: usize| match (&read.said[at], &read.keys[records.answers[at].place.trial]) {
        (Ok(Said::Option { place, .. }), key) if key.kind == Type::Likert => {
            Some(Outcome::Rated(*place as f64 / (key.options.len() - 1) as f64))
        }
        (Ok(Said::Option { place, .. }), key) => Some(Outcome::Judged(key.answer? == *place)),
        (Ok(Said::Judged(is_right)), _) => is_right.map(Outcome::Judged),
        (Err(Status::Refused | Status::CutOff), key) => key.answer.map(|_| Outcome::Skipped),
        _ => None,
    };
    let item = |(&trial, answers): (&usize, &HashMap<usize, usize>)| Item {
        name: records.trials[trial].level("name").into(),
        test: records.trials[trial].level("group").into(),
        options: read.keys[trial].options.len(),
        outcomes: (0..people.len()).map(|person| outcome(*answers.get(&person)?)).collect(),
    };
    let tests =
        Tests::of(&Vec::from_iter(trials.iter().map(item).filter(|item| item.outcomes.iter().any(Option::is_some))));
    let case = |(&trial, answers): (&usize, &HashMap<usize, usize>)| {
        let shown = Shown::deserialize(&records.stimuli[&records.trials[trial].stimulus])?;
        let Some((image, _)) =
            shown.picture.clone().filter(|_| answers.values().any(|&at| !records.answers[at].clicks.is_empty()))
        else {
            return Ok(None);
        };
        let (scene, path) =
            (shown.plot()?.map(|plot| plot.scene()), records.folder.join(crate::study::PICTURES).join(&image));
        let picture = match &scene {
            Some(scene) => scene.to_bitmap(1.0)?,
            None => Bitmap::decode(&std::fs::read(&path).map_err(|error| Error::file(&path, error))?)?,
        };
        let region = |roles: &[Role]| {
            scene
                .iter()
                .flat_map(|scene| &scene.shapes)
                .filter(|shape| roles.contains(&shape.role))
                .map(scene::Shape::bounds)
                .collect()
        };
        let viewing = |person: usize| {
            let (at, answer) = answers.get(&person).map(|&at| (at, &records.answers[at]))?;
            let is_correct = if let Some(Outcome::Judged(is_right)) = outcome(at) { Some(is_right) } else { None };
            Some(Viewing {
                person,
                points: answer.clicks.iter().map(|click| [click[0].into(), click[1].into()]).collect(),
                seconds: answer.seconds,
                is_correct,
            })
        };
        let (regions, viewings) = (
            [&[Role::Title][..], &[Role::TickLabel, Role::AxisTitle], &[Role::Legend]].map(region),
            (0..people.len()).filter_map(viewing).collect(),
        );
        Ok(Some(Case {
            name: shown.name(),
            image,
            question: shown.question,
            options: read.keys[trial].options.clone(),
            picture,
            regions,
            viewings,
        }))
    };
    let cases =
        Vec::from_iter(&trials).into_par_iter().filter_map(|trial| case(trial).transpose()).collect::<Result<_>>()?;
    Ok((
        Cohort {
            people: people.iter().map(|&reader| records.readers[reader].name.clone()).collect(),
            scores: tests.scores.clone(),
            cases,
        },
        tests,
    ))
}

impl Study {
    /// Its people, with their scores and where they looked.
    pub fn cohort(&self) -> Result<Cohort> {
        if !self.stored_design()?.0.kind.has_items {
            return Err(Error::Run("only a literacy study or a custom one has clicks".into()));
        }
        let records = self.records(true)?;
        Ok(cohort(&records, &Read::new(&records)?)?.0)
    }
}

/// The files of a study of some cases alone, under BubbleView, by their names in its folder. There are none unless the cases'
/// options are known.
pub fn short_test(cases: &[&Case], from: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    if cases.iter().any(|case| case.options.is_empty()) {
        return Ok(Vec::new());
    }
    // People must look as the training's did, so the bubble and the blur are their study's.
    let protocol = Design::open(from)?.people.unwrap_or_default();
    let text = |text: &str| serde_json::json!(text).to_string();
    let mut design = include_str!("../../designs/short-test.toml")
        .replace("{bubble}", &protocol.bubble.to_string())
        .replace("{blur}", &protocol.blur.to_string());
    let mut files = Vec::new();
    for (case, number) in cases.iter().zip(1..) {
        let options = Vec::from_iter(case.options.iter().map(|option| text(option))).join(", ");
        design += &format!(
            "\n[[items]]\nname = {}\nimage = \"{number}.png\"\nbubble = true\nquestion = {}\noptions = [{options}]\n",
            text(&case.name),
            text(&case.question)
        );
        files.push((format!("{number}.png"), case.picture.to_png()?));
    }
    Ok([files, vec![(design::FILE.into(), design.into())]].concat())
}
