//! Makes a set of cases (section 4.3 of the paper): charts in balance, vague questions for them, their six answers, and a split by table.

mod reword;
mod statistics;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use chart::{Chart, Mark};
use llm::Chat;
use rayon::prelude::*;
pub use statistics::Statistics;
use table::{ReadOptions, Table};
pub use write::{amended, correction};

use crate::features::hash;
use crate::train::generate;
use crate::train::gold::{Gold, Way};
use crate::{Error, Model, Proposal, Result, Step, asker, cases};

/// One table in this many is for the test split.
const TESTED: usize = 5;
const HARDNESS: [&str; 4] = ["easy", "medium", "hard", "extra hard"];

type Files = Vec<(String, Vec<u8>)>;

/// What to make.
#[derive(Clone)]
pub struct Recipe<'a> {
    /// Sets of cases, of which only the `train` split is used; tables; and folders of tables.
    pub sources: &'a [PathBuf],
    /// The most charts.
    pub charts: usize,
    /// The model that rewords each question, and whether it may be sent cells. Without one, vague questions are made up.
    pub reworder: Option<(&'a dyn Chat, bool)>,
    /// How many rewordings of each to ask for.
    pub wordings: usize,
    /// Seeds the choice of charts and the split.
    pub seed: u64,
}

/// A question whose every step has its right answer among the valid ones.
struct Entry<'a> {
    table: &'a PathBuf,
    gold: Gold,
    question: String,
    /// "original", "generated" or "abstract".
    wording: &'static str,
    proposal: Proposal,
    outright: statistics::Outright,
}

impl<'a> Entry<'a> {
    fn new(table: &'a PathBuf, gold: &Gold, question: &str, wording: &'static str, way: &Way) -> Option<Self> {
        (way.stops.len() == Step::ALL.len()).then(|| Self {
            table,
            gold: gold.clone(),
            question: question.into(),
            wording,
            proposal: asker::proposal(&way.context.reading, &way.draft),
            outright: statistics::Outright::of(way),
        })
    }

    /// nvBench's tables are named after their database. Any other table is a domain of its own.
    fn domain(&self) -> &'a str {
        let name = self.table.file_stem().unwrap_or_default().to_str().unwrap_or_default();
        name.split("__").next().unwrap_or(name)
    }
}

/// A level for each of a third field, a filter and a sort.
fn hardness(chart: &Chart) -> usize {
    let view = chart.view();
    let has_third = ["color", "facet", "size"].iter().any(|channel| !view[channel].is_null());
    usize::from(has_third) + usize::from(!chart.filter().is_empty()) + usize::from(chart.sort.is_some())
}

/// Takes each type at each hardness by turns, and each time from the domain that has given the least.
fn balanced(pool: Vec<Entry>, count: usize) -> Vec<Entry> {
    let (mut strata, mut seen) = (BTreeMap::<(&str, usize), Vec<Entry>>::new(), BTreeSet::new());
    for entry in pool.into_iter().filter(|entry| seen.insert((entry.table, format!("{:?}", entry.proposal.steps)))) {
        strata.entry((Mark::name(entry.gold.mark), hardness(&entry.proposal.chart))).or_default().push(entry);
    }
    let (mut chosen, mut given) = (Vec::new(), BTreeMap::<&str, usize>::new());
    while chosen.len() < count && !strata.is_empty() {
        for stratum in strata.values_mut().take(count - chosen.len()) {
            let at = (0..stratum.len()).min_by_key(|&at| given.get(stratum[at].domain()));
            let entry = stratum.swap_remove(at.unwrap_or(0));
            *given.entry(entry.domain()).or_default() += 1;
            chosen.push(entry);
        }
        strata.retain(|_, stratum| !stratum.is_empty());
    }
    chosen
}

/// The cases of the sources, and their tables.
fn read(sources: &[PathBuf]) -> Result<(Vec<cases::Case>, BTreeMap<PathBuf, Table>)> {
    let (mut all, mut files) = (Vec::new(), Vec::new());
    for source in sources {
        let inside = || std::fs::read_dir(source).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        if source.ends_with(cases::FILE)
            || inside().any(|path| path.ends_with(cases::FILE) || path.join(cases::FILE).exists())
        {
            all.extend(cases::read(source)?.into_iter().filter(|case| case.split == "train"));
        } else if source.is_dir() {
            files.extend(inside().filter(|path| {
                path.is_file() && !is_hidden(path) && path.extension().is_none_or(|ending| ending != "md")
            }));
        } else {
            files.push(source.clone());
        }
    }
    let mut tables = cases::tables(&all)?;
    for path in files {
        let table = Table::open(&path, &ReadOptions::default()).map_err(|error| Error::file(&path, error))?;
        tables.insert(path, table);
    }
    Ok((all, tables))
}

/// Makes a set. Returns each file of its folder by its path there, with the cases last.
pub fn dataset(recipe: &Recipe, watch: &(dyn Fn(&str) + Sync)) -> Result<(Files, Statistics)> {
    let (model, (cases, tables)) = (Model::embedded(), read(recipe.sources)?);
    let tables = BTreeMap::from_iter(tables.into_iter().map(|(path, table)| (path, model.prepare(table))));
    let mut random = fastrand::Rng::with_seed(recipe.seed);
    let seeded = |at: usize| fastrand::Rng::with_seed(hash!(recipe.seed, at));
    let entry = |path, gold: &Gold, question: &str, wording| {
        Entry::new(path, gold, question, wording, &gold.way(question, &tables[path], &model, true)?)
    };
    let given = |(at, case): (usize, _)| {
        let case: &cases::Case = case;
        entry(
            tables.get_key_value(&case.table)?.0,
            &Gold::of(case, &mut seeded(at)),
            &case.turns().join(". "),
            if case.is("abstract") { "abstract" } else { "original" },
        )
    };
    let mut pool: Vec<Entry> = cases.par_iter().enumerate().filter_map(given).collect();
    let covered = BTreeSet::from_iter(pool.iter().map(|entry| entry.table).filter(|_| recipe.reworder.is_some()));
    let bare = Vec::from_iter(tables.iter().filter(|(path, _)| !covered.contains(path)));
    let made_up = |at: usize| {
        let ((path, (schema, _)), mut random) = (*bare.get(at.checked_rem(bare.len())?)?, seeded(cases.len() + at));
        let (question, gold) = (0..20).find_map(|_| generate::question(schema, &mut random))?;
        entry(path, &gold, &question, "generated")
    };
    pool.par_extend((0..recipe.charts.saturating_mul(8).max(bare.len())).into_par_iter().filter_map(made_up));
    random.shuffle(&mut pool);
    let (mut entries, mut dropped) = (balanced(pool, recipe.charts), BTreeMap::new());
    let charts = entries.len();
    if charts == 0 {
        return Err(Error::file(
            &recipe.sources.first().cloned().unwrap_or_default(),
            "no chart can be made of what is here",
        ));
    }
    for at in 0..charts {
        let (Some((chat, sends_cells)), Entry { table, gold, question, .. }) = (recipe.reworder, &entries[at]) else {
            break;
        };
        watch(&format!("Rewording question {} of {charts}", at + 1));
        // The bounds of a filter may be cells too.
        let all = if sends_cells || gold.filter.is_empty() && !reword::holds_cell(question, &tables[*table].1) {
            reword::reword(chat, &tables[*table].1, sends_cells, question, recipe.wordings)?
        } else {
            Vec::new()
        };
        let judge = |question: &String| {
            let way = gold
                .way(question, &tables[*table], &model, true)
                .filter(|way| way.context.reading.is_relevant())
                .ok_or("not about the table")?;
            let is_filtered = way.stops.iter().any(|stop| stop.step == Step::Filter);
            let is_at_odds = way.stops.iter().any(|stop| !way.context.reading.broken(&way.draft, stop.step).is_empty());
            let cause = if is_filtered || way.stops.is_empty() { "asks for another chart" } else { "loses the filter" };
            Entry::new(table, gold, question, "abstract", &way).filter(|_| !is_at_odds).ok_or(cause)
        };
        for verdict in Vec::from_iter(all.iter().map(judge)) {
            verdict.map_or_else(|cause| *dropped.entry(cause).or_default() += 1, |entry| entries.push(entry));
        }
    }

    let mut used = Vec::from_iter(BTreeSet::from_iter(entries.iter().map(|entry| entry.table)));
    random.shuffle(&mut used);
    let (mut files, mut places) = (Vec::new(), BTreeMap::new());
    for (at, path) in used.iter().enumerate() {
        let (name, bytes) = write::table(&tables[*path].1)?;
        places.insert(*path, (name.clone(), if at % TESTED == 1 { "test" } else { "train" }));
        files.push((name, bytes));
    }
    let line = |(entry, id): (&Entry, usize)| {
        let (table, split) = &places[entry.table];
        write::case(
            &id.to_string(),
            table,
            std::slice::from_ref(&entry.question),
            [split, entry.wording],
            &entry.proposal,
        )
    };
    let profiles = Vec::from_iter(used.iter().map(|path| tables[*path].1.profile()));
    let statistics =
        Statistics::of(&entries, charts, &profiles, entries.iter().map(|entry| places[entry.table].1), dropped);
    files.push(("statistics.json".into(), neural::stored::written(&statistics)));
    files.push((cases::FILE.into(), String::from_iter(entries.iter().zip(1..).map(line)).into()));
    Ok((files, statistics))
}
