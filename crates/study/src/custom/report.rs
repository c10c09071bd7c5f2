//! Accuracy, ratings, times and the options chosen, by condition.

use indexmap::IndexMap;
use serde_json::json;
use stats::Estimate;

use super::item::Type;
use super::{Read, Said};
use crate::records::{Group, PEOPLE, Records};
use crate::report::{Section, Tally, decimal, figure, percent, spanned};
use crate::{Report, Result};

/// Accuracy and the mean rating. People are resampled whole, and a model's answers one by one.
fn estimates(group: &Group, records: &Records, read: &Read, seed: u64) -> [Option<Estimate>; 2] {
    let mut units = IndexMap::<usize, [f64; 4]>::new();
    for &at in &group.answers {
        let (place, key) = (records.answers[at].place, &read.keys[records.answers[at].place.trial]);
        let counts = match &read.said[at] {
            Ok(Said::Option { place, .. }) if key.kind == Type::Likert => [0, 0, place + 1, 1],
            Ok(Said::Option { place, .. }) => {
                key.answer.map_or([0; 4], |right| [usize::from(right == *place), 1, 0, 0])
            }
            Ok(Said::Judged(Some(is_right))) => [usize::from(*is_right), 1, 0, 0],
            Ok(Said::Takeaways(all)) => [all.iter().filter(|one| one.accuracy == 0).count(), all.len(), 0, 0],
            _ => continue,
        };
        let sums = units.entry(if group.reader == PEOPLE { place.reader } else { at }).or_default();
        sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count as f64);
    }
    Estimate::resampled(&Vec::from_iter(units.into_values()), 0.95, seed, |[right, judged, steps, rated]| {
        [Some(right / judged), Some(steps / rated)]
    })
}

/// Adds the sections that any design of items has.
pub(crate) fn describe(records: &Records, read: &Read, seed: u64, report: &mut Report) -> Result<()> {
    let text = "Accuracy is of the items that have a right answer, and of takeaways. A rating counts from 1. Intervals are 95%, from resampling whole people. A trial that was skipped or ran out of time is neither right nor wrong.";
    let mut main = Section::new(
        "By condition",
        text,
        &["Reader", "Condition", "Answers", "Accuracy", "Rating", "Median seconds", "Median clicks"],
    );
    let mut chosen = Section::new(
        "The options chosen",
        "Written answers are in the export.",
        &["Reader", "Condition", "Item", "Option", "Chosen", "Share"],
    );
    let (groups, mut points) = (records.groups(), [Vec::new(), Vec::new()]);
    for group in &groups {
        let ([accuracy, rating], answers) =
            (estimates(group, records, read, seed), || group.answers.iter().map(|&at| &records.answers[at]));
        let seconds = stats::median(answers().filter_map(|answer| answer.seconds).collect());
        let under_bubble =
            answers().filter(|answer| records.is_person(answer) && read.keys[answer.place.trial].has_bubble);
        let clicks = stats::median(under_bubble.map(|answer| answer.clicks.len() as f64).collect());
        let mut counts = std::collections::BTreeMap::<usize, Vec<usize>>::new();
        for (answer, &at) in answers().zip(&group.answers) {
            if let Ok(Said::Option { place, .. }) = read.said[at] {
                counts
                    .entry(answer.place.trial)
                    .or_insert_with(|| vec![0; read.keys[answer.place.trial].options.len()])[place] += 1;
            }
        }
        let (head, mut options) = ([group.reader.clone(), group.trial.condition.clone()], json!({}));
        for (&trial, counts) in &counts {
            let (item, all) = (records.trials[trial].level("name"), counts.iter().sum::<usize>() as f64);
            for (option, &count) in read.keys[trial].options.iter().zip(counts) {
                chosen.table.push(
                    [&head[..], &[item.into(), option.clone(), count.to_string(), percent(count as f64 / all)]]
                        .concat(),
                );
                options[item][option] = count.into();
            }
        }
        let cells = [
            group.answers.len().to_string(),
            spanned(accuracy, percent),
            spanned(rating, decimal),
            decimal(seconds),
            decimal(clicks),
        ];
        main.table.push([&head[..], &cells].concat());
        let place = ["", &*group.trial.condition, &*group.reader];
        points[0].push((place, accuracy.map(|estimate| estimate.times(100.0))));
        points[1].push((place, rating));
        report.add(
            group,
            Tally::of(group, &read.said),
            &[("accuracy", accuracy), ("rating", rating)],
            json!({"seconds": seconds, "clicks": clicks, "options": options}),
        );
    }
    let [accuracies, ratings] = points;
    main.figures.extend(figure::intervals("Accuracy by condition", "Right (%)", Some([0.0, 100.0]), accuracies)?);
    main.figures.extend(figure::intervals("Rating by condition", "Mean rating", None, ratings)?);
    report.sections.extend([main, chosen]);
    Ok(())
}

pub(super) fn report(records: &Records, seed: u64, report: &mut Report) -> Result<()> {
    report.title = "What readers answered".into();
    describe(records, &Read::new(records)?, seed, report)
}
