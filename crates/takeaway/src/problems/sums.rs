//! Totals and means that do not mean what they seem to.

use chart::{BarLayout, LeftOut, Mark};
use foldhash::HashMap;
use scene::number::{counted, value};
use table::{Aggregate, Value};

use super::{Found, Subject};

/// A mean of fewer rows than this is flagged.
const FEW: usize = 5;

impl Subject<'_> {
    /// The total of each stack or, with `by_x` unset, of each panel.
    fn totals(&self, by_x: bool) -> Vec<f64> {
        let mut totals = HashMap::<(&Value, Option<&Value>), f64>::default();
        self.plot.rows().iter().for_each(|datum| {
            *totals.entry((&datum.facet, by_x.then_some(&datum.x))).or_default() += datum.y.number().unwrap_or(0.0)
        });
        let mut totals = Vec::from_iter(totals.into_values());
        totals.sort_by(f64::total_cmp);
        totals
    }

    fn is_averaged(&self) -> bool {
        let is_trivial = self.plot.rows().iter().all(|datum| datum.count <= 1);
        !is_trivial
            && matches!(
                self.plot.chart().layers[0].measure().aggregate,
                Some(Aggregate::Mean | Aggregate::Median | Aggregate::Min | Aggregate::Max)
            )
    }
}

/// Whether a total is 100% or 1, give or take its parts' rounding.
fn is_whole(total: f64) -> bool {
    (total - 100.0).abs() <= 2.0 || (total - 1.0).abs() <= 0.02
}

pub(super) fn pie(subject @ Subject { plot, sheet, .. }: &Subject) -> Found {
    let measure = sheet.measures.first().filter(|_| plot.mark() == Mark::Arc)?;
    let stray = subject.totals(false).into_iter().find(|&total| !is_whole(total));
    let text = match stray {
        _ if plot.left_out() != LeftOut::Nothing => {
            "Some categories are left out, so the slices are not the whole.".into()
        }
        Some(total) if measure.is_percent => {
            format!("The slices are percentages that add up to {}, so they are not parts of one whole.", value(total))
        }
        Some(_) if subject.is_averaged() || measure.is_rate => {
            format!("The slices show {}, which does not add up to a whole.", plot.channels().y.title)
        }
        _ => return None,
    };
    Some((text, "Show the values as bars."))
}

pub(super) fn rates(subject @ Subject { plot, sheet, .. }: &Subject) -> Found {
    let (field, title) = (plot.chart().layers[0].measure(), sheet.dimensions[0].labels.first()?);
    let is_rate = sheet.measures[0].is_rate && !matches!(field.aggregate, Some(Aggregate::Count | Aggregate::Distinct));
    // Percentages of one whole do add up.
    let are_parts = [false, true].iter().any(|&by_x| subject.totals(by_x).into_iter().all(is_whole))
        || field.share
        || plot.rows().iter().any(|datum| datum.share.is_some());
    let most = plot.rows().iter().map(|datum| datum.count).max()?;
    let is_stacked = matches!(plot.mark(), Mark::Bar | Mark::Area)
        && plot.layout() != BarLayout::Grouped
        && subject.totals(true).len() < plot.rows().len();
    match () {
        () if are_parts || plot.mark() == Mark::Arc => None,
        // The sum of a computed ratio is plotted as the ratio of the sums.
        () if is_rate && field.aggregate == Some(Aggregate::Sum) && plot.chart().is_additive(field) && most > 1 => {
            Some((
                format!(
                    "{title} adds up rates or averages, up to {most} in one mark, so it grows with the number of rows."
                ),
                "Use the mean, weighted by what each rate is of, or divide the totals.",
            ))
        }
        () if is_stacked && (is_rate || subject.is_averaged()) => Some((
            format!("{title} is stacked, but rates and averages do not add up to a total."),
            "Set the marks side by side.",
        )),
        () => None,
    }
}

pub(super) fn few_rows(Subject { plot, .. }: &Subject) -> Found {
    let is_mean = plot.mark() == Mark::Boxplot
        || matches!(plot.chart().layers[0].measure().aggregate, Some(Aggregate::Mean | Aggregate::Median));
    // Where every mark is one row, nothing was averaged.
    let rows =
        Some(plot.rows()).filter(|rows| is_mean && !plot.is_dense() && rows.iter().any(|datum| datum.count > 1))?;
    let (least, count) =
        (rows.iter().min_by_key(|datum| datum.count)?, rows.iter().filter(|datum| datum.count < FEW).count());
    let others =
        if count > 1 { format!(", and {} on fewer than {FEW}", counted(count - 1, "other")) } else { String::new() };
    (count > 0).then(|| {
        (
            format!("The value for {} rests on {}{others}.", plot.place(least), counted(least.count, "row")),
            "Show the rows themselves or their number, or merge small groups.",
        )
    })
}
