//! The sheet of a table: its rows, grouped by all the columns that label them.

use chart::{LeftOut, Name};
use indexmap::IndexSet;
use table::{Aggregate, Column, Key, Kind, Query, Storage, Table, TimeUnit, Value};

use super::{Cell, Dimension, Measure, Sheet};
use crate::Result;

/// Columns with the most different values are left out until there can be no more cells than this.
const MOST_CELLS: usize = 400_000;
const MOST_LABELS: usize = 20_000;

fn label(value: &Value, grain: Option<TimeUnit>) -> String {
    // The rows are grouped by their day, however fine their times are.
    let period = grain.filter(|&grain| grain < TimeUnit::Date);
    if let Value::Time(time) = value { chart::date(*time, period) } else { value.to_string() }
}

/// A header as words: `body_mass_g` is "body mass (g)". One with spaces is kept, since it may be a name.
fn spoken(header: &str) -> String {
    let name = Name::of(header);
    if header.contains(' ') || name.phrase.eq_ignore_ascii_case(header) {
        return header.to_owned();
    }
    name.phrase + &name.unit.map(|unit| format!(" ({unit})")).unwrap_or_default()
}

impl Sheet {
    /// `title` says what the table shows. Each column of amounts is a measure, and so is the number of rows where
    /// labels repeat.
    pub fn of_table(table: &Table, title: Option<&str>) -> Result<Self> {
        let profile = table.profile();
        let usable = || profile.columns.iter().filter(|column| table.can_query(&column.name) && column.present > 0);
        let (mut amounts, mut keys): (Vec<&Column>, Vec<&Column>) =
            usable().partition(|column| column.storage == Storage::Number && column.kind == Kind::Quantitative);
        // In a small table of different labels and numbers, the first column labels the rows and all others are amounts.
        let is_list = profile.columns[0].distinct == profile.rows
            && profile.columns.len() > 1
            && profile.columns[1..].iter().all(|column| column.storage == Storage::Number);
        if is_list && table.can_query(&profile.columns[0].name) && (profile.rows <= 200 || keys.len() == 1) {
            (keys, amounts) = (vec![&profile.columns[0]], usable().skip(1).collect());
        }
        keys.retain(|column| {
            column.distinct <= MOST_LABELS
                && (profile.sampled == profile.rows
                    || column.distinct * 2 < profile.sampled
                    || column.storage == Storage::Time)
        });
        let cells = |keys: &[&Column]| {
            keys.iter().fold(1, |cells: usize, column| cells.saturating_mul(column.distinct + 1)).min(profile.rows)
        };
        while let Some(widest) = (0..keys.len())
            .max_by_key(|&at| keys[at].distinct)
            .filter(|_| cells(&keys) * (amounts.len() + 1) > MOST_CELLS)
        {
            keys.remove(widest);
        }
        let key = |column: &&Column| {
            if column.storage == Storage::Time {
                Key::Time(column.name.clone(), TimeUnit::Date)
            } else {
                Key::Value(column.name.as_str().into())
            }
        };
        let parts = [Aggregate::Sum, Aggregate::Count, Aggregate::Min, Aggregate::Max];
        let measures =
            amounts.iter().flat_map(|column| parts.map(|part| table::Measure::Of(part, column.name.as_str().into())));
        let query = Query {
            keys: keys.iter().map(key).collect(),
            measures: measures.chain([table::Measure::Rows]).collect(),
            ..Query::default()
        };
        let found = table.run(&query)?.columns;
        let (labelled, (numbers, counts)) = (&found[..keys.len()], found[keys.len()..].split_at(4 * amounts.len()));

        let (mut dimensions, mut places) = (Vec::new(), Vec::new());
        for (column, values) in keys.iter().zip(labelled) {
            let mut distinct: IndexSet<&Value, foldhash::fast::RandomState> = values.iter().collect();
            distinct.sort_by_cached_key(|&value| (column.order.iter().position(|own| own == value), value.clone()));
            let labels = distinct.iter().map(|value| label(value, column.grain)).collect();
            dimensions.push(Dimension::new(&spoken(&column.name), labels, column.kind != Kind::Nominal));
            places.push(Vec::from_iter(values.iter().map(|value| distinct.get_index_of(value).unwrap_or(0) as u32)));
        }
        let rows: Vec<f64> = counts[0].iter().map(|count| count.number().unwrap_or(0.0)).collect();
        let topic: Vec<String> =
            title.map(str::to_owned).into_iter().chain(profile.title.clone()).chain([spoken(&profile.name)]).collect();
        let mut names: Vec<String> = amounts.iter().map(|column| spoken(&column.name)).collect();
        let mut measures: Vec<Measure> = amounts
            .iter()
            .zip(&names)
            .map(|(column, name)| Measure::new(name, column.unit.as_deref(), &topic[0]))
            .collect();
        let labels = |measure: usize, group: usize| {
            [measure as u32].into_iter().chain(places.iter().map(|places| places[group])).collect()
        };
        let mut cells = Vec::new();
        for (measure, columns) in numbers.chunks(4).enumerate() {
            for (group, &rows) in rows.iter().enumerate() {
                if let [Some(sum), Some(count), Some(least), Some(most)] =
                    [0, 1, 2, 3].map(|part| columns[part][group].number())
                {
                    cells.push(Cell {
                        row: None,
                        labels: labels(measure, group),
                        sum,
                        count,
                        ends: [least, most],
                        rows,
                        is_incomparable: false,
                    });
                }
            }
        }
        // Where there is one row for nearly every combination of labels, their number says nothing.
        let is_grid = dimensions.iter().map(|dimension| dimension.labels.len() as f64).product::<f64>()
            <= 1.5 * rows.len() as f64;
        if amounts.is_empty() || rows.iter().any(|&count| count > 1.0) && !is_list || !is_grid {
            let cell = |(group, &rows): (usize, &f64)| Cell {
                row: None,
                labels: labels(names.len(), group),
                sum: rows,
                count: 0.0,
                ends: [rows; 2],
                rows,
                is_incomparable: false,
            };
            cells.extend(rows.iter().enumerate().map(cell));
            names.push(ROWS.into());
            measures.push(Measure::new("", None, ""));
        }
        dimensions.insert(0, Dimension::new("", names, false));
        let table = Some((table.clone(), amounts.iter().map(|column| column.name.clone()).collect()));
        Ok(Self { table, dimensions, measures, cells, topic, aggregate: None, left_out: LeftOut::Nothing })
    }
}

/// The name of the measure that counts a table's rows. Its cells have no count, since they have no mean.
pub(crate) const ROWS: &str = "Rows";
