//! What misleads in a chart, each with its fix.

mod legibility;
mod scales;
mod sums;

use chart::Plot;
use scene::Scene;
use serde::Serialize;

use crate::Sheet;

/// Something in a chart that misleads or cannot be read.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Problem {
    /// Its kind, such as `cut_axis`.
    pub kind: &'static str,
    /// What is wrong, with the numbers that show it.
    pub text: String,
    /// What to do about it.
    pub fix: &'static str,
}

/// A chart, as all the checks see it.
struct Subject<'a> {
    plot: &'a Plot,
    scene: &'a Scene,
    sheet: Sheet,
}

/// What is wrong, and its fix.
type Found = Option<(String, &'static str)>;

/// The problems of a plot as it is drawn in a scene.
pub fn problems(plot: &Plot, scene: &Scene) -> Vec<Problem> {
    type Test = fn(&Subject) -> Found;
    let tests: [(&str, Test); 10] = [
        ("cut_axis", scales::cut),
        ("inverted_axis", scales::inverted),
        ("uneven_intervals", scales::uneven),
        ("pie_not_whole", sums::pie),
        ("sum_of_rates", sums::rates),
        ("few_rows", sums::few_rows),
        ("overplotting", legibility::overplotting),
        ("color_blind", legibility::colors),
        ("low_contrast", legibility::contrast),
        ("small_text", legibility::text_size),
    ];
    let subject = Subject { plot, scene, sheet: Sheet::of_plot(plot) };
    let found = tests.into_iter().filter(|_| !plot.rows().is_empty());
    found.filter_map(|(kind, test)| test(&subject).map(|(text, fix)| Problem { kind, text, fix })).collect()
}
