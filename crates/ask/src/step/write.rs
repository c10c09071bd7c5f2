//! Answers as text, in the form that `parse` reads back.

use chart::{Axis, BarLayout, Bin, Order, Orientation, Sort};
use table::{Aggregate, Condition, Formula, Op, Value};

use super::{Decision, Form, How, Place, Slot};
use crate::reading::Reading;

pub(super) const AGGREGATES: [(&str, Aggregate); 7] = [
    ("count", Aggregate::Count),
    ("distinct", Aggregate::Distinct),
    ("sum", Aggregate::Sum),
    ("mean", Aggregate::Mean),
    ("median", Aggregate::Median),
    ("min", Aggregate::Min),
    ("max", Aggregate::Max),
];
pub(super) const LAYOUTS: [(&str, BarLayout); 3] =
    [("stacked", BarLayout::Stacked), ("grouped", BarLayout::Grouped), ("100%", BarLayout::Normalized)];
pub(super) const ORIENTATIONS: [(&str, Orientation); 2] =
    [("vertical", Orientation::Vertical), ("horizontal", Orientation::Horizontal)];

/// A column's name, quoted if it could be taken for something else.
pub fn name(column: &str) -> String {
    let is_plain = !column.contains(['"', '`', ',', '\''])
        && !["none", "not"].contains(&column.to_lowercase().as_str())
        && !column.starts_with('(');
    if is_plain { column.to_owned() } else { quoted(column) }
}

pub(crate) fn quoted(column: &str) -> String {
    format!("\"{}\"", column.replace('"', "\"\""))
}

fn axis(axis: Axis) -> &'static str {
    if axis == Axis::X { "x" } else { "y" }
}

pub(super) fn logs(axes: &[Axis]) -> impl Iterator<Item = String> {
    axes.iter().map(|&own| format!("log={}", axis(own)))
}

pub(super) fn formula(formula: &Formula, is_inner: bool) -> String {
    match formula {
        Formula::Column(column) => name(column),
        Formula::Number(number) => number.to_string(),
        Formula::Binary(left, operator, right) => {
            let text = format!("{} {} {}", self::formula(left, true), operator.symbol(), self::formula(right, true));
            if is_inner { format!("({text})") } else { text }
        }
    }
}

fn condition(condition: &Condition) -> String {
    let column = name(&condition.column);
    let subject = condition.time_unit.map_or(column.clone(), |unit| format!("{}({column})", unit.name()));
    let op = if condition.negated { "not like" } else { condition.op.symbol() };
    match &condition.value {
        Value::Null => format!("{subject} is {}null", if condition.op == Op::Equal { "" } else { "not " }),
        Value::Text(text) => format!("{subject} {op} '{}'", text.replace('\'', "''")),
        value => format!("{subject} {op} {value}"),
    }
}

/// The name of what is made of a term, and its argument.
pub(super) fn operation(how: How) -> (&'static str, Option<f64>) {
    match how {
        How::Plain => ("", None),
        How::Bin(Bin::Auto) => ("bin", None),
        How::Bin(Bin::Step(step)) => ("bin", Some(step)),
        How::Bin(Bin::Count(count)) => ("bins", Some(count as f64)),
        How::Period(unit) => (unit.name(), None),
        How::Aggregate(aggregate) => (AGGREGATES[aggregate as usize].0, None),
        How::Share(_) => ("share", None),
    }
}

pub(super) fn applied(operation: (&str, Option<f64>), term: &str) -> String {
    match operation {
        ("", _) if term.is_empty() => "none".into(),
        ("", _) => term.into(),
        (name, None) => format!("{name}({term})"),
        (name, Some(argument)) => format!("{name}({term}, {argument})"),
    }
}

pub(super) fn form(Form { mark, layout, orientation }: &Form) -> String {
    let words = [
        orientation.map(|way| ORIENTATIONS[way as usize].0),
        layout.map(|layout| LAYOUTS[layout as usize].0),
        Some(mark.name()),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub(super) fn ordering(Sort { by, order, limit }: &Sort) -> String {
    let limit = limit.map_or(String::new(), |limit| format!(" limit {limit}"));
    format!("{} {}{limit}", axis(*by), if *order == Order::Asc { "asc" } else { "desc" })
}

impl Reading<'_> {
    fn term_text(&self, term: usize) -> String {
        self.terms[term]
            .formula
            .as_ref()
            .map_or_else(|| name(&self.terms[term].name), |computed| formula(computed, false))
    }

    fn slot_text(&self, slot: Slot) -> String {
        applied(operation(slot.how), &slot.term.map_or(String::new(), |term| self.term_text(term)))
    }

    pub(crate) fn write(&self, decision: &Decision) -> String {
        let text = match decision {
            Decision::Columns(columns) => {
                columns.iter().map(|&term| self.term_text(term)).collect::<Vec<_>>().join(", ")
            }
            Decision::Filter(conditions) => {
                let groups = conditions
                    .filter
                    .0
                    .iter()
                    .map(|group| group.iter().map(condition).collect::<Vec<_>>().join(" and "));
                let rows = groups.collect::<Vec<_>>().join(" or ");
                let bounds: Vec<String> =
                    conditions.having.iter().map(|(op, bound)| format!("{} {bound}", op.symbol())).collect();
                if bounds.is_empty() {
                    rows
                } else {
                    format!("{rows} having {}", bounds.join(" and ")).trim().to_owned()
                }
            }
            Decision::Aggregate(slots) => slots.iter().map(|&slot| self.slot_text(slot)).collect::<Vec<_>>().join(", "),
            Decision::Mark(own) => form(own),
            Decision::Encoding(placement) => {
                let placed = Place::ALL.into_iter().filter_map(|place| Some((place, placement.at(place)?)));
                let fields = placed
                    .chain(placement.beside.iter().map(|&slot| (Place::Y, slot)))
                    .map(|(place, slot)| format!("{}={}", place.name(), self.slot_text(slot)));
                fields.chain(logs(&placement.log)).collect::<Vec<_>>().join(", ")
            }
            Decision::Sort(None) => String::new(),
            Decision::Sort(Some(sort)) => ordering(sort),
        };
        if text.is_empty() { "none".into() } else { text }
    }
}
