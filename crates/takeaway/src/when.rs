//! Times as labels and sentences name them, in which any part may be missing.

use crate::language::Token;

/// A year, a quarter, a month and a day.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct When(pub [Option<u32>; 4]);

fn whole(token: Option<&Token>, digits: &[usize]) -> Option<u32> {
    token.filter(|token| digits.contains(&token.text.len()))?.text.parse().ok()
}

fn year(token: Option<&Token>) -> Option<u32> {
    whole(token, &[4]).filter(|year| (1500..2200).contains(year))
}

impl When {
    /// The time that some tokens begin with, and how many it takes.
    pub fn parse(tokens: &[Token]) -> Option<(Self, usize)> {
        let text = |at: usize| tokens.get(at).map_or("", |token| &*token.text);
        let day = |at: usize| whole(tokens.get(at), &[1, 2]).filter(|day| (1..=31).contains(day));
        if let (Some(year), "-", Some(month @ 1..=12), "-", Some(day)) =
            (year(tokens.first()), text(1), day(2), text(3), day(4))
        {
            return Some((Self([Some(year), Some(month.div_ceil(3)), Some(month), Some(day)]), 5));
        }
        let (mut parts, mut at) = ([None; 4], usize::from(text(0) == "fy"));
        let skip = |at: &mut usize, words: &[&str]| *at += usize::from(words.contains(&text(*at)));
        let month = |at: usize| {
            table::month_number(text(at)).filter(|_| tokens[at].is_capitalized() || year(tokens.get(at + 1)).is_some())
        };
        if let Some(quarter) = day(at + 1).filter(|&quarter| text(at) == "q" && quarter <= 4) {
            (parts[1], at) = (Some(quarter), at + 2);
        } else if let Some(named) =
            (at..at + 2).find(|&place| month(place).is_some() && (place == at || day(at).is_some()))
        {
            (parts[2], parts[3], at) = (month(named), day(at), named + 1);
            parts[1] = parts[2].map(|month| month.div_ceil(3));
            at += usize::from(
                text(at) == "." && tokens.get(at + 1).is_some_and(|next| next.number.is_some() || next.text == "'"),
            );
            if let Some(day) = day(at).filter(|_| parts[3].is_none() && text(at + 1) != "%") {
                (parts[3], at) = (Some(day), at + 1);
                skip(&mut at, &["st", "nd", "rd", "th"]);
            }
        }
        let gap = usize::from(parts != [None; 4] && [",", "of", "'"].contains(&text(at)));
        let short = whole(tokens.get(at + 1), &[2])
            .filter(|_| gap == 1 && text(at) == "'")
            .map(|year| year + if year < 50 { 2000 } else { 1900 });
        if let Some(year) = year(tokens.get(at + gap)).or(short) {
            (parts[0], at) = (Some(year), at + gap + 1);
            // A season such as 2019/20 goes by its first year.
            at += 2 * usize::from(
                text(at) == "/"
                    && whole(tokens.get(at + 1), &[2, 4]).is_some_and(|next| next % 100 == (year + 1) % 100),
            );
        }
        (parts != [None; 4]).then_some((Self(parts), at))
    }

    /// The time of a label that is one and little else, such as "2020*" or "2019/20".
    pub fn of_label(tokens: &[Token]) -> Option<Self> {
        let (when, length) = Self::parse(tokens)?;
        tokens[length..].iter().all(|token| !token.is_word() || token.number.is_some()).then_some(when)
    }

    /// Whether a label's time lies within this one.
    pub fn holds(self, label: Self) -> bool {
        self.0.iter().zip(label.0).all(|(own, other)| own.is_none() || *own == other)
    }
}
