//! Single cells as people write them.

pub(crate) mod date;
pub(crate) mod number;

use std::sync::LazyLock;

use crate::words::listed;

pub(crate) fn is_one_of(cell: &str, entries: &[&str]) -> bool {
    entries.iter().any(|entry| entry.eq_ignore_ascii_case(cell))
}

/// Whether a trimmed cell of text says that there is no value.
pub(crate) fn is_missing(cell: &str) -> bool {
    static MARKS: LazyLock<Vec<&str>> = LazyLock::new(|| listed("missing"));
    cell.is_empty() || cell.len() <= 6 && is_one_of(cell, &MARKS)
}

/// As [`is_missing`], among numbers or dates, where "none" cannot be a category.
pub(crate) fn is_missing_number(cell: &str) -> bool {
    static MARKS: LazyLock<Vec<&str>> = LazyLock::new(|| listed("missing_number"));
    is_missing(cell) || is_one_of(cell, &MARKS)
}

/// Whether a cell reads as a number or a date under some convention.
pub(crate) fn is_figure(cell: &str) -> bool {
    use crate::{DateOrder, Decimal};
    [Decimal::Point, Decimal::Comma].iter().any(|&decimal| number::parse(cell, decimal).is_some())
        || [DateOrder::Dmy, DateOrder::Mdy].iter().any(|&order| date::parse(cell, order).is_some())
}
