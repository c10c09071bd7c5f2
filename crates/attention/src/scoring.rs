//! Scores in tests of literacy, and how the tests relate (section 3.4 of the paper).

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use stats::{Mca, Regression};

use crate::sheet::Sheet;
use crate::{Result, Test};

const MOST_DEGREE: usize = 6;
const MOST_COMPONENTS: usize = 10;

/// What someone made of an item.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    /// Right or wrong.
    Judged(bool),
    /// It was skipped, or the time ran out.
    Skipped,
    /// A rating, from 0 to 1.
    Rated(f64),
}

/// An item with everyone's outcomes.
#[derive(Debug, Clone)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Item {
    pub name: String,
    pub test: String,
    /// Its number of options, or 0 if that is not known.
    pub options: usize,
    pub outcomes: Vec<Option<Outcome>>,
}

/// One test.
#[derive(Debug, Clone, Serialize)]
pub struct Distribution {
    /// The number of people who have a score.
    pub people: usize,
    /// The mean, the standard deviation and the skewness.
    pub moments: [f64; 3],
    /// Whether wrong answers counted against a score.
    pub is_corrected: bool,
    /// R² against the first test, for polynomials from degree 0 up.
    pub r_squared: Vec<f64>,
    /// The coefficients of the one at the elbow, from the constant up.
    pub polynomial: Vec<f64>,
    /// How many of its items give most to each component up to the elbow.
    pub components: Vec<usize>,
}

/// All the tests.
#[derive(Debug, Clone, Serialize)]
pub struct Tests {
    /// By their names.
    pub tests: IndexMap<String, Distribution>,
    /// The first eigenvalues of the multiple correspondence analysis.
    pub eigenvalues: Vec<f64>,
    /// For each item, the component up to the elbow to which it gives most, from 1.
    pub items: IndexMap<String, usize>,
    /// Each person's score in each test, from 0 for the least possible to 1 for the most.
    #[serde(skip)]
    pub scores: IndexMap<String, Vec<Option<f64>>>,
}

impl Item {
    /// What a wrong answer costs. Only the basic test is corrected for guessing, by R − W / (C − 1).
    fn penalty(&self) -> f64 {
        if Test::named(&self.test) == Some(Test::MiniVlat) && self.options > 1 {
            1.0 / (self.options - 1) as f64
        } else {
            0.0
        }
    }

    /// A table with a row for each answer: `participant`, `test`, `item`, `correct` and perhaps the number of `options`.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let sheet = Sheet::open(path)?;
        let (people, mut items) =
            (sheet.rows().map(|row| sheet.name(row, "participant")).collect::<Result<IndexSet<_>>>()?, IndexMap::new());
        for row in sheet.rows() {
            let (test, name, options) = (
                sheet.text(row, "test")?,
                sheet.text(row, "item")?,
                sheet.number(row, "options")?.unwrap_or(0.0) as usize,
            );
            let item = items.entry([test, name]).or_insert_with(|| Self {
                name: format!("{test} {name}"),
                test: test.into(),
                options,
                outcomes: vec![None; people.len()],
            });
            item.outcomes[people.get_index_of(sheet.text(row, "participant")?).unwrap_or(0)] =
                Some(sheet.number(row, "correct")?.map_or(Outcome::Skipped, |own| Outcome::Judged(own > 0.0)));
        }
        Ok(items.into_values().collect())
    }
}

impl Tests {
    /// A person's score is over the items that they were given.
    pub fn of(items: &[Item]) -> Self {
        let (mut names, people) = (
            IndexSet::<&String>::from_iter(items.iter().map(|item| &item.test)),
            items.first().map_or(0, |item| item.outcomes.len()),
        );
        names.sort_by_key(|name| Test::named(name).map_or(usize::MAX, |test| test as usize));
        let of = |test: &String| Vec::from_iter(items.iter().filter(|item| item.test == *test));
        let score = |items: &[&Item], person: usize| {
            let points = |item: &&Item| match item.outcomes[person]? {
                Outcome::Judged(is_right) => Some([f64::from(is_right) * (1.0 + item.penalty()), 1.0 + item.penalty()]),
                Outcome::Skipped => Some([item.penalty(), 1.0 + item.penalty()]),
                Outcome::Rated(rating) => Some([rating, 1.0]),
            };
            items.iter().filter_map(points).reduce(|a, b| [a[0] + b[0], a[1] + b[1]]).map(|[got, most]| got / most)
        };
        let scores: IndexMap<String, Vec<_>> = names
            .iter()
            .map(|&test| (test.clone(), of(test)))
            .map(|(test, items)| (test, (0..people).map(|person| score(&items, person)).collect()))
            .collect();
        let is_high = |outcome: Outcome| {
            outcome == Outcome::Judged(true) || matches!(outcome, Outcome::Rated(rating) if rating > 0.5)
        };
        let mca = Mca::of(&Vec::from_iter(
            items.iter().map(|item| item.outcomes.iter().map(|own| own.map(is_high)).collect()),
        ));
        let eigenvalues = Vec::from_iter(mca.iter().flat_map(|mca| &mca.eigenvalues).take(MOST_COMPONENTS).copied());
        // The components that stand out are those before the scree flattens.
        let kept = stats::elbow(&Vec::from_iter(eigenvalues.iter().map(|own| -own))).max(1);
        let component = |item: usize| {
            mca.as_ref().and_then(|mca| {
                (0..kept).max_by(|&a, &b| mca.contributions[a][item].total_cmp(&mca.contributions[b][item]))
            })
        };
        let distribution = |(at, (test, own)): (usize, (&String, &Vec<Option<f64>>))| {
            let (known, points) = (
                Vec::from_iter(own.iter().flatten().copied()),
                Vec::from_iter(scores[0].iter().zip(own).filter_map(|(x, y)| Some([(*x)?, (*y)?]))),
            );
            let fits = Vec::from_iter(
                (0..=MOST_DEGREE).map_while(|degree| Regression::polynomial(&points, degree).filter(|_| at > 0)),
            );
            let r_squared = Vec::from_iter(fits.iter().map(|fit| fit.r_squared.max(0.0)));
            let components = (0..kept)
                .map(|own| {
                    (0..items.len()).filter(|&item| items[item].test == *test && component(item) == Some(own)).count()
                })
                .collect();
            let polynomial =
                fits.get(stats::elbow(&r_squared).max(1)).map(|fit| fit.coefficients.clone()).unwrap_or_default();
            (
                test.clone(),
                Distribution {
                    people: known.len(),
                    moments: stats::moments(&known),
                    is_corrected: of(test).iter().any(|item| item.penalty() > 0.0),
                    r_squared,
                    polynomial,
                    components,
                },
            )
        };
        let (tests, items) = (
            scores.iter().enumerate().map(distribution).collect(),
            (0..items.len()).filter_map(|at| Some((items[at].name.clone(), component(at)? + 1))).collect(),
        );
        Self { tests, eigenvalues, items, scores }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_basic_test_is_corrected_for_guessing() {
        let outcomes = [Outcome::Judged(true), Outcome::Judged(true), Outcome::Judged(false), Outcome::Skipped];
        let items = ["misleading", "mini-VLAT"].map(|test| {
            outcomes.map(|own| Item {
                name: String::new(),
                test: test.into(),
                options: 4,
                outcomes: vec![Some(own), None],
            })
        });
        let scores = Tests::of(items.as_flattened()).scores;
        assert!((scores[0][0].unwrap() - (2.0 - 1.0 / 3.0 + 4.0 / 3.0) / (4.0 + 4.0 / 3.0)).abs() < 1e-12);
        assert_eq!(scores["misleading"], [Some(0.5), None]);
    }
}
