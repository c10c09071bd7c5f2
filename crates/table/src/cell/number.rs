//! Numbers with separators, signs, currencies and units.

use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::is_one_of;
use crate::Decimal;
use crate::words::listed;

/// A number and the currency, percent sign or unit written with it.
#[derive(Debug, PartialEq)]
pub(crate) struct Number {
    pub value: f64,
    pub unit: String,
}

/// The common case, with nothing but digits, a sign, a point and an exponent.
#[inline]
pub(crate) fn plain(cell: &str) -> Option<f64> {
    fast_float2::parse::<f64, _>(cell).ok().filter(|number| number.is_finite())
}

pub(crate) fn is_currency(unit: &str) -> bool {
    static CURRENCIES: LazyLock<Vec<&str>> = LazyLock::new(|| listed("currency"));
    is_one_of(unit, &CURRENCIES)
}

/// Reads a trimmed cell such as `(1,234.50)`, `12,5 %`, `$1.2M` or `30 kg`.
pub(crate) fn parse(cell: &str, decimal: Decimal) -> Option<Number> {
    // A point before an exponent is a decimal mark under either convention, since nobody groups those digits.
    if (decimal == Decimal::Point || !cell.contains('.') || cell.contains(['e', 'E']))
        && let Some(value) = plain(cell)
    {
        return Some(Number { value, unit: String::new() });
    }
    if cell.len() > 48 {
        return None;
    }
    // Compatibility forms turn full-width digits and no-break spaces into plain ones.
    let normal: String;
    let cell = if cell.is_ascii() {
        cell
    } else {
        normal = cell.nfkc().map(|c| if matches!(c, '−' | '–') { '-' } else { c }).collect();
        &normal
    };
    let mark = if decimal == Decimal::Point { '.' } else { ',' };
    let first = cell.find(|c: char| c.is_ascii_digit())?;
    let start = if cell[..first].ends_with(mark) { first - 1 } else { first };
    let end = cell.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (before, after) = (&cell[..start], &cell[end..]);

    let bracketed = before.contains('(') && after.contains(')');
    let negative = bracketed || before.contains('-') || after.ends_with('-');
    let bare = |c: char| matches!(c, ' ' | '-' | '+') || bracketed && matches!(c, '(' | ')');
    let (before, after) = (before.trim_matches(bare), after.trim_matches(bare));
    if !before.is_empty() && !is_currency(before) {
        return None;
    }
    let (exponent, after) = match after {
        "k" => (3, ""),
        "K" if !cell[end..].starts_with(' ') => (3, ""),
        "M" | "mn" | "million" => (6, ""),
        "m" if !before.is_empty() => (6, ""),
        "B" if !before.is_empty() || cell.contains(mark) => (9, ""),
        "bn" | "billion" => (9, ""),
        _ => (0, after),
    };
    let is_unit = after.chars().all(|c| c.is_alphabetic() || "%°/".contains(c))
        && after.chars().count() <= 7
        && !is_one_of(after, &["st", "nd", "rd", "th", "am", "pm"]);
    if !after.is_empty() && (!before.is_empty() || !is_unit && !is_currency(after)) {
        return None;
    }
    let mut digits = ungroup(&cell[start..end], mark)?;
    if exponent > 0 {
        digits = format!("{digits}e{exponent}");
    }
    let value = plain(&digits)?;
    Some(Number { value: if negative { -value } else { value }, unit: [before, after].concat() })
}

/// Removes thousands separators, which must stand where they belong: in threes, or in India's twos and a three.
fn ungroup(body: &str, mark: char) -> Option<String> {
    let (whole, fraction) = body.split_once(mark).unwrap_or((body, ""));
    let mut digits = String::with_capacity(body.len() + 1);
    match whole.chars().find(|c| !c.is_ascii_digit()) {
        None => digits.push_str(whole),
        Some(separator @ (',' | '.' | ' ' | '\'' | '’')) => {
            let groups: Vec<&str> = whole.split(separator).collect();
            let (first, middle, last) = (groups[0], &groups[1..groups.len() - 1], groups[groups.len() - 1]);
            let even = |size| middle.iter().all(|group| group.len() == size);
            let placed = (1..=3).contains(&first.len()) && last.len() == 3 && (even(3) || separator == ',' && even(2));
            if !placed || first.starts_with('0') || !whole.chars().all(|c| c.is_ascii_digit() || c == separator) {
                return None;
            }
            digits.extend(groups);
        }
        Some(_) => return None,
    }
    if !fraction.is_empty() {
        digits.push('.');
        digits.push_str(fraction);
    }
    Some(digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_numbers_as_people_write_them() {
        for (cell, decimal, value, unit) in [
            ("1,234.5", Decimal::Point, 1234.5, ""),
            ("1.234,5", Decimal::Comma, 1234.5, ""),
            ("1\u{202f}234,5 €", Decimal::Comma, 1234.5, "€"),
            ("($1,200)", Decimal::Point, -1200.0, "$"),
            ("-£3", Decimal::Point, -3.0, "£"),
            ("12-", Decimal::Point, -12.0, ""),
            ("−7", Decimal::Point, -7.0, ""),
            ("12,34,567", Decimal::Point, 1_234_567.0, ""),
            ("1'000", Decimal::Point, 1000.0, ""),
            ("$1.1M", Decimal::Point, 1_100_000.0, "$"),
            (".5%", Decimal::Point, 0.5, "%"),
            ("1,5E3", Decimal::Comma, 1500.0, ""),
            ("1.5e0", Decimal::Comma, 1.5, ""),
            ("１２ kg", Decimal::Point, 12.0, "kg"),
        ] {
            assert_eq!(parse(cell, decimal), Some(Number { value, unit: unit.into() }), "{cell}");
        }
    }

    #[test]
    fn refuses_what_only_looks_like_a_number() {
        for cell in
            ["1,23", "1,5E3", "0,123", "18-24", "3rd", "A12", "1.2.3", "inf", "10:30", "555 1234", "12 Main Street"]
        {
            assert_eq!(parse(cell, Decimal::Point), None, "{cell}");
        }
    }
}
