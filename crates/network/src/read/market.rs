//! Matrix Market. As is usual for sparse matrices, the diagonal stands for no edges; it becomes an attribute.

use super::{count, lines, matrix, numbered};
use crate::network::check_size;
use crate::{Error, Network, Result};

pub(super) fn begins(text: &str) -> bool {
    let banner = text.trim_start().trim_start_matches('%');
    text.trim_start().starts_with('%') && banner.get(..12).is_some_and(|word| word.eq_ignore_ascii_case("MatrixMarket"))
}

pub(super) fn read(text: &str) -> Result<Network> {
    let banner = lines(text, &[]).next().filter(|_| begins(text)).unwrap_or_default().to_lowercase();
    let (is_dense, is_symmetric) =
        (banner.contains("array"), banner.contains("symmetric") || banner.contains("hermitian"));
    let mut lines = lines(text, &['%']);
    let header = lines.next().unwrap_or(text);
    let fail = |cause: &str| Err(Error::Invalid(cause.into()).on(text, header));
    let sizes: Option<Vec<usize>> = header.split_ascii_whitespace().map(count).collect();
    let skipped = usize::from(banner.contains("skew"));
    let (rows, columns, promised) = match sizes.as_deref() {
        Some(&[rows, columns, ..]) if is_symmetric && rows != columns => {
            return fail("a symmetric matrix must be square");
        }
        Some(&[rows, columns, entries]) if !is_dense => (rows, columns, entries),
        Some(&[rows, _]) if is_dense && is_symmetric => {
            (rows, rows, rows.saturating_mul(rows.saturating_add(1)) / 2 - skipped * rows)
        }
        Some(&[rows, columns]) if is_dense => (rows, columns, rows.saturating_mul(columns)),
        _ => return fail("the numbers of rows, columns and entries should stand here"),
    };
    // The rows and the columns of a matrix that is not square are nodes of two kinds.
    let first_column = if rows == columns { 0 } else { rows };
    let nodes = first_column.saturating_add(columns);
    check_size(nodes, promised / 2).map_err(|error| error.on(text, header))?;

    let mut network = Network::default();
    let mut cells = (0..columns).flat_map(|column| {
        (if is_symmetric { column + skipped } else { 0 }..rows).map(move |row| [row as u32, column as u32])
    });
    let (mut entries, mut found) = (Vec::new(), 0);
    for line in lines {
        let mut words = line.split_ascii_whitespace();
        let mut entry = || -> Result<()> {
            found += 1;
            if found > promised {
                return Error::invalid(format!("there are more than the {promised} entries that the header gives"));
            }
            let [row, column] = match is_dense {
                true => cells.next().unwrap_or_default(),
                false => [numbered(words.next(), rows)?, numbered(words.next(), columns)?],
            };
            let (word, column) = (words.next(), column + first_column as u32);
            match word.map_or(Ok(1.0), matrix::entry)? {
                0.0 if is_dense => {}
                _ if row == column => network.node_attributes.set(row, "diagonal", word.unwrap_or("1"))?,
                value => entries.push(([row, column], value)),
            }
            Ok(())
        };
        entry().map_err(|error| error.on(text, line))?;
    }
    if found < promised {
        return fail(&format!("the header gives {promised} entries, but the file ends after {found}"));
    }
    network.add_numbered(1, nodes)?;
    matrix::add(&mut network, entries, is_symmetric || rows != columns)?;
    Ok(network)
}
