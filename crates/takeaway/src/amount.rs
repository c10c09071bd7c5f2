//! A number as a sentence states it, and whether a computed one bears it out.

use crate::Verdict;

/// How close a number claims to be.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Relation {
    Exactly,
    About,
    Nearly,
    JustOver,
    Over,
    Under,
    AtLeast,
    AtMost,
    /// From the number up to this one.
    UpTo(f64),
}

/// What a number counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unit {
    /// Whatever the measure does.
    Plain,
    /// Hundredths.
    Percent,
    /// The difference of two percentages.
    Points,
    /// A multiple.
    Times,
    /// A unit of a family, such as mass, with its size in that family.
    Of(&'static str, f64),
}

/// A stated number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Amount {
    /// The number, with any "million" multiplied out.
    pub value: f64,
    /// The worth of its last digit, and of its last that is not a trailing zero: 1 and 100 for 5,100.
    pub steps: [f64; 2],
    /// Whether it came with a word such as "million".
    pub is_scaled: bool,
    /// What it counts.
    pub unit: Unit,
    /// How close it claims to be.
    pub relation: Relation,
}

/// "About" holds within this share of the number, and fails beyond three times as much.
const ABOUT: f64 = 0.05;
/// Trailing zeros are taken for rounding within this share of the number.
const ROUNDED: f64 = 0.02;

impl Amount {
    /// A computed number, which its writer will round.
    pub fn exactly(value: f64, unit: Unit) -> Self {
        Self { value, steps: [0.0; 2], is_scaled: false, unit, relation: Relation::Exactly }
    }

    /// Between holding and failing lies a band in which careful readers would disagree, and there it is unclear.
    pub(crate) fn judge(&self, actual: f64) -> Verdict {
        let (gap, size, [last, significant]) = (actual - self.value, self.value.abs(), self.steps);
        let noise = size.max(actual.abs()) * 1e-9;
        let within =
            |gap: f64, holds: f64, fails: f64| Verdict::graded(gap.abs() <= holds + noise, gap.abs() > fails + noise);
        let (near, far) = (
            (ABOUT * size).max(last / 2.0).max((significant / 2.0).min(2.0 * ABOUT * size)),
            (3.0 * ABOUT * size).max(last),
        );
        let outwards = gap * self.value.signum();
        match self.relation {
            // A number that was cut off and not rounded is neither right nor quite wrong.
            Relation::Exactly if outwards > last / 2.0 + noise && outwards < last - noise => Verdict::Unclear,
            Relation::Exactly => within(
                gap,
                (last / 2.0).max((significant / 2.0).min(ROUNDED * size)),
                (significant / 2.0).min(2.0 * ABOUT * size).max(last / 2.0),
            ),
            Relation::About => within(gap, near, far),
            Relation::Nearly => {
                within(gap, if outwards <= noise { near } else { last / 2.0 }, if outwards < 0.0 { far } else { near })
            }
            Relation::JustOver => {
                within(gap, if gap > 0.0 { near.max(last) } else { -1.0 }, if gap > 0.0 { far } else { last / 2.0 })
            }
            Relation::Over => Verdict::from(gap > noise),
            Relation::Under => Verdict::from(gap < -noise),
            Relation::AtLeast => Verdict::graded(gap >= -noise, gap < -last / 2.0 - noise),
            Relation::AtMost => Verdict::graded(gap <= noise, gap > last / 2.0 + noise),
            Relation::UpTo(high) => {
                Verdict::graded(gap >= -noise && actual <= high + noise, gap < -near || actual > high + near)
            }
        }
    }
}
