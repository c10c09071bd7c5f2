//! The report as one page that needs nothing else.

use std::fmt::{self, Display, Formatter};

use scene::Escaped;

use super::{Report, Section};

/// Of a table more than twice as long, the rest are folded away.
const OPEN_ROWS: usize = 15;

fn row(f: &mut Formatter<'_>, cells: &[String], tag: &str, class: &str) -> fmt::Result {
    write!(f, "<tr{class}>")?;
    cells.iter().try_for_each(|cell| write!(f, "<{tag}>{}</{tag}>", Escaped(cell)))?;
    writeln!(f, "</tr>")
}

impl Display for Section {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "<section><h2>{}</h2><p>{}</p>", Escaped(&self.heading), Escaped(&self.text))?;
        self.figures.iter().try_for_each(|svg| writeln!(f, "<figure>{svg}</figure>"))?;
        let table = |f: &mut Formatter<'_>, rows: &[Vec<String>], published: &[Vec<String>]| {
            write!(f, "<div class=\"table\" tabindex=\"0\"><table>")?;
            row(f, &self.table[0], "th", "")?;
            rows.iter().try_for_each(|cells| row(f, cells, "td", ""))?;
            published.iter().try_for_each(|cells| row(f, cells, "td", " class=\"published\""))?;
            writeln!(f, "</table></div>")
        };
        let rows = &self.table[1..];
        let (first, rest) = rows.split_at(if rows.len() > 2 * OPEN_ROWS { OPEN_ROWS } else { rows.len() });
        table(f, first, &self.published)?;
        if !rest.is_empty() {
            write!(f, "<details><summary>The other {} rows</summary>", rest.len())?;
            table(f, rest, &[])?;
            write!(f, "</details>")?;
        }
        writeln!(f, "</section>")
    }
}

impl Report {
    /// The page. It has no script, and loads nothing.
    pub fn to_html(&self) -> String {
        let coded = |(at, part): (usize, &str)| {
            if at % 2 == 1 { format!("<code>{}</code>", Escaped(part)) } else { Escaped(part).to_string() }
        };
        let warnings: String = self
            .warnings
            .iter()
            .map(|warning| format!("<li>{}</li>", String::from_iter(warning.split('`').enumerate().map(coded))))
            .collect();
        let sections: String =
            self.sections.iter().filter(|section| section.table.len() > 1).map(Section::to_string).collect();
        format!(
            "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{title}</title><style>{}</style>\n<main><h1>{title}</h1><p>{}.{}</p>\n<ul>{warnings}</ul>\n{sections}</main></html>\n",
            include_str!("report.css"),
            scene::number::counted(self.answers, "answer"),
            if self.sections.iter().any(|section| !section.published.is_empty()) {
                " Shaded rows are published figures."
            } else {
                ""
            },
            title = Escaped(&self.title),
        )
    }
}
