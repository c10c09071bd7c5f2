//! Verdicts on labelled claims.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::Estimate;
use table::Table;

use crate::{Error, Result, Sheet, Verdict, check};

/// Which charts are scored. A third are set aside by a hash of their tables, and the checker is never tuned on those.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Split {
    HeldOut,
    Tuning,
    All,
}

impl Split {
    fn holds(self, table: &str) -> bool {
        let hash = table.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        self == Self::All || (hash % 3 == 0) == (self == Self::HeldOut)
    }
}

#[derive(Deserialize)]
struct Case {
    id: String,
    title: String,
    table: String,
    claim: String,
    label: String,
}

/// One claim's verdict beside its label.
#[derive(Debug, Clone, Serialize)]
pub struct Outcome {
    id: String,
    claim: String,
    label: String,
    verdict: Verdict,
    evidence: String,
}

/// The scores on one set. Intervals are resampled by chart.
#[derive(Debug, Clone, Serialize)]
pub struct ClaimScores {
    /// The set's name.
    pub name: String,
    /// Its file.
    #[serde(skip)]
    pub path: PathBuf,
    /// The number of claims.
    pub claims: usize,
    /// The number of charts.
    pub charts: usize,
    /// The share of the claims that get a verdict.
    pub coverage: Option<Estimate>,
    /// The share of the verdicts that agree with the label.
    pub accuracy: Option<Estimate>,
    /// The number of claims called true and labelled false.
    pub wrongly_true: usize,
    /// The number called false and labelled true.
    pub wrongly_false: usize,
    /// Every claim's outcome.
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
}

fn score(path: &Path, split: Split, seed: u64) -> Result<ClaimScores> {
    let text = std::fs::read_to_string(path).map_err(|error| Error::file(path, error))?;
    let mut charts = IndexMap::<(String, String), Vec<Case>>::new();
    for case in serde_json::Deserializer::from_str(&text).into_iter::<Case>() {
        let mut case = case.map_err(|error| Error::file(path, error))?;
        case.label = case.label.trim().to_lowercase();
        if !["true", "false"].contains(&&*case.label) {
            return Err(Error::file(
                path,
                format!("the label of \"{}\" is \"{}\", and must be true or false", case.id, case.label),
            ));
        }
        if split.holds(&case.table) {
            charts.entry((case.title.clone(), case.table.clone())).or_default().push(case);
        }
    }
    let judge = |((title, table), cases): ((String, String), Vec<Case>)| {
        let sheet = Table::read("table", table.as_bytes(), &Default::default())
            .map_err(Error::from)
            .and_then(|table| Sheet::of_table(&table, Some(&title)));
        let outcome = |Case { id, claim, label, .. }| {
            let found = sheet
                .as_ref()
                .map_err(Error::to_string)
                .and_then(|sheet| check(sheet, &claim).map_err(|error| error.to_string()));
            let (verdict, evidence) =
                found.map_or_else(|error| (Verdict::Unclear, error), |check| (check.verdict, check.evidence));
            Outcome { id, claim, label, verdict, evidence }
        };
        cases.into_iter().map(outcome).collect()
    };
    let outcomes: Vec<Vec<Outcome>> = Vec::from_iter(charts).into_par_iter().map(judge).collect();
    type Test = fn(&&Outcome) -> bool;
    let [all, decided, right]: [Test; 3] =
        [|_| true, |one| one.verdict != Verdict::Unclear, |one| one.verdict.name() == one.label];
    let ratio = |tests: [Test; 2]| {
        Estimate::pooled(
            &Vec::from_iter(outcomes.iter().map(|own| tests.map(|test| own.iter().filter(test).count() as f64))),
            seed,
        )
    };
    let wrongly =
        |verdict: Verdict| outcomes.iter().flatten().filter(|one| one.verdict == verdict && !right(one)).count();
    Ok(ClaimScores {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
        path: path.to_owned(),
        claims: outcomes.iter().map(Vec::len).sum(),
        charts: outcomes.len(),
        coverage: ratio([decided, all]),
        accuracy: ratio([right, decided]),
        wrongly_true: wrongly(Verdict::True),
        wrongly_false: wrongly(Verdict::False),
        outcomes: outcomes.concat(),
    })
}

/// Scores each `.jsonl` file under `data`, whose lines have an `id`, a `title`, a `table` as CSV, a `claim` and a `label`.
pub fn evaluate_claims(data: &Path, split: Split, seed: u64) -> Result<Vec<ClaimScores>> {
    super::files(data, ".jsonl")?.iter().map(|path| score(path, split, seed)).collect()
}
