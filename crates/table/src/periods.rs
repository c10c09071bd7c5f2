//! Wide tables, with one column for each year or month.

use std::cmp::Ordering;

use crate::DateOrder;
use crate::cell::date;
use crate::words::words;
use crate::{Column, Kind, Moment, Profile, Storage, TimeUnit, Unpivot, Value, month_number};

/// The period that a header names, and the rest of the header: `sales_2019` gives 2019 and "sales".
fn period(name: &str, order: Option<DateOrder>) -> Option<(Value, String)> {
    if let Some(moment) = Moment::parse(name, order) {
        return Some((Value::Time(moment.start), String::new()));
    }
    let mut words = words(name);
    let year = |word: &str| {
        let digits = word.trim_start_matches(['x', 'y', 'f', 'r']);
        digits.parse::<u16>().ok().filter(|year| (1500..=2200).contains(year))
    };
    let value = if let Some(year) = words.iter().find_map(|word| year(word)) {
        Value::Number(year.into())
    } else if let Some(month) = words.iter().find_map(|word| month_number(word)) {
        crate::MONTHS[month as usize - 1].into()
    } else {
        words.iter().find(|word| ["q1", "q2", "q3", "q4"].contains(&word.as_str()))?.to_uppercase().as_str().into()
    };
    words.retain(|word| {
        year(word).is_none()
            && (value.number().is_some()
                || month_number(word).is_none() && value != word.to_uppercase().as_str().into())
    });
    Some((value, words.join(" ")))
}

impl Profile {
    /// How to unpivot the table, if some of its measures are one measure at different times.
    pub fn periods(&self) -> Option<Unpivot> {
        let measures = self.columns.iter().filter(|column| column.storage == Storage::Number);
        let dated = |order| measures.clone().filter(|column| date::parse(&column.name, order).is_some()).count();
        let order = match dated(DateOrder::Dmy).cmp(&dated(DateOrder::Mdy)) {
            Ordering::Greater => Some(DateOrder::Dmy),
            Ordering::Less => Some(DateOrder::Mdy),
            Ordering::Equal => None,
        };
        // Dates that could have the day or the month first stay the labels that they are, in the file's order.
        let is_ambiguous = |column: &Column| {
            date::parse(&column.name, DateOrder::Dmy).is_some() && Moment::parse(&column.name, order).is_none()
        };
        let are_labels = measures.clone().any(is_ambiguous);
        let read = |name: &str| {
            if are_labels {
                date::parse(name, DateOrder::Dmy).map(|_| (Value::from(name), String::new()))
            } else {
                period(name, order)
            }
        };
        let mut found: Vec<(&Column, Value, String)> =
            measures.filter_map(|column| read(&column.name).map(|(value, rest)| (column, value, rest))).collect();
        let (_, first, subject) = found.first()?.clone();
        found.retain(|(_, value, rest)| {
            *rest == subject && std::mem::discriminant(value) == std::mem::discriminant(&first)
        });
        let key = match &first {
            Value::Number(_) => "Year",
            Value::Time(_) => "Date",
            _ if are_labels => "Date",
            _ if month_number(&first.to_string()).is_some() => "Month",
            _ => "Quarter",
        };
        let columns = found.into_iter().map(|(column, value, _)| (column.name.clone(), value)).collect::<Vec<_>>();
        let value = if subject.is_empty() { "Value" } else { &subject };
        (columns.len() > 1).then(|| Unpivot { columns, key: self.unused(key), value: self.unused(value) })
    }

    /// The name, with a number after it if a column already has it.
    pub fn unused(&self, name: &str) -> String {
        let is_free = |name: &String| self.columns.iter().all(|column| !column.name.eq_ignore_ascii_case(name));
        std::iter::once(name.to_owned()).chain((2..).map(|n| format!("{name} ({n})"))).find(is_free).unwrap_or_default()
    }

    /// The profile of the table after unpivoting.
    pub fn unpivoted(&self, unpivot: &Unpivot) -> crate::Result<Self> {
        let folded = unpivot.columns.iter().map(|(name, _)| self.column(name)).collect::<crate::Result<Vec<_>>>()?;
        if let Some(column) = folded.iter().find(|column| column.storage != Storage::Number) {
            let (column, holds) = (column.name.clone(), column.storage.holds());
            return Err(crate::Error::Mismatch { column, holds, wanted: "be unpivoted with numbers".into() });
        }
        let times = folded.len();
        let keys = unpivot.keys()?;
        let mut key = Column::of(&unpivot.key, &keys, unpivot.storage(), None, None);
        if key.storage == Storage::Number {
            key.kind = Kind::Temporal;
        } else if key.storage == Storage::Text && key.order.is_empty() {
            key.kind = Kind::Ordinal;
            key.order = unpivot.columns.iter().map(|(_, key)| key.clone()).collect();
        }
        key.grain = key.grain.or((key.storage == Storage::Time).then_some(TimeUnit::Date));
        key.present = self.sampled * times;
        let spreads = || folded.iter().filter_map(|column| column.spread);
        let value = Column {
            name: unpivot.value.clone(),
            kind: Kind::Quantitative,
            identifier: false,
            unit: folded[0].unit.clone().filter(|_| folded.iter().all(|column| column.unit == folded[0].unit)),
            present: folded.iter().map(|column| column.present).sum(),
            distinct: folded.iter().map(|column| column.distinct).sum(),
            spread: spreads().reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2])]),
            whole: folded.iter().all(|column| column.whole),
            ..folded[0].clone()
        };
        let folded: foldhash::HashSet<&str> = folded.iter().map(|column| column.name.as_str()).collect();
        let kept = self.columns.iter().filter(|column| !folded.contains(column.name.as_str()));
        let columns = kept
            .map(|column| Column { present: column.present * times, ..column.clone() })
            .chain([key, value])
            .collect();
        Ok(Self {
            name: self.name.clone(),
            title: self.title.clone(),
            rows: self.rows * times,
            sampled: self.sampled * times,
            columns,
        })
    }
}
