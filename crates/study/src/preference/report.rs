//! Alignment with people, confidence filtering, paired tests, and the share of each layout.

use std::collections::BTreeMap;

use foldhash::HashMap;
use indexmap::IndexMap;
use preference::Panel;
use rayon::prelude::*;
use serde_json::json;
use stats::{Estimate, TTest};

use super::{Chosen, Drawings, favourite, read};
use crate::records::{Group, PEOPLE, Records, Status};
use crate::report::{Section, Tally, decimal, figure, percent, spanned};
use crate::{Report, Result};

/// The paper's threshold for a language model is among these.
const THRESHOLDS: [f64; 4] = [0.3, 0.45, 0.6, 0.8];
/// From the paper: each labeller's alignment with people.
const PUBLISHED: [(&str, &str, f64); 4] = [
    ("people", "with each other", 0.3834),
    ("a language model", "images, 0-shot", 0.197),
    ("a language model", "embeddings, memory bank", 0.3111),
    ("DINOv2, fine-tuned", "images", 0.3681),
];
const PUBLISHED_MERGED: f64 = 0.5067;
const PUBLISHED_SHARES: [(&str, f64); 3] = [("kamada-kawai", 0.434), ("neato", 0.348), ("spectral", 0.0016)];

/// One choice: its graph's place among the panels, the drawing, and the confidence.
type Pick = (usize, usize, Option<f64>);

/// Those whom readers are set against.
struct Judges<'a> {
    panels: IndexMap<&'a str, (Panel, Vec<String>)>,
    /// Whether the predictor stands in, since there are no people.
    is_synthetic: bool,
    seed: u64,
}

/// One reader in one condition.
struct Finding<'a> {
    group: &'a Group<'a>,
    /// With people, and the same with near-equal drawings merged.
    alignment: [Option<Estimate>; 2],
    /// For each threshold: the share of choices that it keeps, their alignment, and people's own on those graphs.
    filtered: [(f64, Option<Estimate>, Option<Estimate>); THRESHOLDS.len()],
    /// The alignment with each person or, without people, on each graph.
    each: BTreeMap<usize, f64>,
    shares: IndexMap<&'a str, f64>,
    chose_first: f64,
    /// The share of people's choices that they called hard.
    hard: f64,
}

impl<'a> Judges<'a> {
    fn new(records: &'a Records, read: &[Result<Chosen, Status>], seed: u64) -> Result<Self> {
        let (stimuli, mut votes) = (records.stimuli::<Drawings>()?, HashMap::<&str, Vec<(usize, &str)>>::default());
        for (answer, chosen) in records
            .counted()
            .filter(|(_, answer)| records.is_person(answer))
            .filter_map(|(at, answer)| Some((answer, read[at].ok()?)))
        {
            votes.entry(&records.trial(answer).stimulus).or_default().push((answer.place.reader, chosen.layout));
        }
        let (is_synthetic, model) = (votes.is_empty(), preference::Judge::default());
        let panel = |id: &'a str| {
            let all = &stimuli[id];
            let own = votes
                .get(id)
                .into_iter()
                .flatten()
                .filter_map(|(person, layout)| Some((*person, all.layouts.iter().position(|own| own == layout)?)));
            let own = if is_synthetic { vec![(0, favourite(&all.shares(&model)?).0)] } else { own.collect() };
            let sketches = (0..all.points.len()).map(|at| all.sketch(at)).collect::<Result<Vec<_>>>()?;
            Ok((id, (Panel::new(&Vec::from_iter(&sketches), own), all.layouts.clone())))
        };
        let ids = Vec::from_iter(indexmap::IndexSet::<&str>::from_iter(
            records.trials.values().take(records.current).map(|trial| &*trial.stimulus),
        ));
        Ok(Self {
            panels: ids.into_par_iter().map(panel).collect::<Result<Vec<_>>>()?.into_iter().collect(),
            is_synthetic,
            seed,
        })
    }

    /// Sums by graph, as a ratio with its interval.
    fn pooled(&self, counts: impl Iterator<Item = (usize, [f64; 2])>) -> Option<Estimate> {
        let mut sums = vec![[0.0; 2]; self.panels.len()];
        counts.for_each(|(graph, [equal, all])| sums[graph] = [sums[graph][0] + equal, sums[graph][1] + all]);
        Estimate::pooled(&sums, self.seed)
    }

    fn among(&self, graphs: impl Iterator<Item = usize>, merges: bool) -> Option<Estimate> {
        self.pooled(
            std::collections::BTreeSet::from_iter(graphs)
                .into_iter()
                .map(|graph| (graph, self.panels[graph].0.among(merges))),
        )
    }

    /// Each person's alignment with some choices, each of which is given with who made it.
    fn each(&self, picks: impl Iterator<Item = (usize, usize, Option<usize>)>) -> BTreeMap<usize, f64> {
        let mut sums = BTreeMap::<usize, [f64; 2]>::new();
        for (graph, pick, chooser) in picks {
            for &(person, vote) in self.panels[graph].0.votes.iter().filter(|(person, _)| Some(*person) != chooser) {
                let [equal, all] = sums.entry(if self.is_synthetic { graph } else { person }).or_default();
                (*equal, *all) = (*equal + f64::from(vote == pick), *all + 1.0);
            }
        }
        sums.into_iter().map(|(unit, [equal, all])| (unit, equal / all)).collect()
    }

    fn find(&'a self, group: &'a Group, records: &Records, read: &[Result<Chosen, Status>]) -> Finding<'a> {
        let chosen = || group.answers.iter().filter_map(|&at| Some((&records.answers[at], read[at].ok()?)));
        let pick = |(answer, chosen): (_, Chosen)| {
            let (graph, _, (_, layouts)) = self.panels.get_full(&*records.trial(answer).stimulus)?;
            Some((graph, layouts.iter().position(|own| own == chosen.layout)?, chosen.confidence))
        };
        let (picks, is_people): (Vec<Pick>, _) = (chosen().filter_map(pick).collect(), group.reader == PEOPLE);
        let align = |picks: &[Pick], merges: bool| match is_people {
            true => self.among(picks.iter().map(|pick| pick.0), merges),
            false => {
                self.pooled(picks.iter().map(|&(graph, pick, _)| (graph, self.panels[graph].0.with(pick, merges))))
            }
        };
        let filtered = THRESHOLDS.map(|least| {
            let kept = Vec::from_iter(
                picks.iter().copied().filter(|pick| pick.2.is_some_and(|confidence| confidence >= least)),
            );
            (
                kept.len() as f64 / picks.len() as f64,
                align(&kept, false),
                self.among(kept.iter().map(|pick| pick.0), false),
            )
        });
        let share = |is: &dyn Fn(&Chosen) -> bool| {
            chosen().filter(|(_, chosen)| is(chosen)).count() as f64 / chosen().count() as f64
        };
        let layouts = self.panels.values().take(1).flat_map(|(_, layouts)| layouts);
        let choosers = chosen().filter_map(|both| {
            pick(both).map(|(graph, pick, _)| (graph, pick, is_people.then_some(both.0.place.reader)))
        });
        Finding {
            group,
            alignment: [false, true].map(|merges| align(&picks, merges)),
            filtered,
            each: self.each(choosers),
            shares: layouts.map(|layout| (layout.as_str(), share(&|chosen| chosen.layout == layout))).collect(),
            chose_first: share(&|chosen| chosen.place == 0),
            hard: share(&|chosen| chosen.is_hard == Some(true)) / share(&|chosen| chosen.is_hard.is_some()),
        }
    }
}

fn test(one: &BTreeMap<usize, f64>, other: &BTreeMap<usize, f64>) -> Option<TTest> {
    stats::paired_t_test(&Vec::from_iter(one.iter().filter_map(|(unit, own)| Some([*own, *other.get(unit)?]))))
}

pub(super) fn report(records: &Records, seed: u64, report: &mut Report) -> Result<()> {
    let (read, groups) = (read(records), records.groups());
    let judges = Judges::new(records, &read, seed)?;
    let findings: Vec<Finding> = groups.par_iter().map(|group| judges.find(group, records, &read)).collect();
    let votes = judges
        .panels
        .values()
        .enumerate()
        .flat_map(|(graph, (panel, _))| panel.votes.iter().map(move |&(person, vote)| (graph, vote, Some(person))));
    let (people, among) =
        (judges.each(votes), [false, true].map(|merges| judges.among(0..judges.panels.len(), merges)));
    let (whom, unit) = if judges.is_synthetic { ("the predictor", "graphs") } else { ("people", "people") };
    report.title = "Which drawing of a network readers prefer".into();
    report.warnings.extend(judges.is_synthetic.then(|| "The study has no people's choices, so alignment is with Chartsight's predictor. That is synthetic, and says nothing of people; `chartsight serve` or `study import` adds their choices.".into()));
    let is_synthetic = records.counted().any(|(_, answer)| records.trial(answer).level("examples") == "synthetic");
    report.warnings.extend(is_synthetic.then(|| "Some few-shot examples are synthetic: they are the predictor's choices, since too few graphs have people's.".into()));
    report.more.extend([
        ("aligned_with".into(), json!(if judges.is_synthetic { "synthetic" } else { PEOPLE })),
        ("people_to_people".into(), json!({"exact": among[0], "merged": among[1]})),
        (
            "published".into(),
            PUBLISHED
                .iter()
                .map(|(reader, name, alignment)| json!({"name": name, "reader": reader, "alignment": alignment}))
                .collect(),
        ),
    ]);

    let text = "Alignment is the share of equal choices, pooled over every pair of labellers and every graph that both labelled. Merged, drawings with a Procrustes similarity of 0.95 or more count as one. Intervals are 95%, from resampling whole graphs.";
    let mut main = Section::new(
        &format!("Alignment with {whom}"),
        text,
        &["Reader", "Condition", "Alignment", "Merged", "Chose the first shown", "Called it hard"],
    );
    let text = "The choices that were made with at least some confidence. In the paper, keeping about 65% of a model's choices closed its gap to people.";
    let mut sure = Section::new(
        "Confidence filtering",
        text,
        &["Reader", "Condition", "Confidence", "Kept", "Alignment", "People with each other there"],
    );
    let text = format!(
        "Two-sided t-tests over {unit}, on the difference in alignment, in points. They are not corrected for their number."
    );
    let mut tests =
        Section::new("Paired tests", text, &["Reader", "Condition", "Against", "Difference", "t", "p", "Pairs"]);
    let layouts = Vec::from_iter(findings.iter().take(1).flat_map(|one| one.shares.keys().copied()));
    let mut chosen = Section::new(
        "The share of each layout",
        "The published shares are second-hand, and of other graphs and programs.",
        &[&["Reader", "Condition"], &layouts[..]].concat(),
    );
    for one @ Finding { group, alignment: [exact, merged], filtered, shares, chose_first, hard, .. } in &findings {
        let row = |cells: Vec<String>| [vec![group.reader.clone(), group.trial.condition.clone()], cells].concat();
        let first =
            findings.iter().find(|first| first.group.reader == group.reader).filter(|first| !std::ptr::eq(*first, one));
        let [to_people, to_first] = [
            test(&one.each, &people).filter(|_| group.reader != PEOPLE),
            first.and_then(|first| test(&one.each, &first.each)),
        ];
        main.table.push(row(vec![
            spanned(*exact, percent),
            spanned(*merged, percent),
            percent(*chose_first),
            percent(*hard),
        ]));
        let kept = || THRESHOLDS.iter().zip(filtered).filter(|(_, (kept, ..))| *kept > 0.0);
        sure.table.extend(kept().map(|(least, (kept, own, theirs))| {
            row(vec![format!("≥ {least}"), percent(*kept), spanned(*own, percent), spanned(*theirs, percent)])
        }));
        for (against, TTest { pairs, difference, t, p }) in
            [("people with each other", to_people), (first.map_or("", |first| &first.group.trial.condition), to_first)]
                .into_iter()
                .filter_map(|(name, test)| Some((name, test?)))
        {
            tests.table.push(row(vec![
                against.into(),
                decimal(difference * 100.0),
                decimal(t),
                if p < 0.001 { "< 0.001".into() } else { format!("{p:.3}") },
                pairs.to_string(),
            ]));
        }
        chosen.table.push(row(shares.values().map(|share| percent(*share)).collect()));
        let rest = json!({
            "input": group.trial.level("input"), "shots": group.trial.level("shots").parse::<u32>().ok(), "shares": shares, "chose_first": chose_first, "hard": hard, "tests": {"people": to_people, "first_condition": to_first},
            "filtered": Vec::from_iter(kept().map(|(least, (kept, own, theirs))| json!({"threshold": least, "kept": kept, "alignment": own, "people_to_people": theirs}))),
        });
        report.add(
            group,
            Tally::of(group, &read),
            &[("accuracy", *exact), ("alignment", *exact), ("merged", *merged)],
            rest,
        );
    }
    let points = findings.iter().map(|one| {
        (["", &*one.group.trial.condition, &*one.group.reader], one.alignment[0].map(|estimate| estimate.times(100.0)))
    });
    main.figures.extend(figure::intervals(&main.heading, "Equal choices (%)", Some([0.0, 100.0]), points)?);
    main.published.extend(PUBLISHED.map(|(reader, name, alignment)| {
        vec![
            reader.into(),
            name.into(),
            percent(alignment),
            percent((reader == PEOPLE).then_some(PUBLISHED_MERGED)),
            percent(None),
            percent(None),
        ]
    }));
    let names: Vec<String> =
        findings.iter().map(|one| format!("{}: {}", one.group.reader, one.group.trial.condition)).collect();
    chosen.figures.extend(figure::shares(
        ["Choices by layout", "Layout"],
        true,
        1,
        findings
            .iter()
            .zip(&names)
            .flat_map(|(one, name)| one.shares.iter().map(move |(layout, share)| (["", name, *layout], *share))),
    )?);
    let published = layouts
        .iter()
        .map(|layout| percent(PUBLISHED_SHARES.iter().find(|(own, _)| own == layout).map(|(_, share)| *share)));
    chosen.published.push([PEOPLE.into(), "images".into()].into_iter().chain(published).collect());
    report.sections.extend([main, sure, tests, chosen]);
    Ok(())
}
