//! The SQL of each engine. Every name and value goes into a query through here.

use crate::{Error, Result, datetime};

/// The first and the last moment that every engine can write.
const YEARS: [i64; 2] = [-62_135_596_800_000, 253_402_300_799_999];

/// A section of `data/dialects.txt`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Postgres,
    Trino,
    Sqlite,
}

/// A table's or a column's name.
pub(super) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

impl Dialect {
    fn template(self, key: &str) -> Option<&'static str> {
        let find = |section: &str| {
            let lines = include_str!("../../data/dialects.txt").split_once(&format!("\n[{section}]"))?.1.lines();
            lines.take_while(|line| !line.starts_with('[')).find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))
        };
        find(["postgres", "trino", "sqlite"][self as usize]).or_else(|| find("standard"))
    }

    pub fn has(self, key: &str) -> bool {
        self.template(key).is_some()
    }

    /// Fills a template in one pass, so that nothing in an argument is taken for a place.
    pub fn say(self, key: &str, arguments: &[&str]) -> Result<String> {
        let mut parts =
            self.template(key).ok_or_else(|| Error::Query(format!("this database has no {key}")))?.split('$');
        let filled = |part: &str| match part.get(..1).and_then(|digit| arguments.get(digit.parse::<usize>().ok()?)) {
            Some(argument) => format!("{argument}{}", &part[1..]),
            None => format!("${part}"),
        };
        Ok(parts.next().unwrap_or_default().to_owned() + &String::from_iter(parts.map(filled)))
    }

    pub fn string(self, text: &str) -> Result<String> {
        if text.contains('\0') {
            return Err(Error::Query("a value holds a NUL character".into()));
        }
        let text = text.replace('\'', "''");
        self.say("string", &[&if self == Self::Postgres { text.replace('\\', "\\\\") } else { text }])
    }

    pub fn number(self, number: f64) -> Result<String> {
        self.say(
            "number",
            &[&if number.is_nan() { "NULL".into() } else { format!("{:e}", number.clamp(f64::MIN, f64::MAX)) }],
        )
    }

    pub fn time(self, time: i64) -> Result<String> {
        let written = datetime(time.clamp(YEARS[0], YEARS[1])).format("%Y-%m-%d %H:%M:%S%.3f").to_string();
        self.say("time", &[&written, &self.number(time as f64)?])
    }

    /// LIKE without regard to case. A backslash makes the next character plain.
    pub fn like(self, subject: &str, pattern: &str) -> Result<String> {
        let (lowered, mut plain) = (pattern.to_lowercase(), String::new());
        let mut characters = lowered.chars();
        while let Some(own) = characters.next() {
            let next = if own == '\\' { characters.next().unwrap_or(own) } else { own };
            plain.extend((own == '\\' && "%_\\".contains(next)).then_some(own).into_iter().chain([next]));
        }
        let cased = plain.chars().filter(|own| !own.is_ascii() && own.to_uppercase().len() == 1);
        let (upper, lower): (String, String) = cased.flat_map(|own| own.to_uppercase().zip([own])).unzip();
        self.say("like", &[subject, &self.string(&plain)?, &self.string(&upper)?, &self.string(&lower)?])
    }
}
