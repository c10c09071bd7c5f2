//! Which rows to keep.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::{TimeUnit, Value};

/// A comparison.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Op {
    #[serde(rename = "=")]
    Equal,
    #[serde(rename = "!=")]
    NotEqual,
    #[serde(rename = "<")]
    Less,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">")]
    Greater,
    #[serde(rename = ">=")]
    AtLeast,
    /// SQL's LIKE without regard to case: `%` stands for any text and `_` for one character.
    #[serde(rename = "like")]
    Like,
}

impl Op {
    /// Every comparison.
    pub const ALL: [Self; 7] =
        [Self::Equal, Self::NotEqual, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast, Self::Like];

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        ["=", "!=", "<", "<=", ">", ">=", "like"][self as usize]
    }

    /// Whether it asks which of two values is greater.
    pub fn is_ordering(self) -> bool {
        !matches!(self, Self::Equal | Self::NotEqual | Self::Like)
    }

    /// The comparison that holds where this one does not. `like` has none, and stays as it is.
    pub fn opposite(self) -> Self {
        [Self::NotEqual, Self::Equal, Self::AtLeast, Self::Greater, Self::AtMost, Self::Less, Self::Like][self as usize]
    }

    /// Whether it holds of two values in this order.
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal | Self::Like => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }
}

/// A test of one column. A missing cell passes only the test that it equals null.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Condition {
    /// The column's name.
    pub column: String,
    /// The comparison.
    pub op: Op,
    /// What the cell is compared with.
    pub value: Value,
    /// The part of a time that is compared, as in "every March".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_unit: Option<TimeUnit>,
    /// Turns `like` into its opposite. Every other comparison has an opposite of its own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub negated: bool,
}

impl Condition {
    /// A plain comparison.
    pub fn new(column: &str, op: Op, value: impl Into<Value>) -> Self {
        Self { column: column.to_owned(), op, value: value.into(), time_unit: None, negated: false }
    }

    fn opposite(&self) -> Self {
        Self { op: self.op.opposite(), negated: self.op == Op::Like && !self.negated, ..self.clone() }
    }
}

/// An OR of ANDs. With no groups it keeps every row.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Filter(pub Vec<Vec<Condition>>);

impl From<Condition> for Filter {
    fn from(condition: Condition) -> Self {
        Self(vec![vec![condition]])
    }
}

impl Filter {
    /// Whether it keeps every row.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every condition of every group.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.0.iter().flatten()
    }

    /// The rows that pass both filters.
    pub fn and(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self([&self.0[..], &other.0[..]].concat());
        }
        let both = |ours: &Vec<Condition>, theirs: &Vec<Condition>| {
            ours.iter().chain(theirs.iter().filter(|condition| !ours.contains(condition))).cloned().collect()
        };
        Self(self.0.iter().flat_map(|ours| other.0.iter().map(move |theirs| both(ours, theirs))).collect())
    }

    /// The rows that pass a group of either filter.
    pub fn or(&self, other: &Self) -> Self {
        Self(self.0.iter().chain(other.0.iter().filter(|group| !self.0.contains(group))).cloned().collect())
    }

    /// The rows that fail the filter, apart from those with missing cells.
    pub fn opposite(&self) -> Self {
        let any_fails =
            |group: &Vec<Condition>| Self(group.iter().map(|condition| vec![condition.opposite()]).collect());
        self.0.iter().map(any_fails).fold(Self::default(), |all, group| all.and(&group))
    }

    /// The filter with only the conditions that `keep` accepts.
    pub fn retaining(&self, keep: impl Fn(&Condition) -> bool) -> Self {
        let kept =
            |group: &Vec<Condition>| group.iter().filter(|condition| keep(condition)).cloned().collect::<Vec<_>>();
        let groups: Vec<_> = self.0.iter().map(kept).collect();
        if groups.iter().any(Vec::is_empty) {
            return Self::default();
        }
        groups.into_iter().fold(Self::default(), |all, group| all.or(&Self(vec![group])))
    }
}
