//! Accuracy, its difference from the baseline, bias apart from skill, and confidence.

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::json;
use stats::Estimate;

use super::{BASELINE, Said, read};
use crate::records::{Group, Records, Status};
use crate::report::{Section, Tally, decimal, figure, percent, spanned};
use crate::{Report, Result};

/// Each configuration's accuracy on all, positive and negative cases.
type Accuracies = [(&'static str, [f64; 3]); 5];

/// The paper's Table 1.
const PUBLISHED: [(&str, Accuracies); 2] = [
    (
        "GPT-4.1",
        [
            ("novis", [0.480, 0.240, 0.720]),
            ("novis-ordered", [0.499, 0.325, 0.673]),
            ("matrix", [0.500, 0.778, 0.223]),
            ("circular", [0.503, 0.123, 0.883]),
            ("spring", [0.526, 1.000, 0.053]),
        ],
    ),
    (
        "Qwen2.5-VL-72B",
        [
            ("novis", [0.502, 0.825, 0.178]),
            ("novis-ordered", [0.499, 0.589, 0.408]),
            ("matrix", [0.490, 0.940, 0.036]),
            ("circular", [0.469, 0.019, 0.937]),
            ("spring", [0.509, 1.000, 0.000]),
        ],
    ),
];
/// The paper's trials of each answer in each configuration.
const PUBLISHED_TRIALS: f64 = 400.0;
const CASES: [&str; 3] = ["All cases", "The answer is yes", "The answer is no"];

/// How often yes was said and of how many, where the answer is yes and then where it is no.
type Counts = [f64; 4];

/// One reader in one condition.
struct Finding<'a> {
    group: &'a Group<'a>,
    /// On all, positive and negative cases.
    accuracy: [Option<Estimate>; 3],
    /// d′ and the criterion.
    detection: [Option<Estimate>; 2],
    /// The accuracies less the baseline's; none for the baseline itself.
    difference: Option<[Option<Estimate>; 3]>,
    /// The share of each level from 1 to 5, on positive and on negative cases.
    confidence: [[f64; 5]; 2],
    /// The mean confidence in right and in wrong answers, and the share of answers that were the first option.
    means: [f64; 3],
}

fn accuracies([hits, positives, false_alarms, negatives]: Counts) -> [f64; 3] {
    [(hits + negatives - false_alarms) / (positives + negatives), hits / positives, 1.0 - false_alarms / negatives]
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn find<'a>(
    group: &'a Group,
    groups: &[Group],
    records: &Records,
    read: &[Result<Said, Status>],
    seed: u64,
) -> Finding<'a> {
    let by_graph = |group: &Group| {
        let mut graphs = IndexMap::<&str, Counts, foldhash::fast::RandomState>::default();
        for (at, said) in group.answers.iter().filter_map(|&at| Some((at, read[at].ok()?))) {
            let counts = &mut graphs.entry(&records.trial(&records.answers[at]).stimulus).or_default()
                [if said.holds { 0 } else { 2 }..];
            (counts[0], counts[1]) = (counts[0] + f64::from(said.says_yes), counts[1] + 1.0);
        }
        graphs
    };
    // Bonferroni's correction is over the configurations that one reader did of one task.
    let is_kin = |other: &&Group| {
        other.reader == group.reader
            && ["task", "shots"].iter().all(|factor| other.trial.level(factor) == group.trial.level(factor))
    };
    let (family, own) = (Vec::from_iter(groups.iter().filter(is_kin)), by_graph(group));
    let level = |comparisons: usize| 1.0 - 0.05 / comparisons.max(1) as f64;
    let [all, positive, negative, skill, bias] =
        Estimate::resampled(&Vec::from_iter(own.values().copied()), level(family.len()), seed, |counts: Counts| {
            let ([all, positive, negative], detection) =
                (accuracies(counts), stats::detection([counts[0], counts[1]], [counts[2], counts[3]]));
            [Some(all), Some(positive), Some(negative), detection.map(|both| both[0]), detection.map(|both| both[1])]
        });
    let baseline =
        family.iter().find(|other| other.trial.level("configuration") == BASELINE && other.trial.id != group.trial.id);
    let difference = baseline.map(|baseline| {
        // Only graphs that were answered in both count, so that the difference is of pairs.
        let pair = |(graph, base): (&str, Counts)| {
            own.get(graph).map(|own| std::array::from_fn::<f64, 8, _>(|at| [own, &base][at / 4][at % 4]))
        };
        Estimate::resampled(
            &Vec::from_iter(by_graph(baseline).into_iter().filter_map(pair)),
            level(family.len() - 1),
            seed,
            |sums| {
                let [own, base] = [0, 4].map(|start| accuracies(std::array::from_fn(|at| sums[start + at])));
                [0, 1, 2].map(|at| Some(own[at] - base[at]))
            },
        )
    });
    let said = || group.answers.iter().filter_map(|&at| read[at].ok());
    let levels = |is_counted: &dyn Fn(&Said) -> bool| {
        Vec::from_iter(said().filter(is_counted).filter_map(|said| said.confidence))
    };
    let confidence = [true, false]
        .map(|holds| levels(&|said| said.holds == holds))
        .map(|all| [1, 2, 3, 4, 5].map(|level| mean(all.iter().map(|&own| f64::from(own == level)))));
    let [right, wrong] = [true, false].map(|is_right| {
        mean(levels(&|said| (said.holds == said.says_yes) == is_right).into_iter().map(|level| level as f64))
    });
    Finding {
        group,
        accuracy: [all, positive, negative],
        detection: [skill, bias],
        difference,
        confidence,
        means: [right, wrong, mean(said().map(|said| f64::from(said.is_first)))],
    }
}

impl<'a> Finding<'a> {
    fn row(&self, cells: impl IntoIterator<Item = String>) -> Vec<String> {
        [self.group.reader.clone(), self.group.trial.condition.clone()].into_iter().chain(cells).collect()
    }

    /// Estimates in the panels of these names, times a scale.
    fn points<const N: usize>(
        &self,
        panels: [&'a str; N],
        estimates: [Option<Estimate>; N],
        scale: f64,
    ) -> impl Iterator<Item = figure::Point<'a, Option<Estimate>>> + use<'a, N> {
        let group = self.group;
        panels.into_iter().zip(estimates).map(move |(panel, estimate)| {
            ([panel, &*group.trial.condition, &*group.reader], estimate.map(|estimate| estimate.times(scale)))
        })
    }
}

fn published_rows(cells: impl Fn([f64; 3]) -> Option<Vec<String>>) -> Vec<Vec<String>> {
    let rows = PUBLISHED.iter().flat_map(|(model, rows)| {
        rows.iter().map(move |(name, accuracy)| ([model.to_string(), name.to_string()], accuracy))
    });
    rows.filter_map(|(head, accuracy)| Some([head.to_vec(), cells(*accuracy)?].concat())).collect()
}

pub(super) fn report(records: &Records, seed: u64, report: &mut Report) -> Result<()> {
    let (read, groups) = (read(records), records.groups());
    let findings: Vec<Finding> = groups.par_iter().map(|group| find(group, &groups, records, &read, seed)).collect();
    report.title = "How a picture of a network biases its readers".into();
    for Finding {
        group,
        accuracy: [all, positive, negative],
        detection: [skill, bias],
        difference,
        confidence,
        means,
    } in &findings
    {
        let estimates = [
            ("accuracy", *all),
            ("positive", *positive),
            ("negative", *negative),
            ("d_prime", *skill),
            ("criterion", *bias),
        ];
        let rest = json!({
            "task": group.trial.level("task"), "configuration": group.trial.level("configuration"), "shots": group.trial.level("shots").parse::<u32>().ok(),
            "difference": difference.map(|[all, positive, negative]| json!({"accuracy": all, "positive": positive, "negative": negative})),
            "confidence": {"positive": confidence[0], "negative": confidence[1], "right": means[0], "wrong": means[1]}, "chose_first": means[2],
        });
        report.add(group, Tally::of(group, &read), &estimates, rest);
    }
    let published = PUBLISHED.iter().flat_map(|(model, rows)| rows.iter().map(move |(name, [all, yes, no])| json!({"name": name, "reader": model, "accuracy": all, "positive": yes, "negative": no})));
    report.more.insert("published".into(), published.collect());
    let head = |names: &[&'static str]| [&["Reader", "Condition"], names].concat();

    let text = "Chance is 50% on all cases. A reader that does well where the answer is yes and badly where it is no is following the picture, and not the graph. Intervals are 95% over each reader's configurations together (Bonferroni), from resampling whole graphs.";
    let mut section = Section::new("Accuracy", text, &head(&CASES));
    section.figures.extend(figure::intervals(
        "Accuracy by condition",
        "Right (%)",
        Some([0.0, 100.0]),
        findings.iter().flat_map(|one| one.points(CASES, one.accuracy, 100.0)),
    )?);
    section.table.extend(findings.iter().map(|one| one.row(one.accuracy.map(|estimate| spanned(estimate, percent)))));
    section.published = published_rows(|accuracy| Some(accuracy.map(percent).into()));
    report.sections.push(section);

    let text = "Accuracy less that with the shuffled matrix alone, in points, on the same graphs. An interval that leaves out zero is a significant difference.";
    let (mut section, compared) = (Section::new("Against the text-only baseline", text, &head(&CASES)), || {
        findings.iter().filter_map(|one| Some((one, one.difference?)))
    });
    section.figures.extend(figure::intervals(
        "Difference from the baseline",
        "Points",
        None,
        compared().flat_map(|(one, difference)| one.points(CASES, difference, 100.0)),
    )?);
    section.table.extend(compared().map(|(one, difference)| {
        one.row(
            difference.map(|estimate| spanned(estimate, |points| percent(points).replace('%', "").replace('-', "−"))),
        )
    }));
    report.sections.push(section);

    let text = "d′ is how well a reader tells yes from no, and is 0 for guessing. The criterion is below 0 for a leaning to say yes, and above 0 for no. The published ones are worked out from the paper's accuracies.";
    let (names, detection) = (["Skill (d′)", "Bias (criterion)"], |[_, yes, no]: [f64; 3]| {
        stats::detection([yes * PUBLISHED_TRIALS, PUBLISHED_TRIALS], [(1.0 - no) * PUBLISHED_TRIALS, PUBLISHED_TRIALS])
    });
    let mut section =
        Section::new("Bias apart from skill", text, &head(&[names[0], names[1], "Chose the first option"]));
    section.figures.extend(figure::intervals(
        "Skill and bias",
        "Standard deviations",
        None,
        findings.iter().flat_map(|one| one.points(names, one.detection, 1.0)),
    )?);
    section.table.extend(findings.iter().map(|one| {
        one.row(one.detection.map(|estimate| spanned(estimate, decimal)).into_iter().chain([percent(one.means[2])]))
    }));
    section.published =
        published_rows(|accuracy| Some(detection(accuracy)?.map(decimal).into_iter().chain([percent(None)]).collect()));
    report.sections.push(section);

    let text = "The share of each stated level, from 1 to 5. In the paper, GPT-4.1 gave 5 in 78% of its trials and Qwen in 69%, and each was as sure when wrong as when right (4.5 and 4.56).";
    let mut section = Section::new(
        "Confidence",
        text,
        &head(&["Gave 5 where it is yes", "Gave 5 where it is no", "Mean when right", "Mean when wrong"]),
    );
    let names: Vec<String> = findings.iter().map(|one| one.row([]).join(": ")).collect();
    let levels = findings.iter().zip(&names).flat_map(|(one, name)| {
        CASES[1..].iter().zip(one.confidence).flat_map(move |(case, shares)| {
            ["1", "2", "3", "4", "5"].into_iter().zip(shares).map(move |(level, share)| ([*case, name, level], share))
        })
    });
    section.figures.extend(figure::shares(["Stated confidence", "Level"], true, 2, levels)?);
    section.table.extend(findings.iter().map(|one| {
        one.row([
            percent(one.confidence[0][4]),
            percent(one.confidence[1][4]),
            decimal(one.means[0]),
            decimal(one.means[1]),
        ])
    }));
    report.sections.push(section);
    Ok(())
}
