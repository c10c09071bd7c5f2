//! Made-up tables, from the outlines in `data/tables.txt`.

use table::{ReadOptions, Table, TimeUnit, Value};

use crate::Result;

/// The things that have one row for each period.
const THINGS: [&str; 20] = [
    "Brazil", "Kenya", "Norway", "Canada", "India", "Chile", "Egypt", "Italy", "Vietnam", "Peru", "Ghana", "Nepal",
    "Ohio", "Texas", "Utah", "Alaska", "Lyon", "Osaka", "Leeds", "Turin",
];

fn cell(kind: &str, row: usize, random: &mut fastrand::Rng) -> String {
    let range = kind
        .split_once("..")
        .and_then(|(low, high)| Some((low.parse::<f64>().ok()?, high.parse::<f64>().ok()?, low.contains('.'))));
    match (kind, range) {
        ("label", _) => format!("Zq{row}x"),
        ("date", _) => Value::Time(TimeUnit::Date.offset(0, 17_897 + random.i64(..).rem_euclid(1400))).to_string(),
        ("year", _) => random.u32(2005..=2022).to_string(),
        ("thing", _) => THINGS[row % THINGS.len()].to_owned(),
        ("period", _) => (2000 + row / THINGS.len()).to_string(),
        ("id", _) => random.u32(101..=118).to_string(),
        (_, Some((low, high, true))) => format!("{:.2}", low + (high - low) * random.f64()),
        (_, Some((low, high, false))) => random.i64(low as i64..=high as i64).to_string(),
        _ => random.choice(kind.split('/').collect::<Vec<_>>()).unwrap_or_default().to_owned(),
    }
}

/// Each outline twice: under its own name and, with its columns in another order, under a name that says nothing.
pub(super) fn tables(seed: u64) -> Result<Vec<Table>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut tables = Vec::new();
    for line in include_str!("../../data/tables.txt").lines().filter(|line| !line.starts_with('#')) {
        let Some(((name, rows), columns)) =
            line.split_once(": ").and_then(|(head, columns)| Some((head.split_once(' ')?, columns)))
        else {
            continue;
        };
        let mut columns: Vec<(&str, &str)> = columns.split("; ").filter_map(|column| column.split_once('=')).collect();
        for name in [name, "export"] {
            let mut text = columns.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(",");
            for row in 0..rows.parse().unwrap_or(0) {
                text += &format!(
                    "\n{}",
                    columns.iter().map(|(_, kind)| cell(kind, row, &mut random)).collect::<Vec<_>>().join(",")
                );
            }
            tables.push(Table::read(name, text.as_bytes(), &ReadOptions::default())?);
            random.shuffle(&mut columns);
        }
    }
    Ok(tables)
}
