//! Excel and OpenDocument workbooks.

use std::io::Cursor;

use calamine::{Data, Range, Reader, SheetVisible};

use super::Sheet;
use super::grid::{Grid, tidy};
use super::layout::{self, Layout};
use crate::{Decimal, Error, ReadOptions, Result, Value};

/// A cell as text. Numbers are written with an exponent, which no convention of separators can misread.
fn text(cell: &Data, is_header: bool) -> String {
    match cell {
        Data::Float(number) if !is_header && number.fract() != 0.0 => format!("{number:e}"),
        Data::DateTime(time) if time.is_duration() => format!("{:e} hours", time.as_f64() * 24.0),
        Data::DateTime(time) => match time.as_datetime() {
            Some(at) if time.as_f64() < 1.0 => at.time().to_string(),
            Some(at) => Value::Time(at.and_utc().timestamp_millis()).to_string(),
            None => time.as_f64().to_string(),
        },
        other => tidy(&other.to_string()).to_owned(),
    }
}

pub(super) fn read(bytes: Vec<u8>, options: &ReadOptions) -> Result<Sheet> {
    let broken = |error| Error::Unreadable(format!("this is not a workbook that can be read: {error}"));
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(broken)?;
    let sheets = book.sheet_names();
    if let Some(name) = &options.sheet {
        let by_number = || sheets.get(name.parse::<usize>().ok()?.checked_sub(1)?);
        let found = sheets.iter().find(|sheet| sheet.to_lowercase() == name.to_lowercase()).or_else(by_number);
        let found = found.ok_or_else(|| Error::UnknownSheet { name: name.clone(), sheets: sheets.clone() })?;
        return table(&book.worksheet_range(found).map_err(broken)?, options);
    }
    // A cover sheet of remarks often comes first, so the first sheet that holds a grid is preferred.
    let visible = book.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let visible: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    let mut chosen = None;
    for name in &visible {
        let range = book.worksheet_range(name).map_err(broken)?;
        let wide_rows = range.rows().filter(|row| row.iter().filter(|cell| **cell != Data::Empty).count() > 1);
        let is_grid = wide_rows.take(3).count() == 3 || range.height() > 20;
        if is_grid || chosen.is_none() && !range.is_empty() {
            chosen = Some((name, range));
        }
        if is_grid {
            break;
        }
    }
    let (name, range) = chosen.ok_or(Error::Empty)?;
    let mut sheet = table(&range, options)?;
    if visible.len() > 1 {
        sheet.warnings.push(format!("Sheet \"{name}\" was read; --sheet chooses among {}.", visible.join(", ")));
    }
    Ok(sheet)
}

fn table(range: &Range<Data>, options: &ReadOptions) -> Result<Sheet> {
    let texts = |row: &[Data]| row.iter().map(|cell| text(cell, true)).collect::<Vec<_>>();
    // The range starts at the first cell in use, but the user counts rows from the top of the sheet.
    let skipped = range.start().map_or(0, |(row, _)| row as usize);
    let head = range.rows().take(layout::HEAD_ROWS.saturating_add(options.header_row.unwrap_or(0))).map(texts);
    let head: Vec<_> = std::iter::repeat_n(Vec::new(), skipped).chain(head).collect();
    let stated = options.header_row;
    let Layout { names, header, body, title, mut warnings } =
        if stated == Some(0) { layout::find(&head[skipped..], stated)? } else { layout::find(&head, stated)? };
    let body = body.saturating_sub(skipped);
    let tail_from = range.height().saturating_sub(layout::HEAD_ROWS).max(body);
    let tail: Vec<_> = range.rows().skip(tail_from).map(texts).collect();
    let end = tail_from + layout::body_end(&tail, names.len(), &mut warnings);

    let every: Vec<usize> = (0..names.len()).collect();
    let mut grid = Grid::new(&header, &every);
    for row in range.rows().take(end).skip(body) {
        grid.push(row.len(), |index| text(&row[index], false).into_bytes().into());
    }
    Ok(Sheet { names, sample: grid.finish()?, stream: None, decimal: Some(Decimal::Point), title, warnings })
}
