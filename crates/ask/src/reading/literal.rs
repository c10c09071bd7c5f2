//! Numbers and dates in a question.

use std::ops::Range;

use table::{Moment, TimeUnit, month_number, weekday_number};

use super::Reading;
use super::compare::{Literal, unit_size};
use crate::language::listed;
use crate::schema::Class;

impl Reading<'_> {
    /// A small whole number, in figures or in words.
    pub(super) fn count_at(&self, at: usize) -> Option<usize> {
        let figures = self.tokens.get(at)?.number.filter(|number| number.fract() == 0.0 && *number < 1e6);
        figures.map(|number| number as usize).or_else(|| listed("number").position(|word| word == self.word(at)))
    }

    fn touches(&self, at: usize) -> bool {
        at > 0 && self.tokens.get(at).is_some_and(|token| token.bytes.start == self.tokens[at - 1].bytes.end)
    }

    fn date_at(&self, start: usize) -> Option<(Range<usize>, Literal)> {
        let has_dates = self.terms.iter().any(|term| term.class == Class::Time);
        let word = self.word(start);
        if !word.starts_with(|c: char| c.is_ascii_digit()) && month_number(word).is_none() && word != "q" {
            return weekday_number(word.trim_end_matches('s'))
                .filter(|_| word.len() > 5)
                .map(|day| (start..start + 1, Literal::Cyclic(TimeUnit::Weekday, day)));
        }
        // Where the year and the month are columns of their own, "March 2021" is two conditions.
        let longest = if has_dates { 6 } else { 1 };
        let spans = (start + 1..=self.tokens.len().min(start + longest)).rev().map(|end| start..end);
        let is_dated = |span: &Range<usize>| {
            self.tokens[span.end - 1].is_word()
                && (span.len() == 1
                    || span.clone().any(|at| self.word(at).len() == 4 && self.tokens[at].number.is_some())
                        && span.clone().any(|at| month_number(self.word(at)).is_some() || self.word(at) == "q"))
        };
        let read = |span: Range<usize>| Moment::parse(self.quote(&span), None).map(|moment| (span, moment.into()));
        spans.filter(is_dated).find_map(read).or_else(|| match (month_number(word), self.count_at(start + 1)) {
            (Some(month), _) => {
                let is_marked =
                    ["in", "of", "during", "for", "and", "or", "to", "since", "from", "until", "only", "except"]
                        .contains(&self.word(start.wrapping_sub(1)));
                (word.len() > 3 || is_marked).then_some((start..start + 1, Literal::Cyclic(TimeUnit::Month, month)))
            }
            (_, Some(quarter @ 1..=4)) if word == "q" => {
                Some((start..start + 2, Literal::Cyclic(TimeUnit::Quarter, quarter as u32)))
            }
            _ => None,
        })
    }

    /// The number or date that starts at a token, with its sign, magnitude and unit.
    pub(super) fn literal_at(&self, start: usize) -> Option<(Range<usize>, Literal)> {
        self.tokens.get(start)?;
        if let Some(date) = self.date_at(start) {
            return Some(date);
        }
        // "First class" and "2nd floor" are values of a column of small numbers.
        let ordinal = listed("ordinal").position(|word| word == self.word(start)).map(|index| (index + 1, start + 1));
        let ordinal = ordinal.or_else(|| {
            Some((self.count_at(start)?, start + 2))
                .filter(|_| ["st", "nd", "rd", "th"].contains(&self.word(start + 1)))
        });
        let names_column = |end: usize| {
            self.links.iter().any(|link| {
                link.span.start == end && link.is_likely() && self.terms[link.term].class == Class::Discrete
            })
        };
        if let Some((number, end)) = ordinal.filter(|(_, end)| names_column(*end)) {
            return Some((start..end, Literal::Number(number as f64, None)));
        }
        let is_sign = ["-", "−"].contains(&self.word(start))
            && self.touches(start + 1)
            && (!self.touches(start) || !self.tokens[start - 1].is_word());
        let is_money = ["$", "€", "£", "¥"].contains(&self.word(start + usize::from(is_sign)));
        let at = start + usize::from(is_sign) + usize::from(is_money);
        let is_spelled = self.tokens.get(at)?.number.is_none();
        let is_compared = self.word(at.wrapping_sub(1)) == "than"
            || matches!(self.class_at(at.wrapping_sub(1)), "greater" | "less" | "at_least" | "at_most" | "equal");
        let spelled = if is_compared
            && self.word(at) == "a"
            && listed("magnitude").any(|entry| entry.starts_with(self.word(at + 1)) && self.word(at + 1).len() > 2)
        {
            Some(1)
        } else {
            self.count_at(at).filter(|&count| count > 1 || is_compared)
        };
        let mut value =
            self.tokens[at].number.or(spelled.map(|count| count as f64))? * if is_sign { -1.0 } else { 1.0 };
        if !is_spelled && self.touches(at) && self.word(at - 1).starts_with(char::is_alphabetic) {
            return None;
        }
        let mut end = at + 1;
        if (self.word(end) == "s" && self.touches(end) || self.word(end) == "'" && self.word(end + 1) == "s")
            && value % 10.0 == 0.0
        {
            let decade = if value < 100.0 { value + if value < 30.0 { 2000.0 } else { 1900.0 } } else { value };
            return Some((start..end + 1 + usize::from(self.word(end) == "'"), Literal::years(decade, 10)?));
        }
        // "5m" is five metres where a column is in units of length, and otherwise five million.
        let has_lengths = || {
            self.schema
                .profile
                .columns
                .iter()
                .filter_map(super::compare::unit_of)
                .any(|unit| unit_size(&unit).map(|size| size.0) == unit_size("m").map(|size| size.0))
        };
        let magnitude = listed("magnitude")
            .find_map(|entry| entry.strip_prefix(self.word(end))?.strip_prefix('=')?.parse::<f64>().ok());
        if let Some(magnitude) = magnitude.filter(|_| self.word(end) != "m" || is_money || !has_lengths()) {
            (value, end) = (format!("{:.12e}", value * magnitude).parse().unwrap_or(value), end + 1);
        }
        let unit = match self.word(end) {
            "%" | "percent" => Some("%".to_owned()),
            unit if unit_size(unit).is_some() || ["years", "dollars", "degrees"].contains(&unit) => {
                Some(unit.to_owned())
            }
            _ => None,
        };
        let end = end + usize::from(unit.is_some());
        Some((start..end, Literal::Number(value, unit.or(is_money.then(|| "$".into())))))
    }

    /// "last year", "the past 6 months", "recently" and "weekends", with where the phrase ends.
    pub(super) fn relative_at(&self, start: usize) -> Option<(Range<usize>, Literal)> {
        let cue = self.cue_at(start).filter(|cue| cue.span.start == start)?;
        let count = self.count_at(cue.span.end);
        let at = cue.span.end + usize::from(count.is_some());
        let units = [
            ("year", TimeUnit::Year),
            ("quarter", TimeUnit::YearQuarter),
            ("month", TimeUnit::YearMonth),
            ("week", TimeUnit::YearWeek),
            ("day", TimeUnit::Date),
        ];
        let unit = units.iter().find(|(name, _)| self.word(at).trim_end_matches('s') == *name).map(|(_, unit)| *unit);
        match (cue.class, unit) {
            ("latest", _) if self.word(at) == "decade" => Some((start..at + 1, Literal::Latest(TimeUnit::Year, 10))),
            ("latest", Some(unit)) if count.is_some() || !self.word(at).ends_with('s') => {
                Some((start..at + 1, Literal::Latest(unit, count.unwrap_or(1).max(1))))
            }
            ("recent", _) => Some((start..at + usize::from(unit.is_some()), Literal::Recent)),
            ("weekend", _) => Some((cue.span.clone(), Literal::Weekend(true))),
            ("workdays", _) => Some((cue.span.clone(), Literal::Weekend(false))),
            _ => None,
        }
    }
}
