//! The rows that a specification holds or names.

use std::sync::Arc;

use serde_json::Value as Json;

use super::js::{Js, Path, Row};
use super::{Loader, items, known, refuse, time, wrong};
use crate::Result;

const MOST_CELLS: usize = 10_000_000;
/// A row takes as much memory as this many cells, however few it has.
const LEAST_COLUMNS: usize = 4;

pub(super) fn cells(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.len().max(LEAST_COLUMNS)).sum()
}

pub(super) fn check_cells(cells: usize) -> Result<()> {
    if cells > MOST_CELLS { wrong("its data have more than the limit of 10 million cells") } else { Ok(()) }
}

pub(super) fn check_size(rows: usize, columns: usize) -> Result<()> {
    check_cells(rows.saturating_mul(columns.max(LEAST_COLUMNS)))
}

/// Refuses JSON with too many cells before it is parsed, since a parsed value takes many times the memory of its text.
pub fn check_json_size(text: &str) -> Result<()> {
    let (mut commas, mut objects, mut is_quoted, mut is_escaped) = (0usize, 0usize, false, false);
    for byte in text.bytes() {
        match byte {
            b'"' if !is_escaped => is_quoted = !is_quoted,
            b',' if !is_quoted => commas += 1,
            b'{' if !is_quoted => objects += 1,
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    // The rest of a specification is no data, so a little is let pass here, and the rows are counted exactly later.
    check_size(objects.max(commas / LEAST_COLUMNS).saturating_sub(10_000), 0)
}

/// As in Vega, every cell is text until something asks for its number or its date.
fn delimited(text: &str, delimiter: u8) -> Result<Vec<Row>> {
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(text.as_bytes());
    let broken = |error: csv::Error| crate::Error::Spec(format!("its data cannot be read: {error}"));
    let names: Vec<Arc<str>> = reader.headers().map_err(broken)?.iter().map(Arc::from).collect();
    let row = |(at, record): (usize, csv::Result<csv::StringRecord>)| {
        check_size(at, names.len())?;
        Ok(names
            .iter()
            .cloned()
            .zip(record.map_err(broken)?.iter().chain(std::iter::repeat("")).map(Js::from))
            .collect())
    };
    reader.records().enumerate().map(row).collect()
}

fn records(json: &Json, format: &Json) -> Result<Vec<Row>> {
    let keys = format["property"].as_str().into_iter().flat_map(|path| path.split('.'));
    let inner =
        keys.fold(json, |outer, key| key.parse::<usize>().ok().and_then(|at| outer.get(at)).unwrap_or(&outer[key]));
    // The rows share one copy of each name.
    let mut names = foldhash::HashMap::<&str, Arc<str>>::default();
    let mut rows = Vec::new();
    if !inner.is_array() && !inner.is_object() {
        return wrong("its data are not a list of records");
    }
    for item in items(inner) {
        let mut name = |name| names.entry(name).or_insert_with(|| Arc::from(name)).clone();
        rows.push(match item {
            Json::Object(fields) => fields.iter().map(|(key, value)| (name(key.as_str()), value.into())).collect(),
            _ => Row::from_iter([(name("data"), item.into())]),
        });
    }
    Ok(rows)
}

fn from_text(text: &str, kind: &str, format: &Json) -> Result<Vec<Row>> {
    match (format["type"].as_str().unwrap_or(kind), format["delimiter"].as_str().map(str::as_bytes)) {
        ("csv", _) => delimited(text, b','),
        ("tsv", _) => delimited(text, b'\t'),
        ("dsv", Some(&[delimiter])) => delimited(text, delimiter),
        ("json", _) => {
            check_json_size(text)?;
            records(
                &serde_json::from_str(text).or_else(|error| wrong(format!("its data are not JSON: {error}")))?,
                format,
            )
        }
        (other, _) => refuse(format!("data in the format \"{other}\"")),
    }
}

fn convert(value: &Js, kind: &str) -> Result<Js> {
    let pattern =
        kind.strip_prefix("date:").or(kind.strip_prefix("utc:")).map(|pattern| pattern.trim_matches(['\'', '"']));
    Ok(match (kind, pattern) {
        _ if value.is_nothing() || *value == "".into() => Js::Null,
        ("number" | "integer", _) => Js::Number(value.number()),
        ("string", _) => Js::Text(value.text()),
        ("boolean", _) => Js::Bool(value.is_true() && !["false", "0"].contains(&&*value.text())),
        ("date", _) => Js::Number(time::strict(value)?.map_or(f64::NAN, |time| time as f64)),
        (_, Some(pattern)) => match time::parse(&value.text(), pattern) {
            Some(time) => Js::Number(time as f64),
            None => return refuse(format!("the date \"{}\" in the pattern {pattern}", value.text())),
        },
        _ => return refuse(format!("parsing as \"{kind}\"")),
    })
}

/// Converts a field in the rows that have it.
pub(super) fn parse(rows: &mut [Row], field: &Path, kind: &str) -> Result<()> {
    let name = field.name();
    rows.iter_mut()
        .filter_map(|row| row.get_mut(&*name))
        .try_for_each(|cell| convert(cell, kind).map(|value| *cell = value))
}

pub(super) fn load(data: &Json, datasets: &Json, loader: Loader) -> Result<Vec<Row>> {
    known(data, "data", "kind of data")?;
    let (format, sequence) = (&data["format"], &data["sequence"]);
    let inline = data.get("values").or_else(|| datasets.get(data["name"].as_str()?));
    let mut rows = match (inline, data["url"].as_str(), ["start", "stop"].map(|end| sequence[end].as_f64())) {
        (Some(Json::String(text)), ..) => from_text(text, "json", format)?,
        (Some(values), ..) => records(values, format)?,
        (_, Some(url), _) => {
            let ending = url.rsplit('.').next().filter(|ending| ["csv", "tsv", "topojson"].contains(ending));
            let text = loader(url).or_else(|cause| wrong(format!("its data \"{url}\" cannot be read: {cause}")))?;
            from_text(&text, ending.unwrap_or("json"), format)?
        }
        (_, _, [Some(start), Some(stop)]) => {
            let (step, name) =
                (sequence["step"].as_f64().unwrap_or(1.0), Arc::<str>::from(sequence["as"].as_str().unwrap_or("data")));
            let count = ((stop - start) / step).ceil() as usize;
            check_size(count, 1)?;
            (0..count).map(|at| Row::from_iter([(name.clone(), Js::Number(start + at as f64 * step))])).collect()
        }
        _ => return wrong("it has no data: neither values, nor a file, nor a data set of that name"),
    };
    for (field, kind) in format["parse"].as_object().into_iter().flatten() {
        kind.as_str().map_or(Ok(()), |kind| parse(&mut rows, &Path::new(field), kind))?;
    }
    Ok(rows)
}
