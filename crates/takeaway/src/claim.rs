//! The language of claims.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use serde::Serialize;

use crate::Amount;
use crate::sheet::Cell;

/// What the values say of a claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// They bear it out.
    True,
    /// They contradict it.
    False,
    /// They do not settle it, or it was not understood.
    Unclear,
}

impl Verdict {
    pub(crate) fn graded(holds: bool, fails: bool) -> Self {
        match (holds, fails) {
            (true, _) => Self::True,
            (_, true) => Self::False,
            _ => Self::Unclear,
        }
    }

    /// The verdict on both: false if either is, and true only if both are.
    pub fn and(self, other: Self) -> Self {
        Self::graded([self, other] == [Self::True; 2], [self, other].contains(&Self::False))
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        ["true", "false", "unclear"][self as usize]
    }
}

impl From<bool> for Verdict {
    fn from(holds: bool) -> Self {
        Self::graded(holds, true)
    }
}

/// How several values become one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Reduce {
    Sum,
    Mean,
}

/// Some cells of a sheet.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scope {
    /// Dimensions, each with the labels that are meant, in rising order. Any other dimension is left open.
    pub labels: Vec<(usize, Vec<u32>)>,
    /// How the cells become one value, if that is said.
    pub reduce: Option<Reduce>,
}

impl Scope {
    /// The labels meant in a dimension.
    pub fn get(&self, dimension: usize) -> Option<&[u32]> {
        self.labels.iter().find(|(own, _)| *own == dimension).map(|(_, labels)| &labels[..])
    }

    pub(crate) fn holds(&self, cell: &Cell) -> bool {
        self.labels.iter().all(|(dimension, labels)| labels.binary_search(&cell.labels[*dimension]).is_ok())
    }

    /// The same scope with a dimension left open.
    pub fn without(&self, dimension: usize) -> Self {
        Self { labels: self.labels.iter().filter(|(own, _)| *own != dimension).cloned().collect(), ..*self }
    }

    /// The same scope with these labels in a dimension.
    pub fn with(&self, dimension: usize, labels: &[u32]) -> Self {
        let mut scope = self.without(dimension);
        let mut labels = labels.to_vec();
        labels.sort_unstable();
        labels.dedup();
        scope.labels.push((dimension, labels));
        scope.labels.sort();
        scope
    }

    /// The same scope with the other's labels in the dimensions that it leaves open.
    pub fn within(&self, other: &Self) -> Self {
        let open = other.labels.iter().filter(|(dimension, _)| self.get(*dimension).is_none());
        open.fold(self.clone(), |scope, (dimension, labels)| scope.with(*dimension, labels))
    }
}

/// A number that can be computed.
#[derive(Debug, Clone, PartialEq)]
pub enum Quantity {
    /// A value, a total or a mean; as a percentage of a measure that is none, its share of the whole.
    Value(Scope),
    /// Its share of the whole along a dimension.
    Share(Scope, usize),
    /// The value at a place from 0, counted from the top or else from the bottom, among the labels of a dimension.
    Extreme(Scope, usize, usize, bool),
    /// The size of the gap from the second to the first: in units or points, or as a percentage of the second.
    Lead(Scope, Scope),
    /// The size of the gap between two, in which a percentage means points.
    Gap(Scope, Scope),
    /// The gap between the highest and the lowest along a dimension.
    Range(Scope, usize),
    /// The first over the second.
    Ratio(Scope, Scope),
    /// The number of labels in a dimension.
    Count(usize),
    /// Pearson's coefficient.
    Correlation(Scope, Scope),
}

/// How large a difference is said to be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Degree {
    #[default]
    Any,
    Slight,
    Large,
}

/// Where a series is said to go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Way {
    Up,
    Down,
    Flat,
    UpAndDown,
}

/// How regularly it is said to go there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// On the whole.
    Overall,
    /// From its first value to its last, whatever lies between.
    EndToEnd,
    /// With hardly a step back.
    Steady,
    /// At every step.
    Stepwise,
}

/// Something that is said of a sheet.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "the fields are told with their variant")]
pub enum Claim {
    /// A quantity is some amount.
    Is(Quantity, Amount),
    /// The left is greater than, less than or equal to the right. A slight equality is a likeness.
    Compare { left: Scope, right: Scope, order: Ordering, degree: Degree },
    /// Among the labels of a dimension in a scope, these hold the places from `place` on, in any order.
    Rank { scope: Scope, dimension: usize, labels: Vec<u32>, place: usize, from_top: bool, degree: Degree },
    /// Among the labels of a dimension, this one has the widest gap between two scopes, or else the narrowest. With a
    /// sign, it is how far the left is above or below the right. Where the scopes are one, it is the step from the
    /// label before.
    Widest { left: Scope, right: Scope, sign: Option<Ordering>, dimension: usize, label: u32, from_top: bool },
    /// The values go some way along an ordered dimension, over the labels that the scope gives it or else over all.
    Trend { scope: Scope, dimension: usize, way: Way, pace: Pace, degree: Degree },
    /// Two measures rise together, move against each other, or with `Equal` do neither. Without a sign, they do either.
    Correlation { one: Scope, other: Scope, sign: Option<Ordering>, degree: Degree },
    /// A claim holds at each of these labels of a dimension, or with none given at all of them.
    Every(usize, Vec<u32>, Box<Claim>),
    /// All hold.
    All(Vec<Claim>),
    /// The sentence could mean any of these, so they must agree.
    Either(Vec<Claim>),
    /// It does not hold.
    Not(Box<Claim>),
    /// The words only say what the title and the labels do.
    Describes,
}

impl Claim {
    pub(crate) fn compare(left: Scope, right: Scope, order: Ordering) -> Self {
        Self::Compare { left, right, order, degree: Degree::Any }
    }

    pub(crate) fn rank(scope: Scope, dimension: usize, label: u32, place: usize, from_top: bool) -> Self {
        Self::Rank { scope, dimension, labels: vec![label], place, from_top, degree: Degree::Any }
    }

    /// The same claim within some labels.
    pub(crate) fn within(&self, outer: &Scope) -> Self {
        self.changed(&mut |scope| scope.within(outer))
    }

    /// The labels that its scopes name in a dimension.
    pub(crate) fn named(&self, dimension: usize) -> BTreeSet<u32> {
        let mut labels = BTreeSet::new();
        self.changed(&mut |scope| {
            labels.extend(scope.get(dimension).unwrap_or_default());
            scope.clone()
        });
        labels
    }

    fn changed(&self, change: &mut dyn FnMut(&Scope) -> Scope) -> Self {
        let mut claim = self.clone();
        let mut narrow = |scope: &mut Scope| *scope = change(scope);
        match &mut claim {
            Self::Is(
                Quantity::Value(scope)
                | Quantity::Share(scope, _)
                | Quantity::Extreme(scope, ..)
                | Quantity::Range(scope, _),
                _,
            )
            | Self::Rank { scope, .. }
            | Self::Trend { scope, .. } => narrow(scope),
            Self::Is(
                Quantity::Lead(one, other)
                | Quantity::Gap(one, other)
                | Quantity::Ratio(one, other)
                | Quantity::Correlation(one, other),
                _,
            )
            | Self::Compare { left: one, right: other, .. }
            | Self::Widest { left: one, right: other, .. }
            | Self::Correlation { one, other, .. } => [one, other].into_iter().for_each(narrow),
            Self::Every(_, _, inner) | Self::Not(inner) => **inner = inner.changed(change),
            Self::All(parts) | Self::Either(parts) => parts.iter_mut().for_each(|part| *part = part.changed(change)),
            Self::Is(Quantity::Count(_), _) | Self::Describes => {}
        }
        claim
    }
}
