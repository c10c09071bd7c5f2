//! Decides from a column's cells how to read them.

use arrow::array::{Array, ArrayRef};
use foldhash::HashMap;
use indexmap::IndexMap;

use crate::cell::{self, date, number};
use crate::read::tidy;
use crate::reading::{Clock, Reading, Spellings, TIME, as_text};
use crate::words::{listed, words};
use crate::{DateOrder, Decimal, Error, Kind, Result, totals};

/// Beyond this many values a column holds names rather than categories, and case may tell two of them apart.
const MOST_CATEGORIES: usize = 2000;

/// How many cells read under each of two conventions, and a cell that the two read differently.
#[derive(Default)]
struct Votes {
    first: usize,
    second: usize,
    disputed: Option<String>,
}

impl Votes {
    fn add<T: PartialEq>(&mut self, cell: &str, count: usize, first: Option<T>, second: Option<T>) {
        self.first += count * usize::from(first.is_some());
        self.second += count * usize::from(second.is_some());
        if self.disputed.is_none() && first.is_some() && second.is_some() && first != second {
            self.disputed = Some(cell.to_owned());
        }
    }

    fn best(&self) -> usize {
        self.first.max(self.second)
    }

    fn winner<T>(&self, first: T, second: T) -> Option<T> {
        (self.first != self.second).then_some(if self.first > self.second { first } else { second })
    }
}

/// What the cells of one column look like.
#[derive(Default)]
pub(crate) struct Evidence {
    /// Each distinct cell that is not marked as missing, with its count.
    cells: IndexMap<String, usize, foldhash::fast::RandomState>,
    /// Cells that could be numbers or dates: those that are neither missing nor the label of a total.
    candidates: usize,
    /// Distinct candidates that are neither numbers nor dates.
    words: usize,
    numbers: Votes,
    dates: Votes,
    units: IndexMap<String, usize>,
    /// Whether a number would lose something by being read as one: a leading zero, or digits past the fifteenth.
    has_codes: bool,
    is_time: bool,
}

/// What was decided about a column.
pub(crate) struct Decision {
    pub reading: Reading,
    pub unit: Option<String>,
    /// Why the column cannot be used until the user settles it. The rest of the table still can.
    pub doubt: Option<Error>,
    pub warning: Option<String>,
}

impl Evidence {
    /// The same as [`Evidence::gather`] would decide for a column of no stated type. It reads only the start of one, such as ids or
    /// remarks, in which that start has too many different words for the rest to make it numbers, dates or categories.
    pub(crate) fn gather_enough(raw: &ArrayRef) -> Result<Self> {
        let enough = MOST_CATEGORIES.max(raw.len() / 10);
        if raw.len() / 8 > enough {
            let start = Self::gather(&raw.slice(0, raw.len() / 8))?;
            if start.words > enough {
                return Ok(start);
            }
        }
        Self::gather(raw)
    }

    pub(crate) fn gather(raw: &ArrayRef) -> Result<Self> {
        let mut evidence = Self { is_time: *raw.data_type() == TIME, ..Self::default() };
        if evidence.is_time {
            return Ok(evidence);
        }
        let is_native = raw.data_type().is_numeric();
        let text = as_text(&if is_native { raw.slice(0, raw.len().min(500)) } else { raw.clone() })?;
        let mut counts = IndexMap::<&str, usize, foldhash::fast::RandomState>::default();
        text.iter().flatten().for_each(|cell| *counts.entry(tidy(cell)).or_default() += 1);
        for (cell, count) in counts.into_iter().filter(|(cell, _)| !cell::is_missing(cell)) {
            evidence.add(cell, count);
        }
        if is_native {
            evidence.numbers =
                Votes { first: evidence.candidates.max(1), second: evidence.candidates.max(1), disputed: None };
        }
        Ok(evidence)
    }

    fn add(&mut self, cell: &str, count: usize) {
        if self.cells.len() <= MOST_CATEGORIES {
            self.cells.insert(cell.to_owned(), count);
        }
        let has_digit = cell.chars().any(char::is_numeric);
        if !has_digit && cell::is_missing_number(cell) || totals::label(cell).is_some() {
            return;
        }
        self.candidates += count;
        if !has_digit {
            self.words += 1;
            return;
        }
        let (point, comma) = (number::parse(cell, Decimal::Point), number::parse(cell, Decimal::Comma));
        if let Some(number) = point.as_ref().or(comma.as_ref()) {
            if !number.unit.is_empty() {
                *self.units.entry(number.unit.clone()).or_default() += count;
            }
            let is_digits = cell.bytes().all(|b| b.is_ascii_digit());
            self.has_codes |= is_digits && (cell.len() > 2 && cell.starts_with('0') || cell.len() > 15);
            return self.numbers.add(cell, count, point, comma);
        }
        let (dmy, mdy) = (date::parse(cell, DateOrder::Dmy), date::parse(cell, DateOrder::Mdy));
        self.words += usize::from(dmy.is_none() && mdy.is_none());
        self.dates.add(cell, count, dmy, mdy);
    }

    /// Whether enough cells read for the rest to be strays: nine in ten, or most with only a word or two among them.
    fn suffices(&self, read: usize) -> bool {
        read > 0 && (read * 10 >= self.candidates * 9 || self.words <= 2 && read * 3 >= self.candidates * 2)
    }

    /// The decimal mark that this column proves.
    pub(crate) fn decimal(&self) -> Option<Decimal> {
        self.numbers.winner(Decimal::Point, Decimal::Comma).filter(|_| self.suffices(self.numbers.best()))
    }

    /// The order of day and month that this column proves.
    pub(crate) fn date_order(&self) -> Option<DateOrder> {
        self.dates.winner(DateOrder::Dmy, DateOrder::Mdy).filter(|_| self.suffices(self.dates.best()))
    }

    /// Adds the votes of more cells of the same column.
    pub(crate) fn merge(&mut self, other: &Self) {
        self.candidates += other.candidates;
        for (votes, more) in [(&mut self.numbers, &other.numbers), (&mut self.dates, &other.dates)] {
            (votes.first, votes.second) = (votes.first + more.first, votes.second + more.second);
        }
    }

    fn spellings(&self, merges: bool) -> Spellings {
        let is_code = |cell: &String| (2..=5).contains(&cell.len()) && cell.bytes().all(|b| b.is_ascii_uppercase());
        let keeps_na = self.cells.keys().all(is_code) && self.cells.keys().any(|cell| cell.len() == 2 && cell != "NO");
        let mut spellings = Spellings { keeps_na, ..Spellings::default() };
        if self.cells.len() > MOST_CATEGORIES {
            return spellings;
        }
        let mut usual = HashMap::<String, (&String, usize)>::default();
        for (cell, &count) in &self.cells {
            // In short codes, such as the genotypes Aa and aa, case carries meaning.
            let is_word = cell.chars().filter(|c| c.is_alphabetic()).count() > 2 || cell.eq_ignore_ascii_case("no");
            let is_mixed = cell.chars().skip(1).any(char::is_uppercase)
                && cell.contains(char::is_lowercase)
                && !cell.contains([' ', '-']);
            if merges && is_word && !is_mixed {
                let best = usual.entry(Spellings::key(cell)).or_insert((cell, count));
                *best = if count > best.1 { (cell, count) } else { *best };
            } else {
                spellings.usual.insert(cell.clone());
            }
        }
        for (key, (cell, _)) in usual {
            spellings.usual.insert(cell.clone());
            spellings.by_key.insert(key, cell.clone());
        }
        spellings
    }

    /// The clock on which every number is a date, in a column that is named as dates are.
    fn clock(&self, name: &str, is_stated: bool) -> Option<Clock> {
        let words = words(name);
        let has = |list| listed(list).iter().any(|entry| words.iter().any(|word| word == entry));
        let is_named =
            has("date") && !has("duration") || words.len() > 1 && words.last().is_some_and(|word| word == "at");
        let is_date = words.iter().any(|word| word.starts_with("dat"));
        let fits = |clock: &Clock| {
            let numbers = || self.cells.keys().filter_map(|cell| number::plain(cell));
            // Five-digit numbers are common, so only the word "date" makes them days.
            (*clock != Clock::Serial || is_stated || is_date)
                && numbers().count() > 0
                && numbers().all(|n| clock.time(n).is_some())
        };
        Clock::ALL.into_iter().filter(|_| is_named || is_stated).find(fits)
    }

    /// `stated` is the type that the user gave the column, if any.
    pub(crate) fn decide(&self, name: &str, stated: Option<Kind>, conventions: &Conventions) -> Result<Decision> {
        let plain = |reading| Decision { reading, unit: None, doubt: None, warning: None };
        let is_label = matches!(stated, Some(Kind::Nominal | Kind::Ordinal));
        let is_whole = self.numbers.best() >= self.candidates;
        // Units that differ from cell to cell (12A, 14B) are part of a label.
        let one_unit = self.units.len() <= 1 || self.units.keys().all(|unit| number::is_currency(unit));
        let is_letter = |unit: &String| {
            unit.len() == 1 && unit.starts_with(char::is_alphabetic) && self.units[unit] * 2 < self.candidates
        };
        let are_numbers = match stated {
            Some(Kind::Quantitative) => self.numbers.best() > 0,
            Some(Kind::Nominal | Kind::Ordinal) => {
                is_whole && self.numbers.best() > 0 && !self.has_codes && self.units.is_empty()
            }
            Some(Kind::Temporal) => self.numbers.best() > self.dates.best(),
            None => {
                self.suffices(self.numbers.best()) && !self.has_codes && one_unit && !self.units.keys().any(is_letter)
            }
        };
        let are_dates = match stated {
            Some(Kind::Temporal) => self.is_time || self.dates.best() > 0,
            Some(_) => false,
            None => self.is_time || self.suffices(self.dates.best()),
        };
        let column = name.to_owned();
        if are_numbers {
            if let Some(clock) =
                self.clock(name, stated.is_some()).filter(|_| stated.is_none_or(|kind| kind == Kind::Temporal))
            {
                return Ok(plain(Reading::Counted(clock)));
            }
            let own = self.numbers.winner(Decimal::Point, Decimal::Comma);
            let decimal = if self.numbers.disputed.is_some() { conventions.stated_decimal.or(own) } else { own };
            let decimal = decimal.or(conventions.stated_decimal).or(conventions.decimal);
            let disputed = self.numbers.disputed.clone().filter(|_| decimal.is_none());
            let currencies = self.units.keys().cloned().collect::<Vec<_>>().join(", ");
            Ok(Decision {
                reading: Reading::Number(decimal.unwrap_or(Decimal::Point)),
                unit: self.units.keys().next().filter(|_| self.units.len() == 1).cloned(),
                doubt: disputed.map(|example| Error::AmbiguousNumbers { column, example }),
                warning: (self.units.len() > 1)
                    .then(|| format!("\"{name}\" mixes {currencies}; nothing is converted.")),
            })
        } else if are_dates {
            let dotted = self
                .dates
                .disputed
                .as_ref()
                .is_some_and(|cell| cell.split(' ').next().is_some_and(|day| day.contains('.')));
            let own = self.dates.winner(DateOrder::Dmy, DateOrder::Mdy);
            let order = conventions.stated_order.or(own).or(conventions.order).or(dotted.then_some(DateOrder::Dmy));
            let disputed = self.dates.disputed.clone().filter(|_| order.is_none());
            let doubt = disputed.map(|example| Error::AmbiguousDates { column, example });
            Ok(Decision { doubt, ..plain(Reading::Date(order.unwrap_or(DateOrder::Dmy))) })
        } else if let Some(kind) = stated.filter(|_| !is_label) {
            Err(Error::Mismatch {
                column,
                holds: if self.is_time { "dates" } else { "text" },
                wanted: format!("be {kind}"),
            })
        } else {
            Ok(plain(Reading::Text(self.spellings(!is_label && !crate::profile::names_identifier(name)))))
        }
    }
}

/// The conventions of a file: those that the user stated, and those that its columns prove together.
pub(crate) struct Conventions {
    stated_decimal: Option<Decimal>,
    stated_order: Option<DateOrder>,
    decimal: Option<Decimal>,
    order: Option<DateOrder>,
}

impl Conventions {
    pub(crate) fn new(columns: &[Evidence], options: &crate::ReadOptions, implied: Option<Decimal>) -> Self {
        fn agreed<T: PartialEq>(mut proofs: impl Iterator<Item = T>) -> Option<T> {
            let first = proofs.next()?;
            proofs.all(|proof| proof == first).then_some(first)
        }
        Self {
            stated_decimal: options.decimal,
            stated_order: options.dates,
            decimal: agreed(columns.iter().filter_map(Evidence::decimal)).or(implied),
            order: agreed(columns.iter().filter_map(Evidence::date_order)),
        }
    }
}
