//! What a user can say about a file when its contents do not settle it.

use serde::{Deserialize, Serialize};

use crate::Kind;

/// How to read a file. The default works out everything that the file itself settles.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// A workbook's sheet, by name or by number from 1; or the key of the rows in a JSON object.
    pub sheet: Option<String>,
    /// Column types that overrule the inferred ones.
    pub types: Vec<(String, Kind)>,
    /// The encoding of a text file that is neither UTF-8 nor marked by a BOM, as a WHATWG label.
    pub encoding: Option<String>,
    /// The separator between cells.
    pub delimiter: Option<char>,
    /// The row, counted from 1, that names the columns; 0 if none does.
    pub header_row: Option<usize>,
    /// The order of day and month in dates such as 03/04/2024.
    pub dates: Option<DateOrder>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
}

/// The order of day and month in a date written in numbers with the year last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    /// Day, month, year.
    Dmy,
    /// Month, day, year.
    Mdy,
}

/// The mark between a number's whole part and its fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}
