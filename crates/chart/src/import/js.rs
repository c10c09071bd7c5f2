//! Values as JavaScript treats them, since a specification's filters and formulas rely on its conversions.

use std::cmp::Ordering;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value as Json;
use table::Value;

pub(super) type Row = IndexMap<Arc<str>, Js, foldhash::fast::RandomState>;

/// A date is its number of milliseconds.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) enum Js {
    #[default]
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    List(Arc<[Js]>),
    Object(Arc<Row>),
}

impl From<&Json> for Js {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(truth) => Self::Bool(*truth),
            Json::Number(number) => Self::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Json::Object(fields) => Self::Object(Arc::new(
                fields.iter().map(|(name, value)| (name.as_str().into(), value.into())).collect(),
            )),
        }
    }
}

impl From<&str> for Js {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Option<f64>> for Js {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Null, Self::Number)
    }
}

impl Js {
    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    pub fn is_valid(&self) -> bool {
        !self.is_nothing() && !matches!(self, Self::Number(number) if number.is_nan())
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::Bool(truth) => *truth,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Text(text) => !text.is_empty(),
            other => !other.is_nothing(),
        }
    }

    /// As unary plus converts it.
    pub fn number(&self) -> f64 {
        match self {
            Self::Null => 0.0,
            Self::Bool(truth) => f64::from(*truth),
            Self::Number(number) => *number,
            Self::Text(text) if text.trim().is_empty() => 0.0,
            Self::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()).unwrap_or(f64::NAN),
            _ => f64::NAN,
        }
    }

    /// Its number, unless it is missing, empty or none.
    pub fn amount(&self) -> Option<f64> {
        let is_missing = self.is_nothing() || matches!(self, Self::Text(text) if text.is_empty());
        Some(self.number()).filter(|number| number.is_finite() && !is_missing)
    }

    pub fn text(&self) -> Arc<str> {
        match self {
            Self::Text(text) => text.clone(),
            Self::Undefined => "undefined".into(),
            Self::Null => "null".into(),
            Self::Bool(truth) => truth.to_string().into(),
            Self::Number(number) => (number + 0.0).to_string().into(),
            Self::List(items) => items.iter().map(Self::text).collect::<Vec<_>>().join(",").into(),
            Self::Object(_) => "[object Object]".into(),
        }
    }

    /// As a category.
    pub fn category(&self) -> Value {
        match self {
            Self::Number(number) if number.is_finite() => (*number).into(),
            other => Value::Text(other.text()),
        }
    }

    /// As `<` compares them.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => Some(a.cmp(b)),
            _ => self.number().partial_cmp(&other.number()),
        }
    }

    /// As Vega sorts them, with what is missing first.
    pub fn order(&self, other: &Self) -> Ordering {
        let class = |value: &Self| u8::from(value.is_valid()) + u8::from(matches!(value, Self::Text(_)));
        class(self).cmp(&class(other)).then(self.compare(other).filter(|_| self.is_valid()).unwrap_or(Ordering::Equal))
    }

    /// As `==` compares them.
    pub fn resembles(&self, other: &Self) -> bool {
        if self.is_nothing() || other.is_nothing() {
            self.is_nothing() && other.is_nothing()
        } else {
            self.compare(other) == Some(Ordering::Equal)
        }
    }

    pub fn member(&self, key: &str) -> Self {
        let place = key.parse::<usize>().ok();
        let found = match self {
            Self::Object(fields) => fields.get(key).cloned(),
            Self::List(items) if key == "length" => Some(Self::Number(items.len() as f64)),
            Self::Text(text) if key == "length" => Some(Self::Number(text.encode_utf16().count() as f64)),
            Self::List(items) => place.and_then(|place| items.get(place)).cloned(),
            Self::Text(text) => place.and_then(|place| text.chars().nth(place)).map(|c| c.to_string().as_str().into()),
            _ => None,
        };
        found.unwrap_or_default()
    }
}

/// The name of a field, in which dots and brackets lead into nested values unless they are escaped.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Path(Vec<String>);

impl Path {
    pub fn new(name: &str) -> Self {
        let (mut parts, mut characters, mut is_bracketed) = (vec![String::new()], name.chars(), false);
        while let Some(c) = characters.next() {
            let last = parts.len() - 1;
            match c {
                '\\' => parts[last].extend(characters.next()),
                '\'' | '"' if is_bracketed => {}
                '[' | ']' => {
                    is_bracketed = c == '[';
                    parts.push(String::new());
                }
                '.' if !is_bracketed => parts.push(String::new()),
                _ => parts[last].push(c),
            }
        }
        parts.retain(|part| !part.is_empty());
        Self(parts)
    }

    pub fn name(&self) -> String {
        self.0.join(".")
    }

    pub fn get(&self, row: &Row) -> Js {
        match self.0.first().and_then(|first| row.get(&**first)) {
            Some(outer) => self.0[1..].iter().fold(outer.clone(), |value, key| value.member(key)),
            None => row.get(&*self.name()).cloned().unwrap_or_default(),
        }
    }
}
