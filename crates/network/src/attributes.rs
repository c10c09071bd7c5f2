//! What a file says of its nodes or its edges.

use indexmap::IndexMap;

use crate::{Error, Result};

const MOST_ATTRIBUTES: usize = 2000;

/// What all the values of an attribute are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Integer,
    Real,
    Boolean,
    Text,
}

impl Kind {
    /// Only what JSON takes for a number is one, so "007" and "1e999" stay as they are written.
    fn of(value: &str) -> Self {
        match value.parse::<serde_json::Number>() {
            Ok(number) if number.is_i64() => Self::Integer,
            Ok(_) if value.len() < 16 || value.contains(['.', 'e', 'E']) => Self::Real,
            _ if value.eq_ignore_ascii_case("true") || value.eq_ignore_ascii_case("false") => Self::Boolean,
            _ => Self::Text,
        }
    }
}

/// A finite number.
pub(crate) fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// One attribute. Values are kept as they were written, and only for the items that have one.
#[derive(Debug, Clone, Default)]
pub struct Attribute {
    text: String,
    /// An item and the place of its value in `text`, in the order of the items once the file has been read.
    cells: Vec<(u32, [usize; 2])>,
    pub(crate) default: Option<String>,
    /// Whether the file says that it is text, whatever the values look like.
    pub(crate) is_text: bool,
}

impl Attribute {
    /// The value for a node or an edge.
    pub fn get(&self, item: usize) -> Option<&str> {
        let direct = self.cells.get(item).filter(|(owner, _)| *owner as usize == item);
        let found = direct.or_else(|| {
            self.cells.binary_search_by_key(&item, |(owner, _)| *owner as usize).ok().map(|at| &self.cells[at])
        });
        found.map(|&(_, [from, to])| &self.text[from..to]).or(self.default.as_deref()).filter(|text| !text.is_empty())
    }

    /// The value, if it is a finite number.
    pub fn number(&self, item: usize) -> Option<f64> {
        number(self.get(item)?)
    }

    /// The weight of each of some edges. One without a number weighs one, as it does in other tools.
    pub(crate) fn weights(&self, edges: usize) -> Vec<f64> {
        (0..edges).map(|edge| self.number(edge).unwrap_or(1.0)).collect()
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &str> {
        let own = self.cells.iter().map(|&(_, [from, to])| &self.text[from..to]);
        own.chain(self.default.as_deref()).filter(|text| !text.is_empty())
    }

    /// The values that are not numbers.
    pub(crate) fn strays(&self) -> impl Iterator<Item = &str> {
        self.values().filter(|value| number(value).is_none())
    }

    /// Whether it holds numbers, a few stray cells aside.
    pub(crate) fn is_numeric(&self) -> bool {
        self.strays().count() * 5 <= self.values().count()
    }

    pub(crate) fn kind(&self) -> Kind {
        let join = |a: Kind, b: Kind| if a == b || a.max(b) == Kind::Real { a.max(b) } else { Kind::Text };
        self.values().map(Kind::of).reduce(join).filter(|_| !self.is_text).unwrap_or(Kind::Text)
    }

    pub(crate) fn set(&mut self, item: u32, value: &str) {
        self.cells.push((item, [self.text.len(), self.text.len() + value.len()]));
        self.text.push_str(value);
    }
}

/// The attributes of all nodes or all edges, in the order in which the file first names them.
#[derive(Debug, Clone, Default)]
pub struct Attributes(IndexMap<String, Attribute, foldhash::fast::RandomState>);

/// A name without case, spaces or punctuation.
pub(crate) fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// What `data/names.txt` lists for a role, the likeliest first.
pub(crate) fn usual(role: &str) -> impl Iterator<Item = &'static str> + use<> {
    let listed = include_str!("../data/names.txt").lines().find_map(|line| line.strip_prefix(role)?.strip_prefix(": "));
    listed.unwrap_or_default().split(", ")
}

/// The places of those `names` that are usual for a role, the likeliest first.
pub(crate) fn playing<'a>(role: &str, names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = usize> {
    let names: Vec<String> = names.map(plain).collect();
    usual(role).filter_map(move |usual| names.iter().position(|name| name == usual))
}

impl Attributes {
    /// The attribute of this name or, failing that, of this name in another case or spacing.
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.named(name).map(|(_, attribute)| attribute)
    }

    pub(crate) fn named(&self, name: &str) -> Option<(&str, &Attribute)> {
        let wanted = plain(name);
        self.iter().find(|(own, _)| *own == name).or_else(|| self.iter().find(|(own, _)| plain(own) == wanted))
    }

    /// Each attribute that has any value, with its name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Attribute)> {
        self.0.iter().filter(|(_, attribute)| attribute.values().next().is_some()).map(|(name, one)| (&**name, one))
    }

    /// The attributes whose names suggest a role, such as the label, the likeliest first.
    pub(crate) fn playing(&self, role: &'static str) -> impl Iterator<Item = (&str, &Attribute)> {
        playing(role, self.iter().map(|(name, _)| name)).filter_map(|place| self.iter().nth(place))
    }

    pub(crate) fn column(&mut self, name: &str) -> Result<&mut Attribute> {
        let place = match self.0.get_index_of(name) {
            Some(place) => place,
            None if self.0.len() < MOST_ATTRIBUTES => self.0.insert_full(name.to_owned(), Attribute::default()).0,
            None => return Err(Error::Limit { what: "different attributes", limit: MOST_ATTRIBUTES }),
        };
        Ok(&mut self.0[place])
    }

    pub(crate) fn set(&mut self, item: u32, name: &str, value: &str) -> Result<()> {
        self.column(name).map(|attribute| attribute.set(item, value))
    }

    /// Makes the values ready to be looked up. Of several for one item, the last stands.
    pub(crate) fn finish(&mut self) {
        for attribute in self.0.values_mut() {
            attribute.cells.sort_unstable_by_key(|&(item, place)| (item, std::cmp::Reverse(place)));
            attribute.cells.dedup_by_key(|(item, _)| *item);
        }
    }
}
