//! Arithmetic on columns.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A column, or a number computed from columns. Dividing by zero gives a missing value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Formula {
    /// A column, by name.
    Column(String),
    /// A constant.
    Number(f64),
    /// Two formulas and what is done with them.
    Binary(Box<Formula>, Arithmetic, Box<Formula>),
}

/// An operation on two numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Arithmetic {
    #[serde(rename = "+")]
    Add,
    #[serde(rename = "-")]
    Subtract,
    #[serde(rename = "*")]
    Multiply,
    #[serde(rename = "/")]
    Divide,
}

impl Arithmetic {
    /// Every operation.
    pub const ALL: [Self; 4] = [Self::Add, Self::Subtract, Self::Multiply, Self::Divide];

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/"][self as usize]
    }
}

impl From<&str> for Formula {
    fn from(column: &str) -> Self {
        Self::Column(column.to_owned())
    }
}

impl Formula {
    /// `left operator right`.
    pub fn binary(left: impl Into<Self>, operator: Arithmetic, right: impl Into<Self>) -> Self {
        Self::Binary(Box::new(left.into()), operator, Box::new(right.into()))
    }

    /// The columns that it reads.
    pub fn columns(&self) -> Vec<&str> {
        match self {
            Self::Column(name) => vec![name],
            Self::Number(_) => Vec::new(),
            Self::Binary(left, _, right) => [left.columns(), right.columns()].concat(),
        }
    }

    /// Whether it divides by a column, so that its sum over a group is a ratio of sums.
    pub fn is_ratio(&self) -> bool {
        matches!(self, Self::Binary(_, Arithmetic::Divide, below) if !below.columns().is_empty())
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part =
            |formula: &Self| if let Self::Binary(..) = formula { format!("({formula})") } else { formula.to_string() };
        match self {
            Self::Column(name) => f.write_str(name),
            Self::Number(number) => number.fmt(f),
            Self::Binary(left, operator, right) => write!(f, "{} {} {}", part(left), operator.symbol(), part(right)),
        }
    }
}
