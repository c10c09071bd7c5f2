//! Tells the table from what people put around it: titles, a second header row, units and footnotes.

use foldhash::HashSet;

use crate::cell::{self, number};
use crate::words::{fold, listed};
use crate::{Error, Result};

/// How many rows are looked at to find the header.
pub(super) const HEAD_ROWS: usize = 60;

type Row = Vec<String>;

pub(super) struct Layout {
    /// Column names: none blank, and no two alike.
    pub names: Vec<String>,
    /// The header row as it is written, by which a repeat of it further down is known.
    pub header: Row,
    /// The index of the first row of data.
    pub body: usize,
    pub title: Option<String>,
    pub warnings: Vec<String>,
}

fn filled(row: &Row) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

fn extent(row: &Row) -> usize {
    row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

fn at(row: &Row, column: usize) -> &str {
    row.get(column).map_or("", String::as_str)
}

fn is_word(cell: &str) -> bool {
    !cell::is_missing_number(cell) && !cell::is_figure(cell)
}

fn median(mut values: Vec<usize>) -> usize {
    values.sort_unstable();
    values.get(values.len() / 2).copied().unwrap_or(0)
}

/// The first few columns that hold numbers or dates in these rows.
fn figure_columns(rows: &[Row]) -> Vec<usize> {
    let holds_figures = |&column: &usize| {
        let cells = rows.iter().take(12).map(|row| at(row, column)).filter(|cell| !cell::is_missing_number(cell));
        let (figures, all) = cells.fold((0, 0), |(n, all), cell| (n + usize::from(cell::is_figure(cell)), all + 1));
        all > 0 && figures * 5 >= all * 4
    };
    (0..rows.iter().map(Vec::len).max().unwrap_or(0)).filter(holds_figures).take(32).collect()
}

/// Whether row `index` has words wherever the rows under it have figures.
fn heads_figures(rows: &[Row], index: usize) -> bool {
    let columns = figure_columns(rows.get(index + 1..).unwrap_or_default());
    !columns.is_empty() && columns.iter().all(|&column| is_word(at(&rows[index], column)))
}

/// The first row about as full as the body. A block of remarks that a blank row sets apart is passed over.
fn header_row(rows: &[Row]) -> Option<usize> {
    let written = || rows.iter().filter(|row| filled(row) > 0);
    let usual = median(written().map(filled).collect());
    // In a short file the titles can outnumber the data, so the rows that have several cells decide.
    let several: Vec<usize> = written().map(filled).filter(|&n| n > 1).collect();
    let usual = if several.len() > 1 && written().count() < 12 { median(several) } else { usual };
    let length = median(written().filter(|row| filled(row) >= usual).map(Vec::len).collect());
    let is_full = |&index: &usize| {
        let row = &rows[index];
        let is_comment = at(row, 0).starts_with("# ") && row.len() != length;
        // A corner left blank is usual above row labels.
        let corner = usize::from(at(row, 0).is_empty() && filled(row) > 0);
        (filled(row) + corner) * 2 > usual && row.len() + 1 >= length && !is_comment
    };
    let first = (0..rows.len()).find(is_full).or_else(|| rows.iter().position(|row| filled(row) > 0))?;
    let follows_gap = |&index: &usize| filled(&rows[index - 1]) == 0 && is_full(&index) && heads_figures(rows, index);
    let is_remark = |&index: &usize| rows[index] != rows[first];
    let fuller = |&index: &usize| extent(&rows[index]) > extent(&rows[first]) && heads_figures(rows, index);
    let later = || (first + 1..rows.len().min(first + 12)).filter(is_remark);
    let only_narrower_above = |&index: &usize| rows[..index].iter().all(|row| extent(row) < extent(&rows[index]));
    Some(later().find(follows_gap).or_else(|| later().filter(only_narrower_above).find(fuller)).unwrap_or(first))
}

/// Whether a row is data, with figures where the rest have them, and not a run of years or other labels.
fn is_data(rows: &[Row], index: usize) -> bool {
    let columns = figure_columns(&rows[index + 1..]);
    let cells: Vec<&str> = columns.iter().map(|&column| at(&rows[index], column)).collect();
    let numbers: Vec<f64> = cells.iter().filter_map(|cell| number::plain(cell)).collect();
    let is_year = |n: &f64| n.fract() == 0.0 && (1800.0..2200.0).contains(n);
    let below_is_year = rows
        .get(index + 1)
        .is_some_and(|row| columns.iter().all(|&column| number::plain(at(row, column)).is_some_and(|n| is_year(&n))));
    let is_even_run = numbers.len() > 2 && numbers.windows(3).all(|n| n[1] > n[0] && n[2] - n[1] == n[1] - n[0]);
    let are_labels = numbers.iter().all(is_year) && !below_is_year || is_even_run;
    !cells.is_empty() && cells.iter().all(|cell| cell::is_figure(cell)) && !numbers.is_empty() && !are_labels
}

/// Joins a row of group names, each written over the first column of its group, to the names under it.
fn under_groups(groups: &Row, names: &Row) -> Row {
    let mut group = "";
    let join = |column| {
        let (above, name) = (at(groups, column), at(names, column));
        group = if above.is_empty() { group } else { above };
        if name.is_empty() { std::mem::take(&mut group).to_owned() } else { format!("{group} {name}") }
    };
    (0..groups.len().max(names.len())).map(join).collect()
}

/// Gives every column a name of its own.
pub(crate) fn distinct(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let names: Vec<String> =
        names.into_iter().map(|name| name.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let written: HashSet<&String> = names.iter().collect();
    let mut uses = foldhash::HashMap::<String, usize>::default();
    let name = |(index, name): (usize, &String)| {
        let base = if name.is_empty() { format!("Column {}", index + 1) } else { name.clone() };
        let used = uses.entry(base.clone()).or_insert(usize::from(name.is_empty() && written.contains(&base)));
        loop {
            *used += 1;
            let numbered = format!("{base} ({used})");
            if *used == 1 {
                return base;
            } else if !written.contains(&numbered) {
                return numbered;
            }
        }
    };
    names.iter().enumerate().map(name).collect()
}

/// Finds the header among the first rows. `stated` is its row number from 1, or 0 for none.
pub(super) fn find(rows: &[Row], stated: Option<usize>) -> Result<Layout> {
    let index = match stated {
        Some(row) if row > rows.len() => return Err(Error::Option(format!("there is no row {row} to be the header"))),
        Some(row) => row.saturating_sub(1),
        None => header_row(rows).ok_or(Error::Empty)?,
    };
    let mut header = rows.get(index).ok_or(Error::Empty)?.clone();
    super::check_width(header.len())?;
    let (mut names, mut top, mut body) = (header.clone(), index, index + 1);
    let mut warnings = Vec::new();
    if stated == Some(0) || stated.is_none() && is_data(rows, index) {
        (names, body) = (vec![String::new(); header.len()], index);
        header.fill(String::new());
        if stated.is_none() {
            let row = index + 1;
            warnings.push(format!(
                "Row {row} looks like data, so the columns are numbered; --header-row {row} makes it the header."
            ));
        }
    } else if stated.is_none() {
        let repeats =
            |row: &Row| row.iter().filter(|name| !name.is_empty()).collect::<HashSet<_>>().len() < filled(row);
        let second = rows.get(body).filter(|&row| *row != header && rows.len() > body + 2 && heads_figures(rows, body));
        let is_total = |row: &Row| row.iter().any(|cell| crate::totals::label(cell).is_some());
        // One word over one column of figures may be a stray cell, unless the rest of its row is blank.
        let is_convincing = |row: &Row| {
            let figures = figure_columns(&rows[body + 1..]).len();
            figures > 1 || filled(row) == figures || filled(&header) < filled(row)
        };
        if let Some(second) =
            second.filter(|row| is_convincing(row) && (!is_total(row) || filled(&header) < filled(row)))
        {
            if filled(&header) < filled(second) || repeats(&header) {
                names = under_groups(&header, second);
            } else {
                for (name, unit) in names.iter_mut().zip(second).filter(|(_, unit)| !cell::is_missing(unit)) {
                    *name = format!("{name} ({})", unit.trim_matches(['(', ')', '[', ']']));
                }
            }
            warnings.push(format!("Rows {} and {} together name the columns.", index + 1, index + 2));
            body += 1;
        } else if index > 0 && repeats(&header) && filled(&rows[index - 1]) > 1 {
            (names, top) = (under_groups(&rows[index - 1], &header), index - 1);
        }
    }
    // R leaves out the name of its column of row names.
    let body_rows = || rows[body..].iter().filter(|row| filled(row) > 0);
    if body_rows().count() > 1
        && body_rows().zip(1..).all(|(row, n)| extent(row) == names.len() + 1 && at(row, 0) == n.to_string())
    {
        names.insert(0, String::new());
    }
    header.resize(names.len(), String::new());
    let above: Vec<&Row> = rows[..top].iter().filter(|row| filled(row) > 0).collect();
    let title = above.first().and_then(|row| row.iter().find(|cell| !cell.is_empty())).cloned();
    if let Some(title) = title.as_ref().filter(|_| stated.is_none()) {
        warnings.push(format!("The header is taken from row {}; \"{title}\" above it is not read as data.", top + 1));
    }
    Ok(Layout { names: distinct(names), header, body, title, warnings })
}

/// How many of the last rows of a file belong to the table. The rest are footnotes: lone cells that a blank row sets
/// apart, or that begin as footnotes do.
pub(super) fn body_end(rows: &[Row], width: usize, warnings: &mut Vec<String>) -> usize {
    let starts = listed("footnote");
    let begins_note = |row: &Row| {
        let text = fold(at(row, 0));
        let begins = |start: &&str| {
            let rest = text.strip_prefix(*start).map(|rest| rest.trim_start_matches('s'));
            rest.is_some_and(|rest| !start.ends_with(char::is_alphabetic) || rest.starts_with([':', ' ']))
        };
        starts.iter().any(begins)
    };
    let is_loose = |row: &Row| {
        extent(row) <= 1
            || begins_note(row) && row.iter().all(|cell| cell.is_empty() || is_word(cell)) && filled(row) < width
    };
    let loose_from = rows.len() - rows.iter().rev().take(20).take_while(|row| is_loose(row)).count();
    let is_sentence = |row: &Row| at(row, 0).contains(' ') && is_word(at(row, 0));
    let first_note = (loose_from.max(1)..rows.len()).find(|&i| {
        begins_note(&rows[i]) && (width > 1 || at(&rows[i], 0).contains(':'))
            || width > 1 && filled(&rows[i - 1]) == 0 && is_sentence(&rows[i])
    });
    let Some(first) = first_note else { return rows.len() };
    warnings.push(format!("The text under the table, from \"{}\" on, is not read as data.", rows[first][0]));
    first
}
