//! Checks a caption, clause by clause.

use serde::Serialize;

use crate::parse::{Clause, Lexicon};
use crate::{Claim, Error, Finding, Result, Sheet, Verdict};

const LONGEST: usize = 20_000;

/// The verdict on one clause.
#[derive(Debug, Clone, Serialize)]
pub struct Part {
    /// The clause as it was written.
    pub text: String,
    /// Its verdict.
    pub verdict: Verdict,
    /// The numbers that decide it, or why none do.
    pub evidence: String,
    /// What it was taken to say, if it was understood.
    #[serde(skip)]
    pub claim: Option<Claim>,
    /// What it would say if its unknown words said nothing.
    #[serde(skip)]
    pub gist: Option<Claim>,
}

/// The verdict on a whole text.
#[derive(Debug, Clone, Serialize)]
pub struct Check {
    /// False if any clause is, and true only if every one was understood and holds.
    pub verdict: Verdict,
    /// The evidence of the clauses that have that verdict.
    pub evidence: String,
    /// Each clause.
    pub parts: Vec<Part>,
}

fn part(sheet: &Sheet, Clause { text, claim, unknown }: Clause) -> Part {
    let Finding { verdict, evidence } = match &claim {
        _ if !unknown.is_empty() => Finding::unclear(format!(
            "nothing in the data or its title tells what is meant by \"{}\"",
            unknown.join("\", \"")
        )),
        Some(claim) => sheet.evaluate(claim),
        None => Finding::unclear("it makes no claim that can be computed"),
    };

    Part {
        text,
        verdict,
        evidence: chart::capitalized(&evidence) + ".",
        claim: claim.clone().filter(|_| unknown.is_empty()),
        gist: claim,
    }
}

/// Decides a sentence or a caption against a sheet.
pub fn check(sheet: &Sheet, text: &str) -> Result<Check> {
    if text.chars().count() > LONGEST {
        return Err(Error::TooLong);
    }
    Ok(Check::of(Lexicon::new(sheet).parse(text).into_iter().map(|clause| part(sheet, clause)).collect()))
}

impl Check {
    /// Whether every clause was understood, whatever its verdict.
    pub fn is_understood(&self) -> bool {
        !self.parts.is_empty() && self.parts.iter().all(|part| part.claim.is_some())
    }

    /// All that its clauses seem to say, if any says anything.
    pub fn gist(&self) -> Option<Claim> {
        Some(Vec::from_iter(self.parts.iter().filter_map(|part| part.gist.clone())))
            .filter(|all| !all.is_empty())
            .map(Claim::All)
    }

    pub(crate) fn of(parts: Vec<Part>) -> Self {
        let verdict = parts.iter().map(|part| part.verdict).reduce(Verdict::and).unwrap_or(Verdict::Unclear);
        let deciding: indexmap::IndexSet<&str> =
            parts.iter().filter(|part| part.verdict == verdict).map(|part| &*part.evidence).collect();
        let evidence =
            if parts.is_empty() { "There is no sentence to check.".into() } else { Vec::from_iter(deciding).join(" ") };
        Self { verdict, evidence, parts }
    }
}
