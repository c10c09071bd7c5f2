//! The report as one page that needs nothing else.

use std::fmt::{self, Display, Formatter};

use scene::Escaped;

use super::{Report, Section};

fn row(f: &mut Formatter<'_>, cells: &[String], tag: &str, class: &str) -> fmt::Result {
    write!(f, "<tr{class}>")?;
    cells.iter().try_for_each(|cell| write!(f, "<{tag}>{}</{tag}>", Escaped(cell)))?;
    writeln!(f, "</tr>")
}

impl Display for Section {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "<section><h2>{}</h2><p>{}</p>", Escaped(&self.heading), Escaped(&self.text))?;
        self.figures.iter().try_for_each(|svg| writeln!(f, "<figure>{svg}</figure>"))?;
        write!(f, "<div class=\"table\" tabindex=\"0\"><table>")?;
        self.table
            .iter()
            .enumerate()
            .try_for_each(|(at, cells)| row(f, cells, if at == 0 { "th" } else { "td" }, ""))?;
        self.published.iter().try_for_each(|cells| row(f, cells, "td", " class=\"published\""))?;
        writeln!(f, "</table></div></section>")
    }
}

impl Report {
    /// The page. It has no script, and loads nothing.
    pub fn to_html(&self) -> String {
        let warnings: String = self.warnings.iter().map(|warning| format!("<li>{}</li>", Escaped(warning))).collect();
        let sections: String =
            self.sections.iter().filter(|section| section.table.len() > 1).map(Section::to_string).collect();
        format!(
            "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{title}</title><style>{}</style>\n<main><h1>{title}</h1><p>{}. Shaded rows are published figures.</p>\n<ul>{warnings}</ul>\n{sections}</main></html>\n",
            include_str!("report.css"),
            scene::number::counted(self.answers, "answer"),
            title = Escaped(&self.title),
        )
    }
}
