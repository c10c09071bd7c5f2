//! Reads an amount: its sign, digits or words, scale and unit.

use crate::language::{Token, listed};
use crate::sheet::{scale_of, unit_of};
use crate::{Amount, Relation, Unit};

/// Fractions and multiples in words. They are never meant to the digit.
fn in_words(tokens: &[Token]) -> Option<(Amount, usize)> {
    let word = |at: usize| tokens.get(at).map_or("", |token| &*token.stem);
    let loose = |value: f64, unit: Unit, length: usize| {
        Some((Amount { relation: Relation::About, ..Amount::exactly(value, unit) }, length))
    };
    let count = if word(0) == "a" { Some(1) } else { listed("number").position(|name| name == tokens[0].text) };
    let at = 1 + usize::from(word(1) == "-");
    let parts = if word(at) == "quarter" {
        Some(4)
    } else {
        listed("ordinal").position(|name| name == word(at)).filter(|&place| place > 1).map(|place| place + 1)
    };
    match (word(0), count.zip(parts)) {
        (_, Some((count, parts))) if count < parts => loose(100.0 * count as f64 / parts as f64, Unit::Percent, at + 1),
        ("half", _) => loose(50.0, Unit::Percent, 1),
        ("twice" | "doubl", _) => loose(2.0, Unit::Times, 1),
        ("tripl" | "thrice", _) => loose(3.0, Unit::Times, 1),
        ("quadrupl", _) => loose(4.0, Unit::Times, 1),
        ("halv", _) => loose(0.5, Unit::Times, 1),
        _ => None,
    }
}

/// The amount that some tokens begin with, and how many it takes. `is_signed` says whether a dash would be a minus.
pub(super) fn amount(tokens: &[Token], is_signed: bool) -> Option<(Amount, usize)> {
    if let Some(found) = in_words(tokens) {
        return Some(found);
    }
    let word = |at: usize| tokens.get(at).map_or("", |token| &*token.text);
    let is_negative =
        word(0) == "minus" || is_signed && word(0) == "-" && tokens.get(1).is_some_and(|next| next.is_joined);
    let mut at = usize::from(is_negative);
    at += usize::from(word(at) == "us" && word(at + 1) == "$");
    let mut unit = unit_of(word(at))
        .filter(|_| !tokens[at].is_word() || word(at).len() == 3 && tokens[at].is_capitalized())
        .map_or(Unit::Plain, |(family, size)| Unit::Of(family, size));
    at += usize::from(unit != Unit::Plain);
    let token = tokens.get(at)?;
    let spelt = listed("number")
        .position(|name| name == token.text)
        .filter(|&number| number != 1 || scale_of(word(at + 1)).is_some() || word(at + 1) == "percent");
    let number = token.number.or(spelt.map(|number| number as f64))?;
    let digits = token.text.replace(',', "");
    let last = digits.split_once('.').map_or(1.0, |(_, decimals)| 0.1f64.powi(decimals.len() as i32));
    let zeros =
        if digits.contains('.') || number == 0.0 { 0 } else { digits.len() - digits.trim_end_matches('0').len() };
    at += 1;
    let is_short = |at: usize| word(at).len() <= 2 && !tokens[at].is_joined && word(at) != "bn";
    let scale = scale_of(word(at)).filter(|_| !is_short(at));
    at += usize::from(scale.is_some());
    at += usize::from(["us", "british"].contains(&word(at)) && unit_of(word(at + 1)).is_some());
    let (stated, length) = match (word(at), word(at + 1)) {
        ("percentage" | "percent" | "%", "point" | "points") => (Unit::Points, 2),
        ("pp", _) => (Unit::Points, 1),
        ("per", "cent") => (Unit::Percent, 2),
        ("%" | "percent" | "percentage", _) => (Unit::Percent, 1),
        ("times" | "fold" | "x" | "×", _) => (Unit::Times, 1),
        ("-", "fold") => (Unit::Times, 2),
        (name, _) => unit_of(name).map_or((unit, 0), |(family, size)| (Unit::Of(family, size), 1)),
    };
    (unit, at) = (stated, at + length);
    // A longer number in words is not taken for its first part.
    let next = word(at + usize::from(["and", "-"].contains(&word(at))));
    if token.number.is_none() && (listed("number").any(|name| name == next) || scale_of(next).is_some()) {
        return None;
    }
    let size = scale.unwrap_or(1.0);
    let steps = [last * size, last * size * 10f64.powi(zeros as i32)];
    // "Three times" is a loose way to speak, and "3.0 times" is not.
    let relation = if unit == Unit::Times && last == 1.0 { Relation::About } else { Relation::Exactly };
    let steps = if relation == Relation::About { [0.0; 2] } else { steps };
    Some((
        Amount {
            value: number * size * if is_negative { -1.0 } else { 1.0 },
            steps,
            is_scaled: scale.is_some(),
            unit,
            relation,
        },
        at,
    ))
}
