//! Decides a claim against a sheet.
//!
//! A sentence often leaves things open: which measure, or whether several values are added or averaged. Each such
//! reading is decided, and there is a verdict only where they all agree.

mod quantity;
mod rank;
mod trend;

use std::cmp::Ordering;

use chart::LeftOut;
use table::Aggregate;

use crate::sheet::{Cell, MEASURES};
use crate::{Claim, Degree, Reduce, Scope, Sheet, Verdict};

/// A verdict, and the numbers that decide it.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The verdict.
    pub verdict: Verdict,
    /// The numbers, in a phrase.
    pub evidence: String,
}

impl Finding {
    pub(crate) fn unclear(evidence: impl Into<String>) -> Self {
        Self { verdict: Verdict::Unclear, evidence: evidence.into() }
    }
}

/// A step that may find the question unanswerable, and then says why.
type Step<T> = Result<T, Finding>;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Blend {
    Sum,
    Mean,
    /// The mean of plotted means, by their numbers of rows.
    Weighted,
}

/// One way of settling what a sentence leaves open.
#[derive(Clone, Copy)]
struct Reading<'a> {
    sheet: &'a Sheet,
    /// The cells that are looked at.
    cells: &'a [&'a Cell],
    /// The measure meant where none is named; none for all of them together.
    measure: Option<u32>,
    blend: Blend,
    /// Whether incomplete periods and merged categories take part in rankings and trends.
    is_inclusive: bool,
}

/// A difference from this share of the smaller value is large, and up to this share slight. Between them it is neither.
const LARGE: f64 = 0.15;
const SLIGHT: f64 = 0.1;

/// Whether the gap between two values is of some degree.
fn degree_of(a: f64, b: f64, degree: Degree) -> Verdict {
    let share = (a - b).abs() / a.abs().min(b.abs()).max(f64::MIN_POSITIVE);
    match degree {
        Degree::Any => Verdict::True,
        Degree::Slight => Verdict::graded(share <= SLIGHT, share > 1.0),
        Degree::Large => Verdict::graded(share >= LARGE, share < 0.01),
    }
}

/// The order of two values, in which the noise of binary fractions is no difference.
fn order_of(a: f64, b: f64) -> Ordering {
    if (a - b).abs() <= a.abs().max(b.abs()) * 1e-12 { Ordering::Equal } else { a.total_cmp(&b) }
}

impl Reading<'_> {
    fn settle(&self, scope: &Scope) -> Scope {
        match self.measure {
            Some(measure) if scope.get(MEASURES).is_none() => scope.with(MEASURES, &[measure]),
            _ => scope.clone(),
        }
    }

    fn blend(&self, scope: &Scope, cells: &[&Cell]) -> Step<f64> {
        let (sheet, total) = (self.sheet, |pick: fn(&Cell) -> f64| cells.iter().map(|cell| pick(cell)).sum::<f64>());

        let blend = match (scope.reduce, sheet.aggregate) {
            _ if cells.is_empty() => {
                return Err(Finding::unclear(format!("there is no value for {}", sheet.place(scope))));
            }
            (Some(Reduce::Sum), _) if !sheet.adds_up() => {
                return Err(Finding::unclear("the chart shows no totals, and its values do not add up"));
            }
            (Some(Reduce::Mean), Some(shown)) if shown != Aggregate::Mean && cells.len() == 1 => {
                return Err(Finding::unclear("the chart does not show that mean"));
            }
            (Some(Reduce::Mean), _) if total(|cell| cell.count) == 0.0 => {
                return Err(Finding::unclear("a number of rows has no mean"));
            }
            (Some(Reduce::Sum), _) => Blend::Sum,
            (Some(Reduce::Mean), _) if self.blend == Blend::Sum => Blend::Mean,
            _ if total(|cell| cell.count) == 0.0 => Blend::Sum,
            _ => self.blend,
        };
        Ok(match blend {
            Blend::Sum => total(|cell| cell.sum),
            Blend::Mean => total(|cell| cell.sum) / total(|cell| cell.count),
            Blend::Weighted => total(|cell| cell.sum * cell.rows) / total(|cell| cell.rows),
        })
    }

    fn hidden() -> Finding {
        Finding::unclear("the chart leaves out rows that could change it")
    }

    fn cells(&self, scope: &Scope) -> Vec<&Cell> {
        let scope = self.settle(scope);
        self.cells.iter().copied().filter(|cell| scope.holds(cell)).collect()
    }

    fn value(&self, scope: &Scope) -> Step<f64> {
        // A total takes in the merged categories, but a mean would count them as one.
        let is_hidden = |dimension: usize| {
            self.sheet.left_out != LeftOut::Nothing && dimension != MEASURES
                || self.sheet.dimensions[dimension].has_rest && scope.reduce == Some(Reduce::Mean)
        };
        if self.sheet.open(scope).any(is_hidden) {
            return Err(Self::hidden());
        }
        self.blend(scope, &self.cells(scope))
    }

    /// The value at each label of a dimension that has one.
    fn along(&self, scope: &Scope, dimension: usize) -> Step<Vec<(u32, f64)>> {
        if self.sheet.left_out != LeftOut::Nothing
            && self.sheet.open(scope).any(|open| open != MEASURES && open != dimension)
        {
            return Err(Self::hidden());
        }
        let mut groups = vec![Vec::new(); self.sheet.dimensions[dimension].labels.len()];
        let reading = Self { measure: self.measure.filter(|_| dimension != MEASURES), ..*self };
        let cells = reading.cells(scope);
        let is_named = |cell: &Cell| {
            !self.sheet.label(dimension, cell.labels[dimension]).is_empty()
                || self.sheet.dimensions[dimension].is_anonymous
        };
        cells
            .into_iter()
            .filter(|cell| (self.is_inclusive || !cell.is_incomparable) && is_named(cell))
            .for_each(|cell| groups[cell.labels[dimension] as usize].push(cell));
        (0..)
            .zip(groups)
            .filter(|(_, cells)| !cells.is_empty())
            .map(|(label, cells)| Ok((label, self.blend(scope, &cells)?)))
            .collect()
    }

    fn told(&self, scope: &Scope, value: f64) -> String {
        let (scope, is_blended) =
            (self.settle(scope), self.cells(scope).iter().map(|cell| cell.count).sum::<f64>() > 1.0);
        let how = match scope.reduce {
            _ if !is_blended => "",
            Some(Reduce::Sum) => " in total",
            None if self.blend == Blend::Sum => " in total",
            _ => " on average",
        };
        format!("{} is {}{how}", self.sheet.place(&scope), self.sheet.figure(&scope, value))
    }

    fn decide(&self, claim: &Claim) -> Step<Finding> {
        let find = |claim: &Claim| self.decide(claim).unwrap_or_else(|unclear| unclear);
        Ok(match claim {
            Claim::Is(quantity, amount) => self.measure_up(quantity, amount)?,
            Claim::Compare { left, right, order, degree } => {
                let [a, b] = [self.value(left)?, self.value(right)?];
                let apart = (a - b).abs() / a.abs().max(b.abs()).max(f64::MIN_POSITIVE);
                let verdict = match (order, degree) {
                    (Ordering::Equal, Degree::Slight) => Verdict::graded(apart <= 0.05, apart > 0.25),
                    (Ordering::Equal, _) => Verdict::graded(order_of(a, b).is_eq(), apart > 0.005),
                    _ => Verdict::from(order_of(a, b) == *order).and(degree_of(a, b, *degree)),
                };
                Finding { verdict, evidence: format!("{}, and {}", self.told(left, a), self.told(right, b)) }
            }
            Claim::Rank { scope, dimension, labels, place, from_top, degree } => self.rank(
                scope,
                *dimension,
                labels,
                rank::Standing { place: *place, count: labels.len(), from_top: *from_top, degree: *degree },
            )?,
            Claim::Widest { left, right, sign, dimension, label, from_top } => {
                self.widest([left, right], *sign, *dimension, *label, *from_top)?
            }
            Claim::Trend { scope, dimension, way, pace, degree } => {
                self.trend(scope, *dimension, *way, *pace, *degree)?
            }
            Claim::Correlation { one, other, sign, degree } => self.correlation(one, other, *sign, *degree)?,
            Claim::Every(dimension, labels, _) if labels.is_empty() && !self.sheet.names_all(*dimension) => {
                Self::hidden()
            }
            Claim::Every(dimension, labels, inner) => {
                let all = Vec::from_iter(0..self.sheet.dimensions[*dimension].labels.len() as u32);
                let labels = if labels.is_empty() { &all } else { labels };
                // Each label is decided on its own cells alone, so that the work stays in step with their number.
                let mut parts = vec![Vec::new(); all.len()];
                self.cells.iter().for_each(|&cell| parts[cell.labels[*dimension] as usize].push(cell));
                let shared: Vec<&Cell> = inner
                    .named(*dimension)
                    .into_iter()
                    .flat_map(|label| parts[label as usize].iter().copied())
                    .collect();
                let at = |&label: &u32| {
                    let others = shared.iter().filter(|cell| cell.labels[*dimension] != label);
                    let cells = Vec::from_iter(parts[label as usize].iter().chain(others).copied());
                    let reading = Reading { cells: &cells, ..*self };
                    reading
                        .decide(&inner.within(&Scope::default().with(*dimension, &[label])))
                        .unwrap_or_else(|unclear| unclear)
                };
                together(labels.iter().map(at))
            }
            Claim::All(parts) => together(parts.iter().map(find)),
            Claim::Either(meanings) => agreed(meanings.iter().map(find).collect()),
            Claim::Not(inner) => {
                let Finding { verdict, evidence } = self.decide(inner)?;
                Finding { verdict: Verdict::graded(verdict == Verdict::False, verdict == Verdict::True), evidence }
            }
            Claim::Describes => {
                Finding { verdict: Verdict::True, evidence: "it says only what the title and the labels do".into() }
            }
        })
    }
}

/// The finding on all of some claims: that of the first false one, or else of the first unclear one.
fn together(findings: impl Iterator<Item = Finding>) -> Finding {
    let (mut unclear, mut evidence, mut count) = (None, Vec::new(), 0);
    for finding in findings {
        match finding.verdict {
            Verdict::False => return finding,
            Verdict::Unclear => unclear = unclear.or(Some(finding)),
            Verdict::True
                if evidence.len() < 3 && !evidence.iter().any(|said: &String| said.contains(&finding.evidence)) =>
            {
                evidence.push(finding.evidence)
            }
            Verdict::True => count += usize::from(evidence.len() >= 3),
        }
    }
    evidence.extend((count > 0).then(|| format!("and so for {count} more")));
    unclear.unwrap_or(Finding { verdict: Verdict::graded(!evidence.is_empty(), false), evidence: evidence.join("; ") })
}

/// The finding that all readings share, or else that it depends on the reading.
fn agreed(findings: Vec<Finding>) -> Finding {
    let Some(first) = findings.first() else { return Finding::unclear("there are no values") };
    match findings.iter().find(|other| other.verdict != first.verdict) {
        None => first.clone(),
        Some(other) => {
            Finding::unclear(format!("it depends on how it is read: {}; but {}", first.evidence, other.evidence))
        }
    }
}

impl Sheet {
    /// The values at each label of a dimension, as the first reading has them.
    pub(crate) fn values_along(&self, scope: &Scope, dimension: usize) -> Vec<(u32, f64)> {
        let cells = Vec::from_iter(&self.cells);
        Reading { is_inclusive: false, ..self.readings(&cells)[0] }.along(scope, dimension).unwrap_or_default()
    }

    /// The value of a scope, as the first reading has it.
    pub(crate) fn value(&self, scope: &Scope) -> Option<f64> {
        self.readings(&Vec::from_iter(&self.cells))[0].value(scope).ok()
    }

    fn readings<'a>(&'a self, cells: &'a [&'a Cell]) -> Vec<Reading<'a>> {
        let blends: &[Blend] = match self.aggregate {
            Some(Aggregate::Sum | Aggregate::Count) => &[Blend::Sum],
            Some(Aggregate::Mean) => &[Blend::Weighted, Blend::Mean],
            Some(_) => &[Blend::Mean],
            None => &[Blend::Sum, Blend::Mean],
        };
        let names = &self.dimensions[MEASURES].labels;
        let measures = (0..names.len() as u32).map(Some).chain(self.has_like_measures().then_some(None));
        let inclusions: &[bool] =
            if self.cells.iter().any(|cell| cell.is_incomparable) { &[false, true] } else { &[true] };
        let each = measures.flat_map(|measure| blends.iter().map(move |&blend| (measure, blend)));
        each.flat_map(|(measure, blend)| {
            inclusions.iter().map(move |&is_inclusive| Reading { sheet: self, cells, measure, blend, is_inclusive })
        })
        .collect()
    }

    /// Decides a claim.
    pub fn evaluate(&self, claim: &Claim) -> Finding {
        let cells = Vec::from_iter(&self.cells);
        let mut readings = self.readings(&cells);
        // Where the claim names its measure, one choice of measure is as good as another.
        if claim.within(&Scope::default().with(MEASURES, &[0])) == *claim {
            readings.retain(|reading| reading.measure == Some(0));
        }
        agreed(readings.iter().map(|reading| reading.decide(claim).unwrap_or_else(|unclear| unclear)).collect())
    }
}
