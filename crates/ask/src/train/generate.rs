//! Made-up questions, from the patterns in `data/templates.txt`.

use std::sync::LazyLock;

use chart::{Axis, Mark, Order, Sort};
use fastrand::Rng;
use foldhash::HashMap;
use table::{Condition, Filter, Op, Value};

use super::gold::Gold;
use crate::language::word::stem;
use crate::language::{listed, senses, token};
use crate::reading::compare::{Literal, compare};
use crate::schema::{Class, Nature, Schema, Term};
use crate::step::write::quoted;

struct Templates {
    phrases: HashMap<&'static str, &'static str>,
    /// Each pattern and its golds, as many times as its weight.
    patterns: Vec<(&'static str, &'static str)>,
}

static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| {
    let lines = || include_str!("../../data/templates.txt").lines();
    let phrases = lines().filter_map(|line| line.strip_prefix('<')?.split_once("> =")).collect();
    let weighted = |line: &'static str| {
        let (weight, rest) = line.split_once(' ')?;
        Some(std::iter::repeat_n(rest.split_once(" => ")?, weight.parse().ok()?))
    };
    Templates { phrases, patterns: lines().filter_map(weighted).flatten().collect() }
});

/// Words for the rows of a table whose name does not say what they are.
const ROWS: [&str; 10] =
    ["items", "records", "entries", "cases", "things", "vehicles", "animals", "people", "products", "events"];

fn pick<T>(random: &mut Rng, items: impl IntoIterator<Item = T>) -> Option<T> {
    random.choice(items.into_iter().collect::<Vec<_>>())
}

fn plural(phrase: &str) -> String {
    phrase.strip_suffix('y').map_or(format!("{}s", phrase.trim_end_matches('s')), |stem| format!("{stem}ies"))
}

/// Draws one alternative for each `<phrase>` and each `(a|b)`, from the innermost out.
fn expand(pattern: &str, random: &mut Rng) -> String {
    let mut text = pattern.to_owned();
    loop {
        let phrase = TEMPLATES
            .phrases
            .iter()
            .filter_map(|(name, list)| Some((text.find(&format!("<{name}>"))?, name.len() + 2, *list)))
            .min();
        let is_choice = |&(open, close): &(usize, usize)| text[open..close].contains('|');
        let group =
            text.match_indices(')').filter_map(|(close, _)| Some((text[..close].rfind('(')?, close))).find(is_choice);
        let (span, list) = match (group, phrase) {
            (Some((open, close)), _) => (open..close + 1, text[open + 1..close].to_owned()),
            (_, Some((start, length, list))) => (start..start + length, list.to_owned()),
            _ => return text,
        };
        text.replace_range(span, pick(random, list.split('|')).unwrap_or_default().trim());
    }
}

/// One question in the making.
struct Writer<'a> {
    schema: &'a Schema,
    random: &'a mut Rng,
    /// The column that each letter stands for.
    columns: HashMap<char, usize>,
    filter: Filter,
    aggregate: Option<&'static str>,
    count: usize,
}

impl Writer<'_> {
    fn column(&mut self, letter: char) -> Option<usize> {
        if let Some(&term) = self.columns.get(&letter) {
            return Some(term);
        }
        let suits = |term: &Term| match letter {
            'M' | 'N' | 'O' => term.class == Class::Amount,
            'S' => term.class == Class::Amount && term.nature == Nature::Additive,
            'C' | 'D' => {
                term.class == Class::Category
                    && term.storage == table::Storage::Text
                    && term.yes.is_none()
                    && term.distinct > 1
            }
            'G' => term.is_entity,
            'K' => term.class == Class::Discrete && term.distinct > 2,
            'T' => term.is_temporal(),
            'P' => term.class == Class::Time,
            'L' => term.class == Class::Label,
            'I' => term.class == Class::Id && !term.is_unique,
            _ => term.yes.is_some(),
        };
        let free = (0..self.schema.terms.len())
            .filter(|term| suits(&self.schema.terms[*term]) && !self.columns.values().any(|used| used == term));
        let term = pick(self.random, free)?;
        self.columns.insert(letter, term);
        Some(term)
    }

    /// The words that people say for a column, by `data/senses.txt`.
    fn said(&self, term: usize) -> Vec<&'static str> {
        let stems: Vec<String> = token::words(&self.schema.terms[term].name).iter().map(|word| stem(word)).collect();
        let lines = senses("column")
            .filter_map(|line| line.split_once(" > "))
            .filter(|(_, written)| written.split(' ').any(|word| stems.contains(&stem(word))));
        lines
            .flat_map(|(said, written)| said.split(' ').chain(written.split(' ')))
            .filter(|word| word.len() > 3 && !stems.contains(&stem(word)))
            .collect()
    }

    /// A column's name as someone might type it: as it is, in part, in the plural, by another word, or with a slip.
    fn name(&mut self, term: usize) -> String {
        let header = &self.schema.terms[term].name;
        let phrase = chart::Name::of(header).phrase.to_lowercase();
        let telling =
            phrase.split(' ').filter(|word| word.len() > 2 && !listed("generic").any(|generic| generic == *word));
        let nouns = self.said(term).into_iter().filter(|word| {
            !["er", "est", "ed", "ing"].iter().any(|ending| word.ends_with(ending)) && !token::is_stop(word)
        });
        match self.random.u32(..100) {
            0..12 => Some(header.clone()),
            12..24 => pick(self.random, telling).map(str::to_owned),
            24..34 => Some(plural(&phrase)),
            34..46 => pick(self.random, nouns).map(str::to_owned),
            46..50 if phrase.len() > 5 && phrase.is_ascii() => {
                let at = self.random.usize(2..phrase.len() - 1);
                Some(format!("{}{}", &phrase[..at], &phrase[at + 1..]))
            }
            _ => None,
        }
        .unwrap_or(phrase)
    }

    fn value(&mut self, letter: char, op: Option<Op>) -> Option<String> {
        let column = &self.schema.profile.columns[self.column(letter)?];
        let unused = column
            .values
            .iter()
            .map(|(value, _)| value)
            .filter(|value| self.filter.conditions().all(|condition| condition.value != **value));
        let value = pick(self.random, unused)?.clone();
        // Naming both values of a column that has only two leaves nothing to filter.
        if let Some(op) = op.filter(|_| letter != 'C' || column.distinct > 2) {
            let test = Condition::new(&column.name, op, value.clone()).into();
            self.filter = if letter != 'D' { self.filter.or(&test) } else { self.filter.and(&test) };
        }
        Some(if self.random.bool() { value.to_string() } else { value.to_string().to_lowercase() })
    }

    fn bound(&mut self, letter: char, op: Op) -> Option<String> {
        let column = &self.schema.profile.columns[self.column(letter)?];
        let number = match pick(self.random, &column.values)?.0 {
            Value::Time(time) => f64::from(chrono::Datelike::year(&table::datetime(time))),
            ref value if letter == 'T' => value.number()?,
            ref value => format!("{:.1e}", value.number()?).parse().ok()?,
        };
        self.filter = self.filter.and(&compare(column, op, &Literal::Number(number, None))?);
        Some(number.to_string())
    }

    fn fill(&mut self, slot: &str, op: Op) -> Option<String> {
        let is_least = |word: &str| listed("lesser").any(|lesser| lesser.strip_suffix('r') == word.strip_suffix("st"));
        Some(match slot {
            "E" if self.schema.profile.name == "export" => pick(self.random, ROWS)?.to_owned(),
            "E" => token::words(&self.schema.profile.name).pop()?,
            "A" => {
                let words = [
                    ("average", "mean"),
                    ("avg", "mean"),
                    ("mean", "mean"),
                    ("average", "mean"),
                    ("the average of", "mean"),
                    ("total", "sum"),
                    ("sum of", "sum"),
                    ("median", "median"),
                    ("max", "max"),
                    ("minimum", "min"),
                ];
                let word = pick(self.random, words).filter(|_| self.random.f32() < 0.45);
                self.aggregate = word.map(|(_, aggregate)| aggregate);
                word.map_or("", |(word, _)| word).to_owned()
            }
            "n" => self.count.to_string(),
            "v" | "w" => self.value('C', Some(Op::Equal))?,
            "x" => self.value('C', None)?,
            "u" => self.value('D', Some(op))?,
            "g" | "h" => self.value('G', Some(Op::Equal))?,
            "q" => self.bound('N', op)?,
            "r" => self.bound('M', Op::Greater)?,
            "z" => self.bound('P', Op::Equal)?,
            "Is" => plural(token::words(&self.schema.terms[self.column('I')?].name).first()?),
            "Ds" => plural(&chart::Name::of(&self.schema.terms[self.column('D')?].name).phrase),
            "y" => self.bound('T', op)?,
            "b" => {
                let term = &self.schema.terms[self.column('B')?];
                self.filter = Condition::new(&term.name, Op::Equal, term.yes.clone()?).into();
                term.name.to_lowercase()
            }
            "most" | "least" | "more" | "verb" | "other" => {
                let term = self.column(if slot == "other" { 'N' } else { 'M' })?;
                let fits = |word: &&str| match slot {
                    "most" | "least" => word.ends_with("est") && is_least(word) == (slot == "least"),
                    _ => !word.ends_with("est") && word.ends_with("er") == (slot == "more"),
                };
                let words: Vec<&str> = self.said(term).into_iter().filter(fits).take(8).collect();
                pick(self.random, words)?.to_owned()
            }
            _ => {
                let term = self.column(slot.chars().next()?)?;
                self.name(term)
            }
        })
    }

    /// Expands a pattern and fills in its slots. `op` is the comparison that its bound or value is for.
    fn write(&mut self, pattern: &str, op: Op) -> Option<String> {
        let expanded = expand(pattern, self.random);
        let mut parts = expanded.split('{');
        let mut text = parts.next()?.to_owned();
        for (slot, rest) in parts.filter_map(|part| part.split_once('}')) {
            text = text + &self.fill(slot, op)? + rest;
        }
        Some(text)
    }

    /// A gold's encoding with each letter replaced by its column.
    fn encoding(&mut self, gold: &str) -> Option<String> {
        let natures: Vec<Nature> = "MNO"
            .chars()
            .filter(|letter| gold.contains(&format!("A({letter})")))
            .filter_map(|letter| self.column(letter))
            .collect::<Vec<_>>()
            .into_iter()
            .map(|term| self.schema.terms[term].nature)
            .collect();
        let chance = natures.iter().map(|nature| [0.92, 0.08, 0.0][*nature as usize]).reduce(f32::min).unwrap_or(0.0);
        let aggregate = self.aggregate.unwrap_or(if self.random.f32() < chance { "sum" } else { "mean" });
        let is_number = gold.contains("R(B)") && self.schema.terms[self.column('B')?].storage == table::Storage::Number;
        let gold = gold
            .replace("A(", &format!("{aggregate}("))
            .replace("R(B)", if is_number { "mean(B)" } else { "count(), color=B" });
        gold.chars()
            .map(|c| {
                if c.is_ascii_uppercase() {
                    Some(quoted(&self.schema.terms[self.column(c)?].name))
                } else {
                    Some(c.to_string())
                }
            })
            .collect()
    }
}

/// A question about a table and its right chart; none if the pattern that was drawn needs a column that it lacks.
pub(crate) fn question(schema: &Schema, random: &mut Rng) -> Option<(String, Gold)> {
    let (pattern, golds) = TEMPLATES.patterns[random.usize(..TEMPLATES.patterns.len())];
    let mut gold = pick(random, golds.split("; "))?.split(": ");
    let (name, encoding, mut order) = (gold.next()?, gold.next()?, gold.next());
    let mark = Mark::ALL.into_iter().find(|mark| mark.name() == name)?;
    let count = pick(random, [3, 5, 5, 10, 10, 15, 20])?;
    let mut writer =
        Writer { schema, random, columns: HashMap::default(), filter: Filter::default(), aggregate: None, count };
    let mut text = writer.write(pattern, Op::Equal)?;
    writer.aggregate = if encoding.contains("A(K)") {
        Some(if text.contains("total") { "sum" } else { "mean" })
    } else {
        writer.aggregate
    };
    let encoding_text = writer.encoding(encoding)?;

    if writer.random.f32() < 0.25 {
        let kinds = [
            ("is", Op::Equal),
            ("is", Op::Equal),
            ("is", Op::Equal),
            ("is not", Op::NotEqual),
            ("greater", Op::Greater),
            ("less", Op::Less),
            ("at least", Op::AtLeast),
            ("since", Op::AtLeast),
            ("before", Op::Less),
            ("after", Op::Greater),
            ("in", Op::Equal),
        ];
        let (kind, op) = pick(writer.random, kinds)?;
        // The condition is on a column of its own, or now and then on the plotted measure or time.
        let plotted = writer.columns.clone();
        writer.columns.extend(
            [('d', 'D'), ('n', 'N')].into_iter().filter_map(|(spare, letter)| Some((spare, *plotted.get(&letter)?))),
        );
        writer.columns.retain(|letter, _| !"DN".contains(*letter));
        writer.columns.extend(plotted.get(&'M').filter(|_| writer.random.f32() < 0.2).map(|&term| ('N', term)));
        writer.columns.extend(plotted.get(&'P').map(|&term| ('T', term)));
        let is_dated = pattern.contains("{y}") || pattern.contains("{z}") || kind == "in" && plotted.contains_key(&'T');
        if !is_dated {
            let condition = writer.write(&format!("<{kind}>"), op)?;
            text = if writer.random.f32() < 0.12 {
                format!("{}, {text}", condition.trim_start_matches(", "))
            } else {
                format!("{text} {condition}")
            };
        }
    }
    if order.is_none() && encoding.starts_with("x=C") && mark == Mark::Bar && writer.random.f32() < 0.1 {
        order = pick(writer.random, ["y desc", "y desc", "y desc", "y asc", "x asc", "x desc"]);
        text = format!(
            "{text} {}",
            writer
                .write(&format!("<{}>", order?), Op::Equal)
                .filter(|_| encoding.contains('M') || !writer.columns.contains_key(&'M'))?
        );
    }
    let kind = match mark {
        Mark::Bar if encoding.contains("bin(") => "histogram",
        Mark::Bar if encoding.contains("color") => "stacked",
        _ => mark.name(),
    };
    let is_question = ["how", "wh", "is ", "are ", "do"].iter().any(|word| text.trim_start().starts_with(word));
    if TEMPLATES.phrases.contains_key(kind)
        && !is_question
        && !["bar", "scatter", "histogram", "chart", "bubble", "plot of"].iter().any(|word| text.contains(word))
    {
        let frame = expand(&format!("<{kind}>"), writer.random);
        text = if frame.is_empty() { text } else { frame.replace('*', &text) };
    }
    let sort = order.map(|order| Sort {
        by: if order.starts_with('x') { Axis::X } else { Axis::Y },
        order: if order.contains("asc") { Order::Asc } else { Order::Desc },
        limit: None,
    });
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ")
        + if is_question && writer.random.bool() { "?" } else { "" };
    Some((text, Gold { mark, encoding: encoding_text, filter: writer.filter, sort }))
}
