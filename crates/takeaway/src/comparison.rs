//! Which values a claim sets against each other, and its type among the twelve of Xiong and others (2021).
//!
//! An element is a place on x, and a group is a colour or a panel. A type is an approach with a cardinality.

use std::collections::BTreeSet;

use crate::sheet::Cell;
use crate::{Claim, Quantity, Scope, Sheet};

/// The dimension of a chart's elements.
pub(crate) const ELEMENTS: usize = 1;

/// The names of the types, by approach and then by cardinality.
pub const TYPES: [&str; 12] = ["C1", "C2", "C3", "C4", "C5", "C6", "C7", "C8", "C9", "C10", "C11", "C12"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Approach {
    SameElement,
    Crosswise,
    SameGroup,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Cardinality {
    #[default]
    OneToOne,
    TwoToTwo,
    All,
    OneToMany,
}

/// Cells are given by their places in the sheet.
#[derive(Debug, Clone, Default)]
pub(crate) struct Comparison {
    /// The cells that the claim is about.
    pub subject: Vec<usize>,
    /// The cells that the eye must bring together.
    pub pairs: Vec<[usize; 2]>,
    pub cardinality: Cardinality,
}

/// A cell's labels in every dimension but one.
fn labels_but(cell: &Cell, dimension: usize) -> Vec<u32> {
    [&cell.labels[..dimension], &cell.labels[dimension + 1..]].concat()
}

/// Whether two cells have the same labels in every dimension but one.
fn agree_but(a: &Cell, b: &Cell, dimension: usize) -> bool {
    a.labels.iter().zip(&b.labels).enumerate().all(|(at, (a, b))| at == dimension || a == b)
}

impl Comparison {
    fn new(subject: Vec<usize>, pairs: Vec<[usize; 2]>, among: usize) -> Self {
        let sides = [0, 1].map(|side| BTreeSet::from_iter(pairs.iter().map(|pair| pair[side])).len());
        let cardinality = match sides {
            [0 | 1, 0 | 1] => Cardinality::OneToOne,
            [1, _] | [_, 1] => Cardinality::OneToMany,
            [2, 2] if among > 4 => Cardinality::TwoToTwo,
            _ => Cardinality::All,
        };
        Self { subject, pairs, cardinality }
    }

    pub fn approach(&self, sheet: &Sheet) -> Approach {
        let all =
            |test: fn(&Cell, &Cell) -> bool| self.pairs.iter().all(|&[a, b]| test(&sheet.cells[a], &sheet.cells[b]));
        match () {
            () if all(|a, b| a.labels[ELEMENTS] == b.labels[ELEMENTS]) => Approach::SameElement,
            () if all(|a, b| agree_but(a, b, ELEMENTS)) => Approach::SameGroup,
            () => Approach::Crosswise,
        }
    }

    /// One pair in each of several groups is a comparison of pairs, and not of a group's elements.
    pub fn cardinality(&self, sheet: &Sheet) -> Cardinality {
        let is_paired = self.pairs.len() > 1
            && self
                .pairs
                .windows(2)
                .all(|next| !agree_but(&sheet.cells[next[0][0]], &sheet.cells[next[1][0]], ELEMENTS));
        if is_paired && self.approach(sheet) == Approach::SameGroup { Cardinality::TwoToTwo } else { self.cardinality }
    }

    /// Its place in [`TYPES`], if it compares anything.
    pub fn kind(&self, sheet: &Sheet) -> Option<usize> {
        (!self.pairs.is_empty()).then(|| self.approach(sheet) as usize * 4 + self.cardinality(sheet) as usize)
    }

    /// The cells to pick out among so many. Where all take part, or one stands against many, that is the subject alone.
    pub fn marked(&self, among: usize) -> BTreeSet<usize> {
        let is_wide = self.cells().len() == among || self.pairs.len() > self.subject.len();
        if is_wide { self.subject.iter().copied().collect() } else { self.cells() }
    }

    /// Every cell that takes part.
    pub fn cells(&self) -> BTreeSet<usize> {
        self.pairs.iter().flatten().chain(&self.subject).copied().collect()
    }
}

impl Sheet {
    /// The rows of its plot that a claim is about.
    pub fn rows_of(&self, claim: &Claim) -> BTreeSet<usize> {
        let marked = self.comparison(claim, &Vec::from_iter(0..self.cells.len())).marked(self.cells.len());
        marked.into_iter().filter_map(|cell| self.cells[cell].row).collect()
    }

    /// What a claim compares among some cells.
    pub(crate) fn comparison(&self, claim: &Claim, among: &[usize]) -> Comparison {
        let inside = |scope: &Scope| Vec::from_iter(among.iter().copied().filter(|&at| scope.holds(&self.cells[at])));
        let joined = |parts: Vec<Comparison>| match <[Comparison; 1]>::try_from(parts) {
            Ok([only]) => only,
            Err(parts) => {
                let pairs = parts.iter().flat_map(|part| part.pairs.iter().copied()).collect();
                Comparison::new(parts.into_iter().flat_map(|part| part.subject).collect(), pairs, among.len())
            }
        };
        match claim {
            Claim::Compare { left, right, .. }
            | Claim::Is(Quantity::Lead(left, right) | Quantity::Gap(left, right) | Quantity::Ratio(left, right), _) => {
                let (left, right) = (inside(left), inside(right));
                let count = if left.is_empty() || right.is_empty() { 0 } else { left.len().max(right.len()) };
                let pairs = (0..count).map(|at| [left[at % left.len()], right[at % right.len()]]).collect();
                Comparison::new(left, pairs, among.len())
            }
            Claim::Rank { scope, dimension, labels, .. } => {
                let (own, others): (Vec<usize>, Vec<usize>) =
                    inside(scope).into_iter().partition(|&at| labels.contains(&self.cells[at].labels[*dimension]));
                if *dimension == ELEMENTS && own.len() > labels.len() {
                    // The bars of one element are taken together, and set against the other elements.
                    let pairs = own.windows(2).map(|pair| [pair[0], pair[1]]).collect();
                    return Comparison { subject: own, pairs, cardinality: Cardinality::OneToMany };
                }
                let place = |at: usize| labels_but(&self.cells[at], *dimension);
                let rivals: foldhash::HashMap<Vec<u32>, usize> = own.iter().map(|&at| (place(at), at)).collect();
                let pairs = others.iter().filter_map(|&other| Some([*rivals.get(&place(other))?, other])).collect();
                let cardinality = match (own.len(), labels.len()) {
                    (1, _) if others.len() == 1 => Cardinality::OneToOne,
                    (1, _) => Cardinality::OneToMany,
                    (2, 2) => Cardinality::TwoToTwo,
                    _ => Cardinality::All,
                };
                Comparison { subject: own, pairs, cardinality }
            }
            Claim::Trend { scope, dimension, .. } => {
                let mut cells = inside(scope);
                cells.sort_by_cached_key(|&at| labels_but(&self.cells[at], *dimension));
                let pairs = cells
                    .windows(2)
                    .filter(|pair| agree_but(&self.cells[pair[0]], &self.cells[pair[1]], *dimension))
                    .map(|pair| [pair[1], pair[0]])
                    .collect();
                Comparison {
                    cardinality: if cells.len() > 2 { Cardinality::All } else { Cardinality::OneToOne },
                    subject: cells,
                    pairs,
                }
            }
            // "Highest in every group" is about the element as a whole.
            Claim::Every(dimension, _, inner)
                if *dimension != ELEMENTS && matches!(**inner, Claim::Rank { dimension: ELEMENTS, .. }) =>
            {
                self.comparison(inner, among)
            }
            Claim::Every(dimension, labels, inner) => {
                let mut parts = std::collections::BTreeMap::<u32, Vec<usize>>::new();
                among.iter().for_each(|&at| parts.entry(self.cells[at].labels[*dimension]).or_default().push(at));
                let each = parts.iter().filter(|(label, _)| labels.is_empty() || labels.contains(label));
                let shared: Vec<usize> =
                    inner.named(*dimension).iter().filter_map(|label| parts.get(label)).flatten().copied().collect();
                let with_shared =
                    |own: &[usize]| Vec::from_iter(BTreeSet::from_iter(own.iter().chain(&shared).copied()));
                joined(
                    each.map(|(&label, own)| {
                        self.comparison(&inner.within(&Scope::default().with(*dimension, &[label])), &with_shared(own))
                    })
                    .collect(),
                )
            }
            Claim::All(parts) => {
                let (compared, stated): (Vec<_>, Vec<_>) =
                    parts.iter().map(|part| self.comparison(part, among)).partition(|part| !part.pairs.is_empty());
                // Of clauses that compare in different ways, or that each single out a bar of their own, the first is the point.
                let is_mixed = compared.windows(2).any(|pair| pair[0].approach(self) != pair[1].approach(self));
                let is_apart = compared.windows(2).all(|pair| {
                    pair.iter().all(|part| part.cardinality == Cardinality::OneToMany)
                        && pair[0].cells().is_disjoint(&pair[1].cells())
                });
                match compared.first().filter(|_| is_mixed || is_apart) {
                    Some(first) => Comparison {
                        subject: compared.iter().flat_map(|part| part.subject.clone()).collect(),
                        ..first.clone()
                    },
                    None => joined(if compared.is_empty() { stated } else { compared }),
                }
            }
            Claim::Either(meanings) => meanings
                .iter()
                .map(|meaning| self.comparison(meaning, among))
                .find(|found| !found.pairs.is_empty())
                .unwrap_or_default(),
            Claim::Widest { left, right, dimension, label, .. } => {
                let [left, right] = [left, right].map(|side| side.with(*dimension, &[*label]));
                let own = self.comparison(&Claim::compare(left, right, std::cmp::Ordering::Greater), among);
                Comparison { subject: Vec::from_iter(own.cells()), cardinality: Cardinality::OneToMany, ..own }
            }
            Claim::Not(inner) => self.comparison(inner, among),
            Claim::Is(Quantity::Value(scope) | Quantity::Share(scope, _), _) => {
                Comparison { subject: inside(scope), ..Comparison::default() }
            }
            Claim::Is(..) | Claim::Correlation { .. } | Claim::Describes => Comparison::default(),
        }
    }

    /// The same for two claims that bring the same values together in the same way, whichever side each names first.
    pub fn meaning_of(&self, claim: &Claim) -> String {
        let Comparison { subject, pairs, .. } =
            self.comparison(claim, &Vec::from_iter((0..self.cells.len()).filter(|_| self.dimensions.len() > ELEMENTS)));
        let pairs = BTreeSet::from_iter(pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]));
        if pairs.is_empty() && subject.is_empty() {
            format!("{claim:?}")
        } else if pairs.is_empty() {
            format!("{subject:?}")
        } else {
            format!("{pairs:?}")
        }
    }

    /// The type of a claim about a chart: `C1` to `C12`, or `other` if it compares no values.
    pub fn type_of(&self, claim: &Claim) -> &'static str {
        let all = Vec::from_iter((0..self.cells.len()).filter(|_| self.dimensions.len() > ELEMENTS));
        self.comparison(claim, &all).kind(self).map_or("other", |kind| TYPES[kind])
    }
}
