//! The values that claims are about, by the labels of their dimensions.

mod from_plot;
mod from_table;

use chart::LeftOut;
pub(crate) use from_table::ROWS;
use table::Aggregate;

use crate::language::{Token, listed, tokens};
use crate::when::When;
use crate::{Reduce, Scope};

/// The first dimension of every sheet names its measures.
pub(crate) const MEASURES: usize = 0;

#[derive(Debug, Clone)]
pub(crate) struct Dimension {
    pub name: String,
    pub labels: Vec<String>,
    /// The time of each label, if they are all times.
    pub times: Vec<When>,
    /// The labels in their own order, if they have one.
    pub order: Vec<u32>,
    /// Whether its labels stand for nothing that could be named, as those of a scatter plot's points.
    pub is_anonymous: bool,
    /// Whether one of its labels stands for all the categories that are too small to be shown.
    pub has_rest: bool,
}

impl Dimension {
    /// Labels that are `is_ordered` are given in their order. Times and numbers are put in theirs.
    fn new(name: &str, labels: Vec<String>, is_ordered: bool) -> Self {
        let times: Vec<When> =
            labels.iter().map(|label| When::of_label(&tokens(label))).collect::<Option<_>>().unwrap_or_default();
        let numbers: Option<Vec<f64>> = labels.iter().map(|label| label.replace(',', "").parse().ok()).collect();
        let mut order = Vec::from_iter(0..labels.len() as u32);
        match numbers {
            _ if !times.is_empty() => order.sort_by_key(|&label| times[label as usize]),
            Some(numbers) => order.sort_by(|&a, &b| numbers[a as usize].total_cmp(&numbers[b as usize])),
            None if !is_ordered => order.clear(),
            None => {}
        }
        Self { name: name.into(), labels, times, order, is_anonymous: false, has_rest: false }
    }

    pub fn is_time(&self) -> bool {
        !self.times.is_empty()
    }
}

/// A plotted value, or a group of a table's rows.
#[derive(Debug, Clone)]
pub(crate) struct Cell {
    /// One for each dimension.
    pub labels: Vec<u32>,
    /// Its place among a plot's rows.
    pub row: Option<usize>,
    pub sum: f64,
    /// How many values are in the sum.
    pub count: f64,
    /// The least and the greatest of them.
    pub ends: [f64; 2],
    /// How many of the table's rows stand behind it.
    pub rows: f64,
    /// Whether it is of an incomplete period, or the rest of the categories as one.
    pub is_incomparable: bool,
}

/// What the numbers of a measure are in.
#[derive(Debug, Clone, Default)]
pub(crate) struct Measure {
    pub is_percent: bool,
    /// What one of them stands for, as with "in millions".
    pub scale: f64,
    /// The family of its unit, and the unit's size in that family.
    pub unit: Option<(&'static str, f64)>,
    /// The unit as it is written on a number.
    pub symbol: Option<String>,
    /// Whether its name says that its values do not add up.
    pub is_rate: bool,
}

pub(crate) fn scale_of(word: &str) -> Option<f64> {
    listed("scale").find_map(|entry| entry.strip_prefix(word)?.strip_prefix(' ')?.parse().ok())
}

pub(crate) fn unit_of(word: &str) -> Option<(&'static str, f64)> {
    let (family, size) =
        listed("unit").find_map(|entry| entry.strip_prefix(word)?.strip_prefix(' ')?.split_once(' '))?;
    Some((family, size.parse().ok()?))
}

impl Measure {
    /// From its name and unit and, where those are silent, from the title.
    pub fn new(name: &str, symbol: Option<&str>, title: &str) -> Self {
        let (own, title) = (tokens(&format!("{name} {}", symbol.unwrap_or_default())), tokens(title));
        let scale = |tokens: &[Token]| {
            let word = |at: usize| tokens.get(at).map_or("", |token| &*token.text);
            let is_thousands = |at: usize| word(at) == "1,000" && word(at.wrapping_sub(1)) == "in";
            (0..tokens.len())
                .filter(|&at| word(at.wrapping_sub(1)) != "per" && word(at).len() > 2)
                .find_map(|at| scale_of(word(at)).or(is_thousands(at).then_some(1e3)))
        };
        let is_percent = own.iter().any(|token| ["%", "percent", "percentage", "pct"].contains(&&*token.text));
        let bracketed = title.iter().rposition(|token| token.text == "in").map_or(&[][..], |at| &title[at..]);
        Self {
            is_percent,
            scale: scale(&own).or_else(|| scale(bracketed)).filter(|_| !is_percent).unwrap_or(1.0),
            unit: own.iter().rev().find_map(|token| unit_of(&token.text)),
            symbol: symbol.map(str::to_owned),
            is_rate: is_percent || own.iter().any(|token| listed("rate").any(|word| word == token.text)),
        }
    }
}

/// The values of a chart or a table.
#[derive(Clone)]
pub struct Sheet {
    pub(crate) dimensions: Vec<Dimension>,
    pub(crate) measures: Vec<Measure>,
    /// Of a chart with one measure, one for each row in its order.
    pub(crate) cells: Vec<Cell>,
    /// Titles and other words that say what the values are.
    pub(crate) topic: Vec<String>,
    /// What each cell is of the table's rows; none for their own values.
    pub(crate) aggregate: Option<Aggregate>,
    pub(crate) left_out: LeftOut,
    /// Of a table: itself and the column of each measure, for what its groups do not tell.
    pub(crate) table: Option<(table::Table, Vec<String>)>,
}

impl Sheet {
    /// The same sheet with more words for what it shows.
    pub fn titled(mut self, title: Option<&str>) -> Self {
        self.topic.extend(title.map(str::to_owned));
        self
    }

    /// Whether its measures could be the labels of one, as the columns of a wide table are.
    pub(crate) fn has_like_measures(&self) -> bool {
        let is_like = |pair: &[Measure]| (pair[0].unit, pair[0].is_percent) == (pair[1].unit, pair[1].is_percent);
        self.measures.len() > 1
            && self.dimensions[MEASURES].labels.last().is_some_and(|last| last != ROWS)
            && self.measures.windows(2).all(is_like)
    }

    /// Whether its cells are of a kind that can be added up, whatever their measure's name says.
    pub(crate) fn adds_up(&self) -> bool {
        matches!(self.aggregate, None | Some(Aggregate::Sum | Aggregate::Count))
    }

    /// A scope whose values are added up if they add up, and otherwise averaged.
    pub(crate) fn together(&self, scope: &Scope) -> Scope {
        let adds_up = self.adds_up() && !self.measure(scope).is_rate;
        Scope { reduce: Some(if adds_up { Reduce::Sum } else { Reduce::Mean }), ..scope.clone() }
    }

    /// Whether each of a dimension's categories has a label of its own.
    pub(crate) fn names_all(&self, dimension: usize) -> bool {
        self.left_out == LeftOut::Nothing && !self.dimensions[dimension].has_rest
    }

    /// The dimensions with several labels that a scope leaves open.
    pub(crate) fn open<'a>(&'a self, scope: &'a Scope) -> impl Iterator<Item = usize> + 'a {
        (0..self.dimensions.len()).filter(|&at| self.dimensions[at].labels.len() > 1 && scope.get(at).is_none())
    }

    pub(crate) fn label(&self, dimension: usize, label: u32) -> &str {
        &self.dimensions[dimension].labels[label as usize]
    }

    /// The measure of a scope, or the first.
    pub(crate) fn measure(&self, scope: &Scope) -> &Measure {
        &self.measures[scope.get(MEASURES).and_then(<[u32]>::first).map_or(0, |&label| label as usize)]
    }
}
