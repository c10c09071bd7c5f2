//! Words for columns, fields, filters and whole charts.

use table::{Aggregate, Arithmetic, Condition, Filter, Formula, MONTHS, Op, TimeUnit, Value, WEEKDAYS};

use crate::{Axis, BarLayout, Chart, Field, Mark, Order, format};

/// Names of columns that say no more than that they hold the time.
const TIME_WORDS: [&str; 4] = ["date", "time", "timestamp", "datetime"];

fn is_listed(list: &str, word: &str) -> bool {
    table::list(include_str!("../data/words.txt"), list).any(|entry| entry.eq_ignore_ascii_case(word))
}

/// A column's name as it reads in a sentence: `body_mass_g` is "body mass", in grams.
#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    /// The words, in lower case apart from acronyms.
    pub phrase: String,
    /// The unit that the name ends with.
    pub unit: Option<String>,
}

impl Name {
    /// Reads a header.
    pub fn of(column: &str) -> Self {
        let bracketed = column.strip_suffix([')', ']']).and_then(|open| open.rsplit_once(['(', '[']));
        let bracketed = bracketed
            .filter(|(name, unit)| !name.trim().is_empty() && unit.parse::<u32>().is_err() && !unit.is_empty());
        let (name, mut unit) = bracketed.map_or((column, None), |(name, unit)| (name, Some(unit.to_owned())));
        let mut spaced = String::new();
        let is_code = !name.contains(' ');
        for (before, c) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
            if is_code && c.is_uppercase() && before.is_lowercase() {
                spaced.push(' ');
            }
            spaced.push(if c == '_' || is_code && c == '.' && before.is_alphabetic() { ' ' } else { c });
        }
        let mut words: Vec<&str> = spaced.split_whitespace().collect();
        if let (None, [_, .., last]) = (&unit, &words[..])
            && !words.contains(&"per")
            && let Some(found) = is_listed("percent", last).then_some("%").or(is_listed("unit", last).then_some(last))
        {
            unit = Some(found.to_owned());
            words.pop();
        }
        let shouts = !name.contains(char::is_lowercase) && name.len() > 4;
        let cased = |word: &&str| match word.chars().skip(1).any(char::is_uppercase) && !shouts {
            _ if is_listed("acronym", word) => word.to_uppercase(),
            true => (*word).to_owned(),
            false if word.len() == 1 && words.len() <= 2 => (*word).to_owned(),
            false => word.to_lowercase(),
        };
        let phrase = words.iter().map(cased).collect::<Vec<_>>().join(" ");
        Self { phrase: if phrase.is_empty() { column.to_owned() } else { phrase }, unit }
    }
}

/// The text with its first letter in upper case.
pub fn capitalized(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_uppercase().chain(chars).collect()).unwrap_or_default()
}

/// "a, b and c".
pub fn series(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} {conjunction} {last}", most.join(", ")),
    }
}

fn formula_phrase(formula: &Formula) -> String {
    let Formula::Binary(left, operator, right) = formula else { return Name::of(&formula.to_string()).phrase };
    let part = |part: &Formula| {
        if let Formula::Binary(..) = part { format!("({})", formula_phrase(part)) } else { formula_phrase(part) }
    };
    let sign = match operator {
        Arithmetic::Add => "+",
        Arithmetic::Subtract => "−",
        Arithmetic::Multiply => "×",
        Arithmetic::Divide => "÷",
    };
    format!("{} {sign} {}", part(left), part(right))
}

/// The name of a month, weekday or quarter from its number.
pub(crate) fn cyclic_name(unit: TimeUnit, value: &Value) -> Option<String> {
    let index = (value.number()? as usize).checked_sub(1)?;
    match unit {
        TimeUnit::Month => MONTHS.get(index).map(|name| (*name).to_owned()),
        TimeUnit::Weekday => WEEKDAYS.get(index).map(|name| (*name).to_owned()),
        TimeUnit::Quarter => Some(format!("Q{}", index + 1)),
        _ => None,
    }
}

fn as_time(value: &Value) -> Option<i64> {
    let is_iso = value.text().is_none_or(|text| text.len() >= 10 && text.as_bytes()[4] == b'-');
    if let Some(Value::Time(time)) = table::Storage::Time.coerce(value).filter(|_| is_iso) { Some(time) } else { None }
}

fn value_phrase(condition: &Condition) -> String {
    let cyclic = condition.time_unit.and_then(|unit| cyclic_name(unit, &condition.value));
    match (&condition.value, as_time(&condition.value)) {
        (Value::Null, _) => "missing".into(),
        (_, Some(time)) => format::date(time, None),
        (Value::Number(number), _) if number.abs() >= 10_000.0 => format::grouped(&number.to_string()),
        (value, _) => cyclic.unwrap_or_else(|| value.to_string()),
    }
}

/// The period that runs from one time up to another, if they bound exactly one or several whole periods.
fn period_phrase(from: i64, until: i64) -> Option<String> {
    let units = [TimeUnit::Year, TimeUnit::YearMonth, TimeUnit::Date];
    let unit = units.into_iter().find(|unit| unit.floor(from) == from && unit.floor(until) == until)?;
    let (first, last) = (format::date(from, Some(unit)), format::date(unit.offset(until, -1), Some(unit)));
    Some(if first == last {
        format!("{} {first}", if unit == TimeUnit::Date { "on" } else { "in" })
    } else {
        format!("from {first} to {last}")
    })
}

fn group_phrase(group: &[Condition]) -> Vec<String> {
    let mut phrases = Vec::new();
    let mut rest = group;
    while let [first, others @ ..] = rest {
        let name = first.time_unit.map_or_else(|| Name::of(&first.column).phrase, |unit| unit.noun().to_owned());
        let (value, time) = (value_phrase(first), as_time(&first.value));
        let alike = others.iter().take_while(|other| other.column == first.column && other.op == first.op).count();
        let upper = others.first().filter(|next| next.column == first.column && first.op == Op::AtLeast);
        let period =
            upper.filter(|next| next.op == Op::Less).and_then(|next| period_phrase(time?, as_time(&next.value)?));
        let (phrase, used) = match (first.op, upper.filter(|next| next.op == Op::AtMost), period) {
            (_, _, Some(period)) => (format!("is {period}"), 1),
            (_, Some(upper), _) => (format!("is from {value} to {}", value_phrase(upper)), 1),
            (Op::NotEqual, ..) => (
                format!("is not {}", series(&rest[..=alike].iter().map(value_phrase).collect::<Vec<_>>(), "or")),
                alike,
            ),
            (Op::Like, ..) => {
                let verbs = match (value.starts_with('%'), value.ends_with('%')) {
                    (true, true) => ["contains", "does not contain"],
                    (false, true) => ["starts with", "does not start with"],
                    (true, false) => ["ends with", "does not end with"],
                    (false, false) => ["is", "is not"],
                };
                let text = value.trim_matches('%').replace("\\_", "_").replace("\\%", "%");
                (format!("{} “{text}”", verbs[usize::from(first.negated)]), 0)
            }
            (op, ..) => {
                let words = if time.is_some() {
                    ["is", "", "is before", "is up to", "is after", "is on or after"]
                } else {
                    ["is", "", "is under", "is at most", "is over", "is at least"]
                };
                (format!("{} {value}", words[op as usize]), 0)
            }
        };
        phrases.push(format!("{name} {phrase}"));
        rest = &others[used..];
    }
    phrases
}

/// A filter in words: "origin is Europe or Japan and year is at least 1975".
fn filter_phrase(filter: &Filter) -> String {
    let Some(first) = filter.0.first() else { return String::new() };
    let shared: Vec<Condition> =
        first.iter().filter(|condition| filter.0.iter().all(|group| group.contains(condition))).cloned().collect();
    let rest = filter.retaining(|condition| !shared.contains(condition));
    let mut parts = group_phrase(&shared);
    // Lists of values on several columns multiply out into groups; they read better as the lists again.
    let mut lists = indexmap::IndexMap::<(&str, Option<TimeUnit>), indexmap::IndexSet<&Condition>>::new();
    rest.conditions()
        .for_each(|condition| _ = lists.entry((&condition.column, condition.time_unit)).or_default().insert(condition));
    let is_product = rest.conditions().all(|condition| condition.op == Op::Equal)
        && rest.0.iter().all(|group| group.len() == lists.len())
        && lists.values().try_fold(1usize, |product, list| product.checked_mul(list.len())) == Some(rest.0.len());
    if is_product {
        for list in lists.values() {
            let head = group_phrase(&[list[0].clone()]).concat();
            parts.push(series(
                &std::iter::once(head)
                    .chain(list.iter().skip(1).map(|condition| value_phrase(condition)))
                    .collect::<Vec<_>>(),
                "or",
            ));
        }
    } else if !rest.is_empty() {
        let either = rest.0.iter().map(|group| group_phrase(group).join(" and ")).collect::<Vec<_>>().join(", or ");
        parts.push(if parts.is_empty() { either } else { format!("either {either}") });
    }
    parts.join(" and ")
}

impl Chart {
    /// A field's column in words, without its aggregate.
    pub(crate) fn subject(&self, field: &Field) -> String {
        self.formula(field).map_or_else(|| "records".into(), |formula| formula_phrase(&formula))
    }

    /// A field in words. With `is_trivial`, every group has one row, so the aggregate changes nothing and is not named.
    pub(crate) fn phrase(&self, field: &Field, is_trivial: bool) -> String {
        let subject = self.subject(field);
        let says_so = subject.split(' ').next().is_some_and(|word| is_listed("aggregated", word));

        match field.aggregate {
            None => match field.time_unit {
                Some(unit)
                    if !TIME_WORDS.contains(&subject.as_str()) && !["day", unit.noun()].contains(&subject.as_str()) =>
                {
                    format!(
                        "{} of {subject}",
                        unit.noun().split(' ').next().filter(|_| unit != TimeUnit::Weekday).unwrap_or("weekday")
                    )
                }
                unit => unit.map_or(subject, |unit| unit.noun().to_owned()),
            },
            Some(Aggregate::Count) if field.share => "share of records".into(),
            Some(Aggregate::Count) if field.column.is_none() => "number of records".into(),
            Some(Aggregate::Count) => format!("number of records with {subject}"),
            Some(Aggregate::Distinct) => format!("number of different {subject} values"),
            Some(_) if field.share => format!("share of {subject}"),
            Some(_) if is_trivial => subject,
            Some(Aggregate::Sum | Aggregate::Mean) if self.is_ratio(field) => subject,
            Some(Aggregate::Sum) if subject.starts_with("total") => subject,
            Some(Aggregate::Sum) if says_so => format!("sum of {subject}"),
            Some(Aggregate::Sum) => format!("total {subject}"),
            Some(Aggregate::Mean) if says_so => format!("average of {subject}"),
            Some(Aggregate::Mean) => format!("average {subject}"),
            Some(Aggregate::Median) => format!("median {subject}"),
            Some(Aggregate::Min) => format!("lowest {subject}"),
            Some(Aggregate::Max) => format!("highest {subject}"),
        }
    }

    /// A layer's measures in words. An aggregate that they share is named once.
    pub(crate) fn measures_phrase(&self, layer: &crate::Layer, is_trivial: bool) -> String {
        let first = &layer.encoding.y;
        let others = layer
            .encoding
            .beside
            .iter()
            .map(|field| self.phrase(field, is_trivial || field.aggregate == first.aggregate));
        series(&std::iter::once(self.phrase(first, is_trivial)).chain(others).collect::<Vec<_>>(), "and")
    }

    /// What the chart plots, filter included.
    pub(crate) fn headline(&self, is_trivial: bool) -> String {
        let layer = &self.layers[0];
        let (encoding, phrase) = (&layer.encoding, |field: &Field| self.phrase(field, is_trivial));
        let is_distribution = encoding.x.bin.is_some() && encoding.y == Field::count();
        let (subject, mut groups) = match layer.mark {
            Mark::Rect => (phrase(layer.measure()), vec![&encoding.x, &encoding.y]),
            _ if !encoding.beside.is_empty() => (self.measures_phrase(layer, is_trivial), vec![&encoding.x]),
            Mark::Point if encoding.y.aggregate.is_none() || encoding.x.aggregate.is_some() => {
                (format!("{} against {}", phrase(&encoding.y), phrase(&encoding.x)), Vec::new())
            }
            Mark::Boxplot => (format!("distribution of {}", phrase(&encoding.y)), vec![&encoding.x]),
            _ if is_distribution => (format!("distribution of {}", phrase(&encoding.x)), Vec::new()),
            _ if self.layout(layer) == BarLayout::Normalized => {
                (phrase(&Field { share: true, ..encoding.y.clone() }), vec![&encoding.x])
            }
            Mark::Line | Mark::Area if TIME_WORDS.contains(&phrase(&encoding.x).as_str()) => {
                (phrase(&encoding.y) + " over time", Vec::new())
            }
            _ => (phrase(&encoding.y), vec![&encoding.x]),
        };
        groups.extend(encoding.color.iter().filter(|_| layer.mark != Mark::Rect).chain(&self.facet));
        let groups: indexmap::IndexSet<String> =
            groups.into_iter().filter(|field| field.column.is_some()).map(phrase).collect();
        let mut title = capitalized(&subject);
        if !groups.is_empty() {
            title += &format!(" by {}", series(&groups.into_iter().collect::<Vec<_>>(), "and"));
        }
        if let Some((sort, limit)) = self.sort.and_then(|sort| Some((sort, sort.limit?))) {
            let words = if sort.by == Axis::Y { ["bottom", "top"] } else { ["first", "last"] };
            title += &format!(", {} {limit}", words[usize::from(sort.order == Order::Desc)]);
        }
        // It is the amount that is tested, even where its share is drawn.
        let tested = phrase(&Field { share: false, ..layer.measure().clone() });
        let bounds: Vec<Condition> = self.having().map(|(op, bound)| Condition::new(&tested, op, bound)).collect();
        let conditions = [filter_phrase(&self.filter()), group_phrase(&bounds).join(" and ")];
        let conditions: Vec<String> = conditions.into_iter().filter(|text| !text.is_empty()).collect();
        let conditions = conditions.join(" and ");
        // "In 2005" says all that "where year is 2005" does.
        let period = ["year is ", "date is in ", "date is on ", "year is from ", "date is from "]
            .iter()
            .rev()
            .find_map(|lead| conditions.strip_prefix(lead));
        match period.filter(|period| {
            !period.contains(" is ") && (period.starts_with(char::is_numeric) || period.starts_with(char::is_uppercase))
        }) {
            Some(period) => title += &format!(", {}", period.replace(" or ", " and ")),
            None if conditions.is_empty() => {}
            None => title += &format!(", where {conditions}"),
        }
        title
    }
}
