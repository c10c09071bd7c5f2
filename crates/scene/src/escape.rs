//! Users' text, made to stay text in the files that it is written into.

use std::fmt::{self, Display, Formatter, Write};

/// Text for an XML element or attribute. A character that XML cannot hold becomes a space.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\t' | '\n' | '\r' => write!(f, "&#{};", c as u8),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_str(" "),
            _ => f.write_char(c),
        })
    }
}

/// Text for a cell of a CSV file. What a spreadsheet would run as a formula gets an apostrophe before it.
pub fn inert(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}
