//! A table's profile, prepared once for any number of questions.

use std::sync::{Arc, LazyLock};

use foldhash::HashSet;
use indexmap::IndexMap;
use table::{Column, Formula, Kind, Profile, Storage, Unpivot, Value};

use crate::language::vectors::Vectors;
use crate::language::word::{Word, stem};
use crate::language::{listed, token};

/// Values beyond this many in all are found through the look-up alone, and so only by their exact words.
const MOST_VALUES: usize = 6000;
/// The values of a column with at most this many are also matched by meaning.
const FEW_VALUES: usize = 60;

/// What a column is good for in a chart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    /// Text that repeats.
    Category,
    /// Text that names its row.
    Label,
    /// Numbers that stand for things.
    Id,
    /// A few whole numbers, which can be a measure or a grouping.
    Discrete,
    Amount,
    Time,
    Year,
}

/// Whether the sum of a measure means something.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nature {
    Additive,
    Unknown,
    /// A rate, a price or another level.
    Level,
}

/// A column of the table, or one computed from others.
#[derive(Debug, Clone)]
pub(crate) struct Term {
    pub name: String,
    pub formula: Option<Formula>,
    pub class: Class,
    pub nature: Nature,
    pub storage: Storage,
    pub distinct: usize,
    /// Whether no two rows share a value.
    pub is_unique: bool,
    /// Whether it names things that each have one row for each period, as the countries of a yearly table do.
    pub is_entity: bool,
    /// Whether it is an amount that exists at a moment, such as a population, and so cannot be summed over time.
    pub is_stock: bool,
    /// The value that says yes, in a column that holds only yes and no.
    pub yes: Option<Value>,
}

fn nature(column: &Column) -> Nature {
    static LISTS: LazyLock<[HashSet<&str>; 2]> =
        LazyLock::new(|| ["additive", "level"].map(|list| listed(list).collect()));
    let words = token::words(&column.name);
    let has = |list: usize| {
        words.iter().any(|word| LISTS[list].contains(word.as_str()) || LISTS[list].contains(word.trim_end_matches('s')))
    };
    let is_fraction =
        !column.whole && column.spread.is_some_and(|[least, _, greatest]| least >= 0.0 && greatest <= 1.0);
    if words.first().is_some_and(|word| word == "total") {
        Nature::Additive
    } else if has(1)
        || is_fraction
        || column.name.contains(['%', '/'])
        || column.unit.as_deref().is_some_and(|unit| unit.contains(['%', '/', '°']))
    {
        Nature::Level
    } else if has(0) {
        Nature::Additive
    } else {
        Nature::Unknown
    }
}

impl Term {
    fn of(column: &Column) -> Self {
        let is_unique = column.distinct == column.present && column.present > 1;
        let class = match (column.kind, column.storage) {
            (Kind::Temporal, Storage::Time) => Class::Time,
            (Kind::Temporal, _) => Class::Year,
            (Kind::Quantitative, _)
                if column.whole && column.distinct <= 12 && column.distinct * 3 <= column.present =>
            {
                Class::Discrete
            }
            (Kind::Quantitative, _) => Class::Amount,
            (_, Storage::Number) if column.identifier => Class::Id,
            _ if column.distinct * 10 > column.present * 7 && (is_unique || column.distinct > 20) => Class::Label,
            _ => Class::Category,
        };
        let says = |list: &'static str| {
            column
                .values
                .iter()
                .map(|(value, _)| value)
                .find(|value| listed(list).any(|word| word.eq_ignore_ascii_case(&value.to_string())))
        };
        let yes = if column.distinct == 2 { says("no").and(says("yes")).cloned() } else { None };
        Self {
            name: column.name.clone(),
            formula: None,
            class,
            nature: nature(column),
            storage: column.storage,
            distinct: column.distinct,
            is_unique,
            is_entity: false,
            is_stock: token::words(&column.name).iter().any(|word| listed("stock").any(|stock| stock == word)),
            yes,
        }
    }

    pub(crate) fn computed(formula: Formula, profile: &Profile) -> Self {
        let natures: Vec<Nature> =
            formula.columns().into_iter().filter_map(|name| profile.column(name).ok()).map(nature).collect();
        let nature = match &formula {
            // The sum of a ratio is the ratio of sums, and price times quantity adds up.
            _ if formula.is_ratio() => Nature::Additive,
            Formula::Binary(_, table::Arithmetic::Multiply, _) if natures.contains(&Nature::Additive) => {
                Nature::Additive
            }
            _ if natures.contains(&Nature::Level) => Nature::Level,
            _ => natures.first().copied().unwrap_or(Nature::Unknown),
        };
        let name = profile.unused(&formula.to_string());
        Self {
            name,
            formula: Some(formula),
            class: Class::Amount,
            nature,
            storage: Storage::Number,
            distinct: profile.sampled,
            is_unique: false,
            is_entity: false,
            is_stock: false,
            yes: None,
        }
    }

    pub(crate) fn is_measure(&self) -> bool {
        matches!(self.class, Class::Amount | Class::Discrete)
    }

    pub(crate) fn is_temporal(&self) -> bool {
        matches!(self.class, Class::Time | Class::Year)
    }

    pub(crate) fn is_ratio(&self) -> bool {
        self.formula.as_ref().is_some_and(Formula::is_ratio)
    }
}

/// A text value of a column, as indices into [`Schema::value_words`].
pub(crate) struct Cell {
    pub column: usize,
    pub value: Value,
    pub words: Vec<usize>,
}

pub(crate) struct Schema {
    pub profile: Profile,
    /// How the table is unpivoted to give this profile.
    pub unpivot: Option<Unpivot>,
    /// The column of time, in a table that has one row for each thing and period.
    pub period: Option<usize>,
    /// One for each column.
    pub terms: Vec<Arc<Term>>,
    /// Each column's name, as indices into `name_words`, with how much each word says.
    pub names: Vec<Vec<(usize, f32)>>,
    pub name_words: Vec<Word>,
    pub cells: Vec<Cell>,
    pub value_words: Vec<Word>,
    /// The stems of the words that say what a row is, such as the table's own name and title.
    pub subject: Vec<String>,
}

#[derive(Default)]
struct Lexicon(IndexMap<String, Word, foldhash::fast::RandomState>);

impl Lexicon {
    fn add(&mut self, text: &str, vectors: Option<&Vectors>) -> Vec<usize> {
        let index = |word: String| {
            self.0.get_index_of(&word).unwrap_or_else(|| self.0.insert_full(word.clone(), Word::new(&word, vectors)).0)
        };
        token::words(text).into_iter().take(16).map(index).collect()
    }
}

/// A run-together header such as "allergytype" or "pname" as two words.
fn unjoined(name: &str, vectors: &Vectors) -> String {
    let split = |word: String| {
        let halves = (4..word.len().saturating_sub(1))
            .rev()
            .filter(|_| word.is_ascii() && word.len() < 24)
            .map(|at| word.split_at(at));
        let is_word = |half: &str| (half.len() >= 4 || half == "id") && vectors.knows(half);
        let found = halves
            .filter(|_| !vectors.knows(&word) && !vectors.knows(word.trim_end_matches('s')))
            .find(|(a, b)| is_word(a) && is_word(b));
        found.map_or(word.clone(), |(a, b)| format!("{a} {b}"))
    };
    token::words(name).into_iter().map(split).collect::<Vec<_>>().join(" ")
}

impl Schema {
    pub(crate) fn new(profile: Profile, unpivot: Option<Unpivot>, vectors: &Vectors) -> Self {
        static GENERIC: LazyLock<HashSet<&str>> = LazyLock::new(|| listed("generic").collect());
        let mut subject: Vec<String> =
            token::words(&format!("{} {}", profile.name, profile.title.as_deref().unwrap_or_default()))
                .iter()
                .map(|word| stem(word))
                .collect();
        let mut lexicon = Lexicon::default();
        let mut name = |column: &Column| {
            let units = chart::Name::of(&column.name).unit.map_or(Vec::new(), |unit| token::words(&unit));
            let indices = lexicon.add(&unjoined(&column.name, vectors), Some(vectors));
            let weight = |word: &Word| match &word.text {
                text if units.contains(text) => 0.1,
                text if GENERIC.contains(text.as_str())
                    || text.len() == 1 && text.is_ascii() && !text.starts_with(|c: char| c.is_ascii_digit()) =>
                {
                    0.35
                }
                _ if subject.contains(&word.stem) => 0.5,
                _ => 1.0,
            };
            indices.into_iter().map(|index| (index, weight(&lexicon.0[index]))).collect()
        };
        let names = profile.columns.iter().map(&mut name).collect();

        let mut texts: Vec<(usize, &Column)> =
            profile.columns.iter().enumerate().filter(|(_, column)| column.storage == Storage::Text).collect();
        texts.sort_by_key(|(_, column)| column.distinct);
        let mut values = Lexicon::default();
        let all = texts
            .into_iter()
            .flat_map(|(index, column)| column.values.iter().map(move |(value, _)| (index, column.distinct, value)));
        let cell = |(column, distinct, value): (usize, usize, &Value)| {
            let text = value.text().filter(|text| text.len() <= 80)?;
            Some(Cell {
                column,
                value: value.clone(),
                words: values.add(text, (distinct <= FEW_VALUES).then_some(vectors)),
            })
        };
        let cells = all.take(MOST_VALUES).filter_map(cell).collect();
        let mut terms: Vec<Term> = profile.columns.iter().map(Term::of).collect();
        // A column such as order_id, with one value for each row, also says what a row is.
        let keys = profile
            .columns
            .iter()
            .zip(&terms)
            .filter(|(column, term)| column.identifier && term.is_unique && profile.rows >= 40);
        subject.extend(
            keys.flat_map(|(column, _)| token::words(&column.name).into_iter().rev().nth(1)).map(|word| stem(&word)),
        );
        let period = terms.iter().position(|term| term.is_temporal() && !term.is_unique && term.distinct > 1);
        let periods = period.map_or(0, |period| terms[period].distinct);
        for term in terms.iter_mut().filter(|term| term.storage == Storage::Text && term.distinct > 1) {
            term.is_entity = (profile.sampled..=profile.sampled * 13 / 10).contains(&(term.distinct * periods));
        }
        let period = period.filter(|_| terms.iter().any(|term| term.is_entity));
        // The title of a wide table is all that says whether its numbers are rates.
        if let (Some(_), Some(value), Some(column)) = (&unpivot, terms.last_mut(), profile.columns.last()) {
            let name = format!("{} {} {}", column.name, profile.title.as_deref().unwrap_or_default(), profile.name);
            let titled = Term::of(&Column { name, ..column.clone() });
            (value.nature, value.is_stock) = (titled.nature, titled.is_stock);
        }
        let (name_words, value_words) = (lexicon.0.into_values().collect(), values.0.into_values().collect());
        Self {
            terms: terms.into_iter().map(Arc::new).collect(),
            profile,
            unpivot,
            period,
            names,
            name_words,
            cells,
            value_words,
            subject,
        }
    }
}
